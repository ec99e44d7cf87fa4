//! The `swe` and `swe-literal` schemes, by kind of mistake.

use super::{assert_commands, assert_texts};

const REWRITE: &str = "from pathlib import Path\np = Path('shop/cart.py')\n\
                       p.write_text(p.read_text().replace('a', 'b'))\n";

#[test]
fn a_scratch_file_with_an_innocent_name_is_not_the_first_fix() {
    assert_commands(
        "swe",
        &[
            "L cat shop/cart.py",
            "R echo 'import shop' > models.py",
            "R mkdir -p site/blog && echo 'DEBUG = 1' > site/blog/settings.py",
            "R echo 'print(1)' > shop/totals.py",
            "R python shop/totals.py",
            "R sed -i s/1/2/ models.py",
            "O cp shop/cart.py shop/cart.py.bak",
            "F sed -i s/a/b/ shop/cart.py",
            "V python models.py",
            "V diff shop/cart.py.bak shop/cart.py",
            "F cp shop/cart.py.bak shop/cart.py",
            "O rm -r models.py site shop/totals.py",
        ],
    );
}

#[test]
fn source_is_source_whatever_its_name() {
    assert_commands(
        "swe",
        &[
            "R sed -i s/a/b/ tests/test_cart.py",
            "F sed -i s/a/b/ shop/views/debug.py",
            "F sed -i s/a/b/ shop/test/client.py",
            "F echo 'RATE = 2' > shop/tax.py",
            "F echo 'Fixed the total.' > changelog/12.bugfix.rst",
            "V echo 'def test_tax(): pass' > tests/test_tax.py",
            "F rm shop/views/debug.py",
        ],
    );
}

#[test]
fn a_projects_own_runner_is_a_test() {
    assert_commands(
        "swe",
        &[
            "V ./tests/runtests.py basic",
            "V bin/test shop/cart",
            "V tox -e py311",
            "V python manage.py test shop",
            "V python -m unittest discover",
            "V npm run test:unit -- cart",
            "V yarn jest cart",
            "V ./node_modules/.bin/mocha",
            "V node --test",
            "V go test ./... -run Cart",
            "V cargo +nightly test -p shop",
            "V ./gradlew :core:test --tests CartTest",
            "V mvn -q -pl core clean test",
            "V make -C build check",
            "V ctest --output-on-failure",
            "V bundle exec rspec",
            "V go vet ./...",
            "O npm install --save-dev jest",
            "O mvn install -DskipTests",
            "O pytest --version",
        ],
    );
}

#[test]
fn a_new_test_reproduces_until_the_fix() {
    assert_commands(
        "swe",
        &[
            "L cat cart/total.go",
            "R echo 'package cart' > cart/total_test.go",
            "R go test ./cart -run TestTotal",
            "O go build ./...",
            "F sed -i s/int/int64/ cart/total.go",
            "V go build ./...",
            "V go test ./cart",
        ],
    );
}

#[test]
fn every_way_of_rewriting_source_is_a_fix() {
    let diff = "--- a/shop/cart.py\n+++ b/shop/cart.py\n@@ -1 +1 @@\n-a\n+b\n";
    assert_commands(
        "swe",
        &[
            &format!("F python - <<'E'\n{REWRITE}E"),
            &format!("F cat > /tmp/helper.py <<'E'\n{REWRITE}E"),
            "L cat /tmp/helper.py",
            "F python /tmp/helper.py",
            &format!("F cat > never_run.py <<'E'\n{REWRITE}E"),
            "F echo 'sed -i s/a/b/ shop/cart.py' > go.sh",
            "F bash go.sh",
            &format!("F git apply <<'E'\n{diff}E"),
            &format!("F cat > /tmp/a.diff <<'E'\n{diff}E"),
            "F patch -p1 < /tmp/a.diff",
            "F apply_patch <<'E'\n*** Begin Patch\n*** Update File: shop/cart.py\n-a\n+b\nE",
            "F perl -0pi -e 's/a/b/' shop/cart.py",
            "F awk 'NR != 3' shop/cart.py > /tmp/t && mv /tmp/t shop/cart.py",
            "F { head -3 shop/cart.py; echo x; } > t.py; mv t.py shop/cart.py",
            r#"F node -e "fs.writeFileSync('a.js', fs.readFileSync('a.js', 'utf8').trim())""#,
            "F git checkout shop/cart.py",
            "O git checkout -b work",
            "V git stash && pytest; git stash pop",
        ],
    );
}

#[test]
fn text_that_only_looks_like_a_write_is_not_one() {
    assert_commands(
        "swe",
        &[
            "L grep -rn total shop 2>/dev/null",
            "L grep '>' shop/cart.py",
            "L [[ a > shop/cart.py ]] && ls # > shop/cart.py",
            "R cat > try.py <<'E'\n# sed -i s/a/b/ shop/cart.py\nprint(1 > 2)\nE",
            "V cat > try.py <<'E'\nprint(3)\nE\npytest > shop/out.log",
            "R python try.py",
        ],
    );
}

#[test]
fn wrappers_do_not_hide_the_command() {
    assert_commands(
        "swe",
        &[
            "V bash -lc 'cd /repo && pytest'",
            "V sudo -u me timeout -k 1 60 env X=1 nice -n 5 pytest",
            "V uv run --with pytest-xdist pytest",
            "V conda run -n testbed python -m pytest",
            "V (cd tests && for t in a b; do ./runtests.py $t; done) | tail",
            "V if true; then out=$(tox); fi",
            "F grep -rl old shop | xargs sed -i s/old/new/",
            r"F find shop -name '*.py' -exec sed -i s/a/b/ {} \;",
            "F f=shop/cart.py; sed -i s/a/b/ \"$f\"",
        ],
    );
}

#[test]
fn snippets_are_told_apart() {
    assert_commands(
        "swe",
        &[
            "O python -c 'import shop; print(shop.__version__)'",
            "L python -c 'import inspect, shop; print(inspect.getsource(shop.Cart))'",
            "L python -c \"print(open('shop/cart.py').read()[:200])\"",
            "R python -c 'import shop'",
            "R python -c 'import shop; print(shop.Cart().total())'",
            "R sed -i '12a\\    print(total)' shop/cart.py",
            "R git checkout shop/cart.py",
            "F sed -i '12a\\    total += 1' shop/cart.py",
            "V python -c 'import shop'",
            "V git diff",
            "O git diff > fix.patch",
            "O echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT && git add -A && git diff --cached",
        ],
    );
}

#[test]
fn python_can_be_the_action_language() {
    assert_texts(
        "swe",
        "python",
        "code",
        &[
            "L @patch_generation\ndef a():\n    cmd = 'grep -r x .'\n    return exec_bash_cmd(cmd)",
            "L print_code_context('shop/cart.py', (1, 9))",
            "R save_code_to_file('x.py', 'import shop')\nexecute_code_file('x.py')",
            &format!(
                "F save_code_to_file(\"\"\"{REWRITE}\"\"\", 'y.py')\nexecute_code_file('y.py')"
            ),
            "V !pytest -q",
            "O submit()",
        ],
    );
}

#[test]
fn the_literal_scheme_keeps_own_scripts_as_reproduce() {
    assert_commands(
        "swe-literal",
        &["F sed -i s/a/b/ shop/cart.py", "R echo 1 > try.py", "R python try.py", "V pytest"],
    );
}

#[test]
fn a_scratch_test_does_not_make_the_suite_a_reproduction() {
    assert_commands(
        "swe",
        &[
            "O ls /opt/miniconda3/envs",
            "R echo 'import shop' > test_issue.py",
            "V ./tests/runtests.py basic",
            "V python -c \"import shop; shop.test('cart')\"",
            "R mkdir -p /tmp/site && cd /tmp/site && django-admin startproject demo .",
            "R cd /tmp/site && python manage.py test",
        ],
    );
}

#[test]
fn checking_reading_and_reformatting_are_told_apart() {
    assert_commands(
        "swe",
        &[
            "F echo '--- a/shop/cart.py\n+++ b/shop/cart.py\n@@ -1 +1 @@\n-a\n+b' > unused.patch",
            "V python -c \"import ast; ast.parse(open('shop/cart.py').read())\"",
            "V black --check shop/cart.py",
            "F black shop/cart.py",
            "F gofmt -w cart/total.go",
            "V echo 'import shop' > try.py",
            "L python -c \"print(open('try.py').read())\"",
        ],
    );
}
