use serde_json::{Value, json};

use super::{assert_near, cells, trial, turns};
use crate::support::{Sandbox, csv_rows, repository, shell_log};

const ASSUMPTION: &str = "assumes that the agent would have acted the same";

/// Prompts of 1,000, 3,000, 5,000 and so on. Each turn adds a reply of 200 and a result of 1,800,
/// and has 500 tokens of hidden reasoning.
fn growing(length: usize) -> Value {
    let mut log = shell_log(&vec!["cat notes.txt"; length]);
    for (index, turn) in turns(&mut log).enumerate() {
        turn["metrics"] = json!({
            "prompt_tokens": 1000 + 2000 * index,
            "completion_tokens": 700,
            "extra": {"reasoning_tokens": 500},
        });
    }
    log
}

fn study() -> Sandbox {
    let sandbox = Sandbox::new();
    trial(&sandbox, "long", 1, true, &growing(7));
    trial(&sandbox, "short", 1, false, &growing(2));
    sandbox.write("study.toml", "[prices]\ntoy-1 = { input = 10, cached = 1, output = 100 }");
    sandbox
}

#[test]
fn a_run_is_played_through_each_policy() {
    let args = "replay job --per-run --study study.toml --window 10000 --reserve 0 \
                --stub 100 --summary 500 --summary-prompt 50 --state 600";
    let rows = study().run(&Vec::from_iter(args.split(' '))).exits(0).says(ASSUMPTION).rows();
    let columns = ["policy", "overflow", "peak_tokens", "elisions", "summaries", "input_tokens"];
    let found: Vec<_> = rows[..7].iter().map(|row| cells(row, columns)).collect();
    assert_eq!(
        found,
        [
            ["T0", "true", "9000", "0", "0", "25000"],
            ["T1", "false", "7600", "2", "0", "35400"],
            ["T2", "false", "7600", "2", "0", "35400"],
            ["T3", "false", "7500", "0", "2", "43100"],
            ["T4", "false", "6200", "4", "0", "32000"],
            ["half-life", "true", "9000", "0", "0", "25000"],
            ["state", "false", "3400", "0", "0", "21000"],
        ]
    );
    let columns = ["overflow_turn", "overflow_phase", "resolved", "sizes"];
    assert_eq!(cells(&rows[0], columns), ["6", "Understand", "true", "logged"]);
    assert_near(&rows[0], "cost", (9000.0 * 10.0 + 16_000.0 + 3500.0 * 100.0) / 1e6);
    assert_near(&rows[0], "cost_uncached", (25_000.0 * 10.0 + 3500.0 * 100.0) / 1e6);
}

#[test]
fn a_configuration_has_means_and_no_cost_without_a_price() {
    let args = ["replay", "job", "--policy", "t0", "--window", "unlimited,8k"];
    let rows = study().run(&args).exits(0).says("Without a cost").rows();
    let columns = ["window", "runs", "overflow", "resolved_overflows", "peak_tokens", "cost"];
    assert_eq!(cells(&rows[0], columns), ["8192", "2", "0.5", "1", "5000.0", ""]);
    assert_eq!(cells(&rows[1], columns), ["", "2", "0.0", "0", "8000.0", ""]);
}

#[test]
fn formats_for_people_carry_the_assumption_themselves() {
    for format in ["table", "markdown", "latex"] {
        let done = study().run(&["replay", "job", "--format", format]).exits(0);
        assert!(done.stdout.contains(ASSUMPTION), "{format}");
    }
}

#[test]
fn an_estimate_is_named_as_one_and_a_run_with_no_turn_is_counted_apart() {
    let sandbox = Sandbox::new();
    trial(&sandbox, "bare", 1, true, &shell_log(&["ls", "ls -l"]));
    trial(&sandbox, "empty", 1, false, &shell_log(&[]));
    let done = sandbox.run(&["replay", "job", "--per-run"]).exits(0);
    let done = done.says("1 run, sized by an estimate").says("no turn to play: 1 run");
    assert_eq!(done.column("sizes"), ["estimated"; 28]);
    sandbox.run(&["replay", "job/empty__1"]).exits(2).says("no log has a turn");
}

#[test]
fn settings_that_make_no_sense_are_refused() {
    let sandbox = study();
    for (option, value, message) in [
        ("--window", "128,000", "as in 32768 or 32k"),
        ("--policy", "T5", "half-life"),
        ("--soft", "60", "a share from 0 to 1"),
        ("--soft", "0.9", "must not be above --hard"),
        ("--reserve", "32k", "leaves nothing"),
    ] {
        sandbox.run(&["replay", "job", option, value]).exits(2).says(message);
    }
}

#[test]
fn each_figure_is_written_with_its_numbers_and_the_assumption() {
    let sandbox = Sandbox::new();
    let example = repository("data/example/terminal");
    let draw =
        |windows| sandbox.run(&["replay", &example, "--window", windows, "--figures", "out"]);
    draw("32k").exits(0).says("T0 to T4 do not differ");
    assert!(!sandbox.read("out/replay-context.svg").contains("Summaries"));
    draw("200,2k,unlimited").exits(0);
    assert!(sandbox.read("out/replay-context.svg").contains("Summaries"));
    let survival = csv_rows(&sandbox.read("out/replay-survival.csv"));
    assert!(survival.iter().all(|row| matches!(&*row["window"], "200" | "")));
    for name in ["context", "overflow", "survival", "growth"] {
        let picture = sandbox.read(&format!("out/replay-{name}.svg"));
        assert!(picture.contains("would have acted the same"), "{name}");
        assert!(sandbox.read(&format!("out/replay-{name}.csv")).lines().count() > 2, "{name}");
    }
}
