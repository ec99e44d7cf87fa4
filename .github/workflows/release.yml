# A version tag builds a wheel and an archive for each platform, and attaches them to a release.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --locked --out wheels
      - name: Install the wheel, and run the main job on the example
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install wheels/*.whl
          cd "$RUNNER_TEMP"
          venv/bin/trajlab example example
          venv/bin/trajlab report example --tasks example/tasks.jsonl -o report
      - name: Pack the program with its man page and completions
        run: |
          mkdir dist trajlab
          cp "$RUNNER_TEMP/venv/bin/trajlab" README.md LICENSE trajlab/
          trajlab/trajlab generate man > trajlab/trajlab.1
          for shell in bash zsh fish; do
            trajlab/trajlab generate "$shell" > "trajlab/trajlab.$shell"
          done
          tar -czf "dist/trajlab-$TARGET.tar.gz" trajlab
          cp wheels/*.whl dist/
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
