//! Servers that fail.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use serde_json::{Value, json};

use super::mock::{Mock, Play, error};
use super::{ANTHROPIC, COMPATIBLE, OPENAI, label, study, symbols};

fn rate_limit() -> Value {
    json!({"error": {"code": "rate_limit_exceeded", "message": "Rate limit reached"}})
}

#[test]
fn passing_faults_are_tried_again() {
    let failed_choice =
        json!({"choices": [{"finish_reason": "error", "error": {"code": 502, "message": "gone"}}]});
    for (judge, fault) in [
        (OPENAI, Play::Error(429, rate_limit())),
        (OPENAI, error(503, json!({"code": "server_is_overloaded"}))),
        (OPENAI, Play::Drop),
        (OPENAI, Play::WithHeader(400, json!({}), "x-should-retry", "true".into())),
        (ANTHROPIC, error(529, json!({"type": "overloaded_error"}))),
        (ANTHROPIC, Play::Ending("schema_enforcement_failed")),
        (COMPATIBLE, error(200, json!({"code": 502, "message": "Provider returned error"}))),
        (COMPATIBLE, Play::Error(200, failed_choice)),
        (
            COMPATIBLE,
            Play::Error(429, json!([{"error": {"code": 429, "status": "RESOURCE_EXHAUSTED"}}])),
        ),
        (COMPATIBLE, Play::Error(502, "<html>Bad Gateway</html>".into())),
    ] {
        let mock = Mock::first([fault]);
        assert_eq!(symbols(&label(&study(1, 2), &mock, judge).exits(0)), "LR");
        assert_eq!(mock.asked(), [[1, 2], [1, 2]]);
    }
}

#[test]
fn lasting_faults_stop_the_job_at_once_with_their_cause() {
    let spend_limit = json!({"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}});
    let own_limit = json!({"type": "invalid_request_error", "message": "You have reached your specified API usage limits."});
    let bad_key = json!([{"error": {"code": 400, "message": "API key not valid. Please pass a valid API key."}}]);
    for (judge, fault, cause) in [
        (
            OPENAI,
            error(429, json!({"type": "insufficient_quota", "message": "Pay up"})),
            "is spent (HTTP 429: Pay up)",
        ),
        (
            OPENAI,
            error(404, json!({"code": "model_not_found", "message": "No such model"})),
            "No such model",
        ),
        (
            OPENAI,
            Play::WithHeader(429, rate_limit(), "retry-after", "86400".into()),
            "asks to wait 86400 s",
        ),
        (ANTHROPIC, error(402, json!({"type": "billing_error"})), "is spent"),
        (ANTHROPIC, error(429, spend_limit), "is spent"),
        (ANTHROPIC, error(400, own_limit), "is spent"),
        (COMPATIBLE, Play::Error(400, bad_key), "the key was not accepted"),
    ] {
        let mock = Mock::new(move |_| fault.clone());
        let finished = label(&study(20, 1), &mock, judge).exits(2).says(cause);
        assert_eq!((mock.calls().len(), &*finished.stdout), (1, ""), "{cause}");
    }
}

#[test]
fn what_was_labelled_before_a_stop_is_written() {
    let mock = Mock::first([Play::Labels, error(429, json!({"type": "insufficient_quota"}))]);
    let finished = label(&study(3, 2), &mock, "openai/gpt-5.5 --concurrency 1").exits(1);
    assert_eq!(symbols(&finished.says("stopped with no label for 4 units")), "LR----");
}

#[test]
fn a_server_that_only_fails_stops_the_job_after_a_few_tries() {
    let mock = Mock::new(|_| error(500, json!({"message": "CUDA out of memory"})));
    label(&study(30, 1), &mock, "compatible/local --concurrency 1")
        .exits(2)
        .says("CUDA out of memory");
    assert_eq!(mock.calls().len(), 14);
}

#[test]
fn a_closed_port_stops_the_job() {
    // The port stays ours while nothing listens on it: it is the near end of a connection.
    let mock = Mock::sound();
    let held = std::net::TcpStream::connect(mock.url.trim_start_matches("http://")).unwrap();
    let url = format!("http://{}", held.local_addr().unwrap());
    let finished = study(5, 1).run(&["label", "job", "--judge", COMPATIBLE, "--base-url", &url]);
    finished.exits(2).says(&format!("cannot reach {url}/v1"));
}

#[test]
fn a_request_that_times_out_twice_stops_the_job() {
    let mock = Mock::new(|_| Play::Hang);
    let finished =
        label(&study(3, 1), &mock, "compatible/local --request-timeout 0.2 --concurrency 1");
    finished.exits(2).says("no answer from").says("No usage figures came for 2 requests");
}

#[test]
#[ignore = "needs 45 seconds"]
fn a_server_that_has_hung_stops_the_job() {
    let finished =
        study(5, 1).run(&["label", "job", "--judge", COMPATIBLE, "--base-url", &Mock::silent()]);
    finished.exits(2).says("takes connections but answers nothing");
}

#[test]
#[ignore = "needs 50 seconds"]
fn a_rate_limit_that_never_lifts_stops_the_job() {
    let mock = Mock::new(|_| Play::Error(429, rate_limit()));
    label(&study(20, 1), &mock, OPENAI).exits(2).says("Rate limit reached");
    assert_eq!(mock.calls().len(), 9);
}

#[test]
fn the_servers_hint_is_heeded() {
    let in_body = json!([{"error": {"code": 429, "details": [{}, {"retryDelay": "0.7s"}]}}]);
    for limit in [
        Play::WithHeader(429, rate_limit(), "retry-after", "0.7".into()),
        Play::WithHeader(429, in_body, "server", "gemini".into()),
    ] {
        let mock = Mock::first([limit]);
        label(&study(3, 1), &mock, OPENAI).exits(0);
        assert!(mock.calls()[1].time - mock.calls()[0].time >= Duration::from_millis(700));
    }
}

#[test]
fn concurrency_backs_off_to_what_the_server_takes() {
    let in_flight = Arc::new(AtomicUsize::new(0));
    let mock = Mock::new(move |_| {
        let is_admitted =
            in_flight.fetch_update(SeqCst, SeqCst, |now| (now < 2).then_some(now + 1)).is_ok();
        if !is_admitted {
            return Play::Error(429, rate_limit());
        }
        std::thread::sleep(Duration::from_millis(20));
        in_flight.fetch_sub(1, SeqCst);
        Play::Labels
    });
    assert_eq!(
        symbols(&label(&study(40, 1), &mock, "openai/gpt-5.5 --concurrency 32").exits(0)),
        "L".repeat(40)
    );
    assert!(mock.calls().len() < 40 * 4, "{} requests", mock.calls().len());
}

#[test]
fn one_rejected_request_costs_no_other_its_labels() {
    let mock = Mock::first([error(400, json!({"message": "Invalid character"}))]);
    let finished = label(&study(3, 1), &mock, "compatible/local --concurrency 1").exits(1);
    assert_eq!(symbols(&finished.says("HTTP 400: Invalid character")), "-LL");
}
