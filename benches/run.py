"""Times trajlab's commands beside their baselines, and prints a Markdown table.

usage: python3 benches/run.py CORPUS [--only WORD...] [--scout PATH/TO/scout] [--browser]

CORPUS is a folder laid out as docs/benchmarks.md says. Each row is the run with the median wall
time. Inputs that are made for the benchmark go in a temporary folder.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import inputs
from cases import Case, cases

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True, order=True)
class Timing:
    wall: float
    cpu: float
    megabytes: float


def measure(case: Case, folder: Path) -> Timing:
    """Runs a case's commands one after another. Times add up, and memory is the highest."""
    started, cpu, kilobytes = time.perf_counter(), 0.0, 0.0
    for command in case.commands:
        with tempfile.TemporaryFile() as errors:
            child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
            _, status, usage = os.wait4(child.pid, 0)
            if status != 0:
                errors.seek(0)
                sys.exit(f"{case.name} failed:\n{errors.read().decode(errors='replace')}")
        cpu += usage.ru_utime + usage.ru_stime
        kilobytes = max(kilobytes, usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1))
    return Timing(time.perf_counter() - started, cpu, kilobytes / 1024)


def apart(work: Callable[[], object]) -> None:
    """A child's peak memory is never below its parent's, so inputs are made in another process."""
    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    process.join()
    if process.exitcode:
        sys.exit("an input could not be made")


def time_viewer(program: Path, corpus: Path, folder: Path) -> None:
    inputs.study(folder / "whole", corpus, 1.0)
    inputs.long_run(folder / "long.json", 5000, 400)
    command = ["node", "web/bench/view.js", f"{folder}/whole", f"{folder}/long.json"]
    subprocess.run(command, cwd=ROOT, env={**os.environ, "TRAJLAB": str(program)}, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time trajlab beside its baselines.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", default=[], help="rows whose name has one of these")
    parser.add_argument("--scout", help="Inspect Scout's program, to time it too")
    parser.add_argument("--browser", action="store_true", help="time the viewer, in Chromium")
    parser.add_argument("--program", type=Path, help="by default, a release build is made")
    options = parser.parse_args()
    if options.program is None:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    program = (options.program or ROOT / "target/release/trajlab").resolve()

    print("| Work | Wall | CPU | Peak memory |\n|:--|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for case in cases(str(program), options.corpus.resolve(), folder, options.scout):
            if options.only and not any(word in case.name for word in options.only):
                continue
            apart(case.prepare)
            timings = sorted(measure(case, folder) for _ in range(case.repeats))
            middle = timings[len(timings) // 2]
            cells = f"{middle.wall:.3f} s | {middle.cpu:.3f} s | {middle.megabytes:.0f} MB"
            print(f"| {case.name} | {cells} |", flush=True)
        if options.browser:
            time_viewer(program, options.corpus.resolve(), folder)
    if not options.only or "judge" in options.only:
        for runs in ("5000", "50000"):
            print(f"\nThe judge, on {runs} runs:", flush=True)
            subprocess.run([sys.executable, ROOT / "benches/judge.py", program, runs], check=True)


if __name__ == "__main__":
    main()
