//! Failure stages, and the example study that shows them.

pub mod corpus;
mod example;
mod from_edits;
mod from_patches;

use serde_json::{Value, json};

use crate::support::{Finished, Sandbox, shell_log};

const TASK: &str = "toy__shop-1";

/// The toy repository's `shop/cart.py`.
const CART: &str = "\
import math


class Cart:
    limit = 10

    def total(self):
        prices = [item.price for item in self.items]
        subtotal = sum(prices)
        shipping = self.shipping()
        discount = self.discount()
        rounded = math.floor(subtotal)
        fees = shipping - discount
        padding = 0
        margin = padding * 2
        return rounded + fees + margin

    def count(self):
        return len(self.items) + 1
";

/// One hunk of a file, with three lines of context: line `number` of `text` becomes `new`.
fn diff_of(path: &str, text: &str, number: usize, new: &str, heading: &str) -> String {
    let first = number.saturating_sub(3).max(1);
    let mut diff = format!("diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n");
    diff += &format!("@@ -{first},7 +{first},7 @@ {heading}\n");
    for (at, line) in (1..).zip(text.lines()).filter(|(at, _)| (first..=number + 3).contains(at)) {
        diff += &match at == number {
            true => format!("-{line}\n+{}\n", new.replace('\n', "\n+")),
            false => format!(" {line}\n"),
        };
    }
    diff
}

/// A change to the cart, headed as plain `git diff` heads it: by the class.
fn cart_diff(number: usize, new: &str) -> String {
    diff_of("shop/cart.py", CART, number, new, "class Cart:")
}

fn gold() -> String {
    let new = "        return max(rounded + fees + margin, self.minimum)";
    diff_of("shop/cart.py", CART, 16, new, "def total(self):")
}

/// A log of shell commands, each with what it printed.
fn log(commands: &[(&str, &str)]) -> Value {
    let mut log = shell_log(&commands.iter().map(|&(command, _)| command).collect::<Vec<_>>());
    for (index, (_, output)) in commands.iter().enumerate() {
        log["steps"][index + 1]["observation"]["results"][0]["content"] = json!(output);
    }
    log
}

/// A folder with the log as an unresolved run, and with the gold patch.
fn study(mut log: Value, patch: Option<&str>, gold: &str) -> Sandbox {
    log["task_id"] = json!(TASK);
    log["resolved"] = json!(false);
    log["patch"] = json!(patch);
    let sandbox = Sandbox::new();
    sandbox.write("runs/job.jsonl", log);
    sandbox.write("tasks.jsonl", json!({"instance_id": TASK, "patch": gold}));
    sandbox
}

fn label(sandbox: &Sandbox, taxonomy: &str) -> Finished {
    sandbox.run(&["label", "runs", "--tasks", "tasks.jsonl", "--taxonomy", taxonomy])
}

fn stage(sandbox: &Sandbox) -> String {
    label(sandbox, "failure").exits(0).column("label").concat()
}
