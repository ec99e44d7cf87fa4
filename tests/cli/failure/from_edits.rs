//! Stages of runs with no recorded patch.

use serde_json::json;

use super::{CART, TASK, cart_diff, gold, label, log, stage, study};
use crate::support::atif;

/// The stage of a run that reads the cart and then gives these commands.
fn stage_after(commands: &[&str]) -> String {
    let silent = commands.iter().map(|&command| (command, ""));
    let all: Vec<_> = [("cat shop/cart.py", CART)].into_iter().chain(silent).collect();
    stage(&study(log(&all), None, &gold()))
}

const IN_TOTAL: &str = "sed -i 's/padding = 0/padding = 1/' shop/cart.py";
const IN_COUNT: &str = "sed -i 's/len(self\\.items) + [0-9]*/0/' shop/cart.py";

#[test]
fn edits_are_placed_by_their_text() {
    assert_eq!(stage_after(&[]), "file");
    assert_eq!(stage_after(&["echo 'x = 1' > repro.py"]), "file");
    assert_eq!(stage_after(&[IN_COUNT]), "line");
    assert_eq!(stage_after(&[IN_TOTAL]), "patch");
}

#[test]
fn a_stage_says_that_it_comes_from_edits() {
    let sandbox = study(log(&[("ls", "")]), None, &gold());
    let reasons = label(&sandbox, "failure").exits(0).column("reason");
    assert_eq!(reasons, ["changes no source file (told from its edits)"]);
}

#[test]
fn a_patches_file_stands_in_place_of_the_edits() {
    let sandbox = study(log(&[("cat shop/cart.py", CART), (IN_TOTAL, "")]), None, &gold());
    let args = "label runs --tasks tasks.jsonl --taxonomy failure --patches given.jsonl";
    for (patch, expected) in [(cart_diff(19, "        return 0"), "line"), (String::new(), "file")]
    {
        sandbox.write("given.jsonl", json!({"instance_id": TASK, "model_patch": patch}));
        let labels = sandbox.run(&args.split(' ').collect::<Vec<_>>()).exits(0);
        assert_eq!(labels.column("label"), [expected]);
    }
}

#[test]
fn line_numbers_follow_earlier_edits() {
    let grow = "sed -i '5a\\    a = 1\\n    b = 2\\n    c = 3' shop/cart.py";
    assert_eq!(stage_after(&["sed -i '19d' shop/cart.py"]), "line");
    assert_eq!(stage_after(&[grow, "sed -i '19d' shop/cart.py"]), "patch");
}

#[test]
fn a_rewritten_file_is_compared_with_what_was_read() {
    for (old, new, expected) in [(" + 1", "", "line"), ("* 2", "* 3", "patch")] {
        let write = format!("cat > shop/cart.py <<'END'\n{}END", CART.replace(old, new));
        assert_eq!(stage_after(&[&write]), expected);
    }
}

#[test]
fn what_was_taken_back_does_not_count() {
    assert_eq!(stage_after(&[IN_TOTAL, "git checkout shop/cart.py"]), "file");
    assert_eq!(stage_after(&[IN_TOTAL, "git checkout .", IN_COUNT]), "line");
    let back = "sed -i 's/padding = 1/padding = 0/' shop/cart.py";
    assert_eq!(stage_after(&[IN_TOTAL, back, IN_COUNT]), "line");
}

#[test]
fn a_refused_edit_does_not_count() {
    let edit =
        json!({"path": "shop/cart.py", "old_text": "padding = 0", "new_text": "padding = 1"});
    let mut run = atif(&[("edit_file", edit)]);
    assert_eq!(stage(&study(run.clone(), None, &gold())), "patch");
    run["steps"][1]["observation"]["results"][0]["extra"] = json!({"is_error": true});
    assert_eq!(stage(&study(run, None, &gold())), "file");
}

#[test]
fn an_edit_that_shows_nothing_gives_no_stage_unless_a_diff_follows() {
    let edit = ("python -c \"import os; open('shop/cart.py', 'w').write(os.environ['NEW'])\"", "");
    let read = ("cat shop/cart.py", CART);
    assert_eq!(stage(&study(log(&[read, edit]), None, &gold())), "");
    let diff = cart_diff(19, "        return 0");
    assert_eq!(stage(&study(log(&[read, edit, ("git diff", &diff)]), None, &gold())), "line");
}
