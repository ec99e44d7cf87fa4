//! The batch APIs.

use std::process::Stdio;

use serde_json::json;

use super::mock::{Call, Mock, Play};
use super::{ANTHROPIC, OPENAI, command, label, study, symbols};
use crate::support::Sandbox;

/// Labels each turn by its run's number, so that a result which goes to another run shows.
fn by_run(call: &Call) -> Play {
    let run = (0..5).find(|run| call.user().contains(&format!("run{run}/"))).unwrap();
    call.answer(call.numbers().into_iter().map(|turn| (turn, &"LRFVO"[run..=run])))
}

fn kill_when(sandbox: &Sandbox, mock: &Mock, options: &str, condition: impl Fn(&Mock) -> bool) {
    let mut child = command(sandbox, mock, options).stderr(Stdio::null()).spawn().unwrap();
    mock.wait_until(condition);
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn results_find_their_runs_at_half_the_price() {
    for judge in [OPENAI, ANTHROPIC] {
        let (sandbox, mock) = (study(5, 2), Mock::new(by_run));
        let finished =
            label(&sandbox, &mock, &format!("{judge} --batch --batch-size 2 --judge-price 0,1000"))
                .exits(0);
        assert_eq!(
            symbols(&finished.says("200 output tokens (35 reasoning), $0.1000")),
            "LLRRFFVVOO"
        );
        assert_eq!(mock.batches().sizes(), [2, 2, 1]);
        label(&sandbox, &mock, judge).exits(0).says("with no request");
    }
}

#[test]
fn what_expired_failed_or_was_cut_off_goes_in_the_next_batch() {
    for (judge, cut_off) in [(OPENAI, "length"), (ANTHROPIC, "max_tokens")] {
        let overloaded = Play::Error(529, json!({"error": {"type": "overloaded_error"}}));
        let too_long =
            json!({"error": {"type": "invalid_request_error", "message": "prompt is too long"}});
        let mock = Mock::first([
            Play::Hang,
            overloaded,
            Play::Ending(cut_off),
            Play::Error(400, too_long),
        ]);
        assert_eq!(
            symbols(&label(&study(5, 2), &mock, &format!("{judge} --batch")).exits(0)),
            "LR".repeat(5)
        );
        assert_eq!(mock.batches().sizes(), [5, 1 + 1 + 2 + 2]);
    }
}

#[test]
fn batches_that_keep_expiring_are_given_up() {
    let mock = Mock::new(|_| Play::Hang);
    let finished =
        label(&study(1, 2), &mock, "openai/gpt-5.5 --batch").exits(1).says("batch_expired");
    assert_eq!((&*symbols(&finished), mock.batches().sizes().len()), ("--", 5));
}

#[test]
fn a_rejected_setting_or_mostly_cut_off_answers_end_the_rounds() {
    let mock = Mock::sound();
    label(&study(2, 2), &mock, "openai/gpt-5.5 --batch --temperature 0.6")
        .exits(2)
        .says("rejects --temperature");
    assert_eq!(mock.batches().sizes(), [2]);
    let mock = Mock::new(|_| Play::Ending("length"));
    label(&study(20, 2), &mock, "openai/gpt-5.5 --batch")
        .exits(2)
        .says("raise --max-output-tokens");
    assert_eq!(mock.batches().sizes(), [20]);
}

#[test]
fn a_stopped_job_picks_its_batches_up() {
    for judge in [OPENAI, ANTHROPIC] {
        let (sandbox, mock, options) = (study(3, 2), Mock::new(by_run), format!("{judge} --batch"));
        mock.batches().paused = true;
        kill_when(&sandbox, &mock, &options, |mock| mock.batches().polls > 0);
        label(&sandbox, &mock, judge).exits(2).says("give --batch to pick it up");
        mock.batches().paused = false;
        assert_eq!(symbols(&label(&sandbox, &mock, &options).exits(0)), "LLRRFF");
        assert_eq!(mock.calls().len(), 3);
    }
}

#[test]
fn a_batch_whose_id_never_arrived_is_found_and_not_sent_again() {
    for judge in [OPENAI, ANTHROPIC] {
        let (mock, options) = (Mock::new(by_run), format!("{judge} --batch"));
        mock.batches().mishap = Some(Play::Drop);
        assert_eq!(symbols(&label(&study(2, 1), &mock, &options).exits(0)), "LR");

        let sandbox = study(3, 1);
        mock.batches().mishap = Some(Play::Hang);
        kill_when(&sandbox, &mock, &options, |mock| mock.batches().sizes().len() == 2);
        assert_eq!(symbols(&label(&sandbox, &mock, &options).exits(0)), "LRF");
        assert_eq!(mock.batches().sizes(), [2, 3]);
    }
}

#[test]
fn a_batch_that_the_provider_does_not_know_is_given_up_only_on_request() {
    let (sandbox, mock, other) = (study(2, 1), Mock::sound(), Mock::sound());
    mock.batches().paused = true;
    kill_when(&sandbox, &mock, "openai/gpt-5.5 --batch", |mock| mock.batches().polls > 0);
    label(&sandbox, &other, "openai/gpt-5.5 --batch").exits(2).says("--forget-batches");
    assert!(other.calls().is_empty());
    label(&sandbox, &other, "openai/gpt-5.5 --batch --forget-batches").exits(0);
}

#[test]
fn the_cap_covers_the_worst_case_of_all_that_is_out() {
    // Each request may cost $0.05, and does cost $0.001.
    let (mock, options) =
        (Mock::sound(), "openai/gpt-5.5 --batch --judge-price 0,100 --max-output-tokens 1000");
    label(&study(7, 1), &mock, &format!("{options} --max-cost 0.17")).exits(0);
    assert_eq!(mock.batches().sizes(), [3, 3, 1]);
    let finished = label(&study(7, 1), &mock, &format!("{options} --max-cost 0.0515")).exits(1);
    assert_eq!(symbols(&finished.says("--max-cost 0.0515 has no room")), "LL-----");
}

#[test]
fn less_is_sent_at_once_where_the_providers_queue_is_short() {
    let mock = Mock::sound();
    mock.batches().queue_limit = Some(4);
    assert_eq!(
        symbols(&label(&study(8, 1), &mock, "openai/gpt-5.5 --batch").exits(0)),
        "L".repeat(8)
    );
    assert_eq!((mock.batches().sizes(), mock.calls().len()), (vec![8, 4, 4], 8));
}
