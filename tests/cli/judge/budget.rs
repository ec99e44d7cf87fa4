//! No surprise on the bill.

use serde_json::json;

use super::mock::{Call, Mock, Play};
use super::{ANTHROPIC, COMPATIBLE, OPENAI, label, study, symbols};

/// The number on a line of a dry run.
pub fn figure(output: &str, name: &str) -> f64 {
    let line = output.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    line.split(' ').find_map(|word| word.replace(['$', ','], "").parse().ok()).unwrap()
}

#[test]
fn a_dry_run_needs_no_key_and_leaves_nothing() {
    let (sandbox, mock) = (study(3, 70), Mock::sound());
    let dry_run = |judge| {
        sandbox
            .run(&["label", "job", "--judge", judge, "--base-url", &mock.url, "--dry-run"])
            .exits(0)
            .stdout
    };
    let plan = dry_run(OPENAI);
    assert_eq!([figure(&plan, "units"), figure(&plan, "requests")], [210.0, 6.0]);
    let cost = (figure(&plan, "input tokens") * 5.0 + figure(&plan, "output tokens") * 30.0) / 1e6;
    assert!((figure(&plan, "cost") - cost).abs() < 1e-4, "{plan}");
    assert!(dry_run(COMPATIBLE).contains("unknown"));
    assert!(mock.calls().is_empty() && !sandbox.path(".home").exists());

    label(&sandbox, &mock, OPENAI).exits(0);
    let plan = label(&sandbox, &mock, "openai/gpt-5.5 --dry-run").exits(0).stdout;
    assert!(plan.contains("(210 already stored)") && figure(&plan, "requests") == 0.0, "{plan}");
}

#[test]
fn the_prompt_shown_is_the_prompt_sent() {
    let (sandbox, mock) = (study(1, 3), Mock::sound());
    label(&sandbox, &mock, OPENAI).exits(0);
    let shown = label(&sandbox, &mock, "openai/gpt-5.5 --show-prompt").exits(0).stdout;
    let [call] = &mock.calls()[..] else { panic!() };
    assert_eq!(
        shown,
        format!("=== system ===\n{}\n=== user ===\n{}\n\n", call.system(), call.user())
    );
}

#[test]
fn the_totals_are_the_providers_own_figures() {
    for (judge, [input_price, cached_price, output_price]) in
        [(OPENAI, [5.0, 0.5, 30.0]), (ANTHROPIC, [4.0, 0.2, 20.0])]
    {
        let mock = Mock::first([Play::Text("Prose is billed too.".into())]);
        let finished = label(&study(1, 4), &mock, judge).exits(0);
        let input: usize = mock.calls().iter().map(Call::input_tokens).sum();
        let cost =
            ((input - 300) as f64 * input_price + 300.0 * cached_price + 160.0 * output_price)
                / 1e6;
        finished.says(&format!(
            "labelled 4 of 4 units, with 3 requests: {},{:03} input tokens (300 cached), 160 output tokens (21 reasoning), ${cost:.4}.",
            input / 1000,
            input % 1000
        ));
    }
    label(&study(1, 1), &Mock::sound(), COMPATIBLE).exits(0).says("price unknown");
}

#[test]
fn the_cap_holds_though_every_answer_runs_to_its_limit() {
    let mock = Mock::new(|call| {
        let Play::Text(text) = call.answer([(1, "L")]) else { unreachable!() };
        let usage = json!({"prompt_tokens": call.input_tokens(), "completion_tokens": call.body["max_tokens"]});
        std::thread::sleep(std::time::Duration::from_millis(20));
        Play::Error(200, json!({"choices": [{"message": {"content": text}}], "usage": usage}))
    });
    let options =
        "compatible/local --judge-price 0,100 --max-output-tokens 1000 --concurrency 16 --max-cost";
    let sandbox = study(30, 1);
    let finished = label(&sandbox, &mock, &format!("{options} 0.75"))
        .exits(1)
        .says("--max-cost 0.75 has no room");
    assert_eq!((mock.calls().len(), symbols(&finished).matches('L').count()), (7, 7));
    label(&sandbox, &mock, &format!("{options} 0.05")).exits(1).says("may cost up to $0.1000");
    label(&sandbox, &mock, &format!("{options} 3")).exits(0);
    assert_eq!(mock.calls().len(), 30);
}

#[test]
fn the_default_output_limit_gives_way_to_a_small_cap() {
    let mock = Mock::sound();
    label(&study(5, 2), &mock, "openai/gpt-5.5 --max-cost 0.1").exits(0);
    assert_eq!(mock.calls()[0].body["max_completion_tokens"], 2000);
    label(&study(1, 60), &mock, "openai/gpt-5.5 --max-cost 0.1").exits(2).says("has no room");
    assert_eq!(mock.calls().len(), 5);
}

#[test]
fn what_is_set_aside_and_not_spent_is_used_again() {
    let options = "compatible/local --judge-price 0,100 --max-output-tokens 1000 --max-cost 0.2";
    label(&study(30, 1), &Mock::sound(), options).exits(0).says("$0.0600");
}

#[test]
fn a_lost_answer_counts_against_the_cap() {
    let mock = Mock::new(|_| Play::Error(200, json!({"error": {"code": 502}})));
    let options = "compatible/local --judge-price 0,100 --max-output-tokens 1000 --max-cost 0.25";
    label(&study(3, 1), &mock, options).exits(2).says("may have cost up to $0.2000");
    assert_eq!(mock.calls().len(), 2);
}

#[test]
fn a_cap_needs_a_price() {
    let (sandbox, mock) = (study(1, 1), Mock::sound());
    label(&sandbox, &mock, "compatible/local --max-cost 1").exits(2).says("--judge-price");
    assert!(mock.calls().is_empty());
    sandbox.write("study.toml", "[prices.local]\ninput = 1\noutput = 2\n");
    label(&sandbox, &mock, "compatible/local --max-cost 1 --study study.toml")
        .exits(0)
        .says("$0.00");
}

#[test]
fn a_large_job_with_no_cap_does_not_start_unasked() {
    let (sandbox, mock) = (study(5, 10), Mock::sound());
    let options = "compatible/local --judge-price 1000,1000";
    label(&sandbox, &mock, options)
        .exits(2)
        .says("5 requests")
        .says("Give --max-cost DOLLARS, or --yes");
    assert!(mock.calls().is_empty());
    label(&sandbox, &mock, &format!("{options} --yes")).exits(0);
    label(&sandbox, &mock, options).exits(0).says("with no request");
}
