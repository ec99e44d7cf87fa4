//! Answers that are cut, incomplete or not to be trusted.

use serde_json::json;

use super::mock::{Mock, Play, error};
use super::{ANTHROPIC, COMPATIBLE, OPENAI, label, study, symbols};
use crate::support::{Sandbox, shell_log};

#[test]
fn a_window_that_is_too_long_or_cut_off_is_halved() {
    let too_large = "Request too large for gpt-5.5 on tokens per min (TPM)";
    let flat = json!({"object": "error", "message": "The input is longer than the model's context length", "code": 400});
    for (judge, fault) in [
        (OPENAI, Play::Ending("length")),
        (OPENAI, error(400, json!({"code": "context_length_exceeded"}))),
        (OPENAI, error(429, json!({"code": "rate_limit_exceeded", "message": too_large}))),
        (ANTHROPIC, Play::Ending("max_tokens")),
        (ANTHROPIC, error(400, json!({"message": "prompt is too long: 9 tokens > 8 maximum"}))),
        (ANTHROPIC, error(413, json!({"type": "request_too_large"}))),
        (
            COMPATIBLE,
            error(
                400,
                json!({"code": 400, "message": "request exceeds the available context size"}),
            ),
        ),
        (COMPATIBLE, Play::Error(400, flat)),
        (COMPATIBLE, Play::Context(300)),
    ] {
        let sandbox = study(1, 8);
        let mock = Mock::new(
            move |call| if call.numbers().len() > 2 { fault.clone() } else { Play::Labels },
        );
        assert_eq!(symbols(&label(&sandbox, &mock, judge).exits(0)), "LRFVOLRF");
        assert_eq!(mock.asked().iter().map(Vec::len).collect::<Vec<_>>(), [8, 4, 2, 2, 2, 2]);
        assert_eq!(
            symbols(&label(&sandbox, &mock, judge).exits(0).says("with no request")),
            "LRFVOLRF"
        );
    }
}

#[test]
fn a_server_that_cuts_every_prompt_gives_no_label() {
    let finished = label(&study(1, 2), &Mock::new(|_| Play::Context(256)), COMPATIBLE).exits(1);
    assert_eq!(symbols(&finished.says("the server cut the prompt: it read 256")), "--");
}

#[test]
fn a_prompt_that_fills_the_context_to_the_brim_is_taken_as_cut() {
    let mock = Mock::new(|_| Play::Context(2048));
    label(&study(1, 75), &mock, "compatible/local --units-per-request 75").exits(0);
    assert!((2049..2500).contains(&mock.calls()[0].input_tokens()));
    assert_eq!(mock.calls().len(), 3);
}

#[test]
fn a_round_count_is_no_cut_once_the_server_has_read_a_longer_prompt() {
    let mock = Mock::new(|call| if call.index == 0 { Play::Labels } else { Play::Context(2048) });
    label(&study(2, 75), &mock, "compatible/local --units-per-request 75").exits(0);
    assert_eq!(mock.calls().len(), 2);
}

#[test]
fn a_window_that_got_no_label_is_asked_whole_once_the_server_is_mended() {
    for fault in [Play::Context(256), Play::Ending("length"), Play::Text("Hello.".into())] {
        let (sandbox, mended) = (study(1, 8), Mock::sound());
        label(&sandbox, &Mock::new(move |_| fault.clone()), COMPATIBLE).exits(1);
        assert_eq!(symbols(&label(&sandbox, &mended, COMPATIBLE).exits(0)), "LRFVOLRF");
        label(&sandbox, &mended, COMPATIBLE).exits(0);
        assert_eq!(mended.calls().len(), 1);
    }
}

#[test]
fn a_label_from_a_shortened_view_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("job/repo__1.json", shell_log(&[&"cat a.py; ".repeat(100)]));
    let mock = Mock::first([error(413, json!({}))]);
    let finished = label(&sandbox, &mock, COMPATIBLE).exits(0);
    assert_eq!(finished.column("reason"), ["(from a shortened view) why"]);
    assert!(mock.calls()[1].user().len() < mock.calls()[0].user().len() / 2);
}

#[test]
fn the_output_limit_gives_way_to_a_small_context() {
    let mock = Mock::new(|call| match call.body["max_tokens"].as_u64() {
        Some(..=6000) => Play::Labels,
        _ => error(
            400,
            json!({"message": "This model's maximum context length is 8192 tokens. Lower max_tokens."}),
        ),
    });
    assert_eq!(symbols(&label(&study(2, 2), &mock, COMPATIBLE).exits(0)), "LRLR");
    assert_eq!(mock.calls().len(), 3);
}

#[test]
fn only_what_is_missing_or_invalid_is_asked_again() {
    let mock = Mock::new(|call| match call.index {
        0 => call.answer([(4, "o"), (1, "O"), (2, "Z"), (5, "L"), (5, "F")]),
        _ => Play::Labels,
    });
    assert_eq!(symbols(&label(&study(1, 5), &mock, OPENAI).exits(0)), "ORFOO");
    assert_eq!(mock.asked()[1..], [[2, 3, 5]]);
}

#[test]
fn a_unit_with_no_answer_stays_empty_and_is_asked_for_next_time() {
    let refusal = json!({"choices": [{"finish_reason": "stop", "message": {"content": null, "refusal": "I can't."}}]});
    for (judge, fault, cause) in [
        (OPENAI, Play::Error(200, refusal), "the judge refused: I can't."),
        (ANTHROPIC, Play::Ending("refusal"), "the judge refused"),
        ("azure/gpt-5.5", error(400, json!({"code": "content_filter"})), "the judge refused"),
        (
            COMPATIBLE,
            Play::Text("It looks like a Fix to me.".into()),
            "the answer is not the JSON asked for",
        ),
    ] {
        let sandbox = study(1, 4);
        let mock =
            Mock::new(
                move |call| if call.numbers().contains(&3) { fault.clone() } else { Play::Labels },
            );
        let finished = label(&sandbox, &mock, judge).exits(1);
        assert_eq!(finished.column("labeller")[2], "");
        assert_eq!(
            symbols(&finished.says(&format!("repo__000.json: no label for turn 3: {cause}"))),
            "LR-V"
        );

        let mock = Mock::sound();
        assert_eq!(symbols(&label(&sandbox, &mock, judge).exits(0)), "LRFV");
        assert_eq!(mock.asked(), [[3]]);
    }
}

#[test]
fn a_judge_that_never_answers_in_form_is_not_paid_for_the_whole_job() {
    let mock = Mock::new(|_| Play::Text("Sure! Let me think.".into()));
    label(&study(40, 30), &mock, "compatible/local --concurrency 1")
        .exits(2)
        .says("10 windows in a row got no label");
    assert_eq!(mock.calls().len(), 10 * 8);
}
