//! The `swe` scheme with the tools and layouts of other projects than a Python library.

use super::{assert_commands, assert_texts};

const FIX: &str = "F sed -i s/a/b/ src/cart.py";

#[test]
fn a_formatter_is_a_fix_unless_it_only_checks() {
    assert_commands(
        "swe",
        &[
            "V cargo fmt -- --check",
            "V npm run format:check",
            "V ruff check --fix --diff src",
            "V mvn spotless:check",
            "O npm install date-format",
            "F cargo +nightly fmt",
            "F go fmt ./...",
            "F ruff format src",
            "F ruff check --fix",
            "F npx eslint --fix src",
            "F npm run lint:fix",
            "F ./gradlew spotlessApply",
            "V black tests",
            "V make test-format",
        ],
    );
}

#[test]
fn a_runner_that_names_other_tests_does_not_reproduce() {
    assert_commands(
        "swe",
        &[
            "R echo 'package cart' > cart/total_test.go",
            "R go test ./cart/...",
            "R go test ./...",
            "V go test -v ./config/...",
            "R echo x > src/test/java/IssueTest.java",
            "R mvn test -Dtest=IssueTest#empty",
            "V mvn test -Dtest=ParserTest",
            "R sed -i s/a/b/ tests/orders/tests.py",
            "R ./tests/runtests.py --settings test_sqlite orders.tests.Totals -v 2",
            "V ./tests/runtests.py queries",
            "R npx jest --config conf/jest.js",
        ],
    );
}

#[test]
fn tests_lie_in_many_places() {
    assert_commands(
        "swe",
        &[
            "R sed -i s/a/b/ src/integrationTest/java/Setup.java",
            "R sed -i s/a/b/ src/it/java/CartIT.java",
            "R sed -i s/a/b/ src/testFixtures/java/Carts.java",
            "R sed -i s/a/b/ src/__fixtures__/cart.json",
            "R sed -i s/a/b/ src/cart.test-d.ts",
            "R sed -i s/a/b/ internal/testutil/cart.go",
            "F sed -i s/a/b/ src/it/messages.json",
            "F sed -i s/a/b/ shop/testutils/carts.py",
        ],
    );
}

#[test]
fn a_scaffolded_project_is_scratch_and_the_repositorys_migration_is_not() {
    assert_commands(
        "swe",
        &[
            "R django-admin startproject mysite",
            "R sed -i s/a/b/ mysite/mysite/settings.py",
            "R cargo new demo",
            "R sed -i s/a/b/ demo/src/main.rs",
            "R python manage.py makemigrations",
            FIX,
            "V python mysite/manage.py makemigrations",
            "V python manage.py makemigrations --check",
            "F python manage.py makemigrations shop",
        ],
    );
}

#[test]
fn source_may_be_added_or_removed_unread() {
    assert_commands(
        "swe",
        &[
            FIX,
            "F echo 'package shop' > errors.go",
            "V echo 'package main' > sums.go",
            "F echo x > src/temp_dir.rs",
            "F echo x > src/main/java/TempFileManager.java",
            "V echo x > src/temp.rs",
            "V echo x > src/temp_check.py",
            "F rm src/legacy.py",
            "F mv src/tax.py src/duty.py",
            "F git mv conf/a.toml conf/b.toml",
            "O rm -f sums.py src/cart.c src/debug_cart.py build/cart.js",
        ],
    );
}

#[test]
fn trying_the_project_is_told_from_looking_things_up() {
    assert_commands(
        "swe",
        &[
            "R ./target/debug/rg total notes.txt",
            "L /usr/bin/rg total notes.txt",
            "R curl -s localhost:3000/carts",
            "L go doc net/http.Header",
            "L jar tf lib/shop.jar",
            "O cat /etc/os-release",
            "O ./gradlew build -x test",
            FIX,
            "L git diff HEAD~1",
            "O git commit -am fix",
            "V git diff HEAD~1",
            "L git diff 1234abc 5678def",
        ],
    );
}

#[test]
fn a_long_cell_may_still_edit() {
    let cell = format!("F edit_file_by_replace('src/a.ts', 'a', '{}')", "b".repeat(4000));
    assert_texts("swe", "python", "code", &[&cell]);
}
