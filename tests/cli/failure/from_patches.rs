//! Stages of runs whose patch was recorded.

use serde_json::json;

use super::{CART, TASK, cart_diff, diff_of, gold, label, log, stage, study};

const NEAR_MISS: &str = "        return rounded + fees";

fn stage_of(patch: &str) -> String {
    stage(&study(log(&[("ls", "")]), Some(patch), &gold()))
}

#[test]
fn each_stage() {
    assert_eq!(stage_of(""), "file");
    assert_eq!(stage_of(&diff_of("shop/other.py", CART, 16, NEAR_MISS, "")), "file");
    assert_eq!(stage_of(&cart_diff(19, "        return len(self.items)")), "line");
    assert_eq!(stage_of(&cart_diff(5, "    limit = 20")), "line");
    assert_eq!(stage_of(&cart_diff(16, NEAR_MISS)), "patch");
    assert_eq!(stage_of(&cart_diff(9, "        subtotal = abs(sum(prices))")), "patch");
    assert_eq!(stage_of(&cart_diff(16, "        return max(rounded + fees, 1")), "verify");
}

#[test]
fn a_copy_of_the_gold_file_is_another_file() {
    let copy = "--- /dev/null\n+++ b/testbed/shop/cart.py\n@@ -0,0 +1 @@\n+x = 1\n";
    assert_eq!(stage_of(copy), "file");
}

#[test]
fn shared_imports_and_changelogs_are_no_right_place() {
    let notes = diff_of("CHANGES.rst", "a\n", 1, "b", "");
    let import = diff_of("shop/cart.py", CART, 1, "import math, os", "");
    let gold = format!("{notes}{import}{}", gold().split_once("cart.py\n@@").unwrap().1);
    let gold = gold.replace(" -13,7 +13,7 @@", "@@ -13,7 +13,7 @@");
    assert_eq!(stage(&study(log(&[("ls", "")]), Some(&notes), &gold)), "file");
    assert_eq!(stage(&study(log(&[("ls", "")]), Some(&import), &gold)), "line");
}

#[test]
fn untidy_patches_read_as_tidy_ones() {
    let tidy = cart_diff(16, NEAR_MISS);
    let binary = "diff --git a/a.png b/a.png\nnew file mode 100644\nBinary files /dev/null and b/a.png differ\n";
    let scratch =
        format!("--- /dev/null\n+++ b/out.log\n@@ -0,0 +1,99999 @@\n{}", "+noise\n".repeat(99_999));
    let plain =
        "--- /testbed/shop/cart.py.orig\t2026-01-01\n+++ /testbed/shop/cart.py\t2026-01-01\n";
    for patch in [
        tidy.replace('\n', "\r\n"),
        tidy.replace("\n \n", "\n\n"),
        tidy.replace("b/shop/cart.py", "b/shop/basket.py"),
        format!("{binary}{scratch}{tidy}{binary}"),
        format!("{plain}{}", &tidy[tidy.find("@@").unwrap()..]),
    ] {
        assert_eq!(stage_of(&patch), "patch", "{patch:.400}");
    }
}

#[test]
fn what_the_run_read_tells_a_long_function_from_two() {
    let body = |from: usize| (from..from + 60).map(|n| format!("        value_{n} = step({n})\n"));
    let (upper, lower): (String, String) = (body(0).collect(), body(60).collect());
    for (between, expected) in [("        rest()", "patch"), ("    def stop(self):", "line")] {
        let text = format!("class Job:\n    def start(self):\n{upper}{between}\n{lower}");
        let gold = diff_of("job.py", &text, 10, "        pause(1)", "def start(self):");
        let patch = diff_of("job.py", &text, 110, "        wait(2)", "class Job:");
        assert_eq!(stage(&study(log(&[("cat job.py", &text)]), Some(&patch), &gold)), expected);
    }
}

#[test]
fn functions_are_told_apart_in_other_languages() {
    for (path, head, first, second) in [
        ("a.go", "package a", "func Sum(a int) int {", "func (s *S) Max(a int) int {"),
        ("a.rs", "use std::cmp;", "pub fn sum(a: i32) -> i32 {", "fn max(a: i32) -> i32 {"),
        ("a.ts", "'use strict';", "export function sum(a) {", "const max = (a) => {"),
        ("a.c", "#include <a.h>", "static int sum(int a) {", "int max(int a) {"),
    ] {
        let text =
            format!("{head}\n{first}\n\ta += 1;\n\treturn a;\n}}\n{second}\n\treturn 0;\n}}\n");
        let gold = diff_of(path, &text, 4, "\treturn twice(a);", "");
        for (line, expected) in [(3, "patch"), (7, "line")] {
            let patch = diff_of(path, &text, line, "\tpause();", "");
            assert_eq!(stage(&study(log(&[("ls", "")]), Some(&patch), &gold)), expected, "{path}");
        }
    }
}

#[test]
fn an_error_that_the_run_saw_and_left_is_a_slip() {
    let patch = cart_diff(16, "        return floor(fees)");
    let edit = ("sed -i '16s/return.*/return floor(fees)/' shop/cart.py", "");
    let error = "  File \"/testbed/shop/cart.py\", line 16, in total\n    return floor(fees)\n\
                 NameError: name 'floor' is not defined\n";
    let trial = ("python try.py", error);
    assert_eq!(stage(&study(log(&[edit, trial]), Some(&patch), &gold())), "verify");
    assert_eq!(stage(&study(log(&[trial, edit]), Some(&patch), &gold())), "patch");
}

#[test]
fn the_test_report_tells_a_regression_from_a_wrong_fix() {
    for (issue, kept, expected) in
        [("success", "failure", "verify"), ("failure", "success", "patch")]
    {
        let sandbox = study(log(&[("ls", "")]), Some(&cart_diff(16, NEAR_MISS)), &gold());
        let mut tests = json!({
            "FAIL_TO_PASS": {"success": [], "failure": []},
            "PASS_TO_PASS": {"success": ["a", "b", "c"], "failure": []},
        });
        tests["FAIL_TO_PASS"][issue] = json!(["new"]);
        tests["PASS_TO_PASS"][kept].as_array_mut().unwrap().push(json!("d"));
        let mut run: serde_json::Value = sandbox.read("runs/job.jsonl").parse().unwrap();
        run.as_object_mut().unwrap().remove("resolved");
        sandbox.write("runs/job.jsonl", run);
        let report = json!({TASK: {"resolved": false, "tests_status": tests}});
        sandbox.write(&format!("runs/logs/{TASK}/report.json"), report);
        assert_eq!(stage(&sandbox), expected);
    }
}

#[test]
fn a_task_with_no_gold_patch_gives_no_stage() {
    assert_eq!(
        label(&study(log(&[("ls", "")]), Some(""), ""), "failure").column("label").concat(),
        ""
    );
}

#[test]
fn a_users_taxonomy_takes_the_stages() {
    let sandbox = study(log(&[("ls", "")]), Some(&cart_diff(5, "    limit = 20")), &gold());
    let category = |symbol: &str, from: &str| {
        format!(
            "[[label]]\nsymbol = '{symbol}'\nname = '{symbol}'\ncolour = '#000000'\n\
             definition = 'Some stages.'\nfrom = [{from}]\n"
        )
    };
    let head = "name = 'two'\nunit = 'run'\nbuiltin = 'failure'\nquestion = 'Why?'\n";
    let (how, place) = (category("how", "'patch', 'verify'"), category("where", "'file', 'line'"));
    sandbox.write("two.toml", format!("{head}{how}{place}"));
    assert_eq!(label(&sandbox, "two.toml").exits(0).column("label"), ["where"]);
}
