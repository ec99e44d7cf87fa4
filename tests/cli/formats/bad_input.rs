//! Input that is not read: what is said of it, and that it costs nothing else.

use serde_json::json;

use super::{gzipped, lines, read_at, samples, zipped};
use crate::support::Sandbox;

#[track_caller]
fn refused(name: &str, content: impl AsRef<[u8]>, reason: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("job/good.json", samples::chat()).write_bytes(&format!("job/{name}"), content);
    let finished = sandbox.run(&["runs", "job"]).exits(1).says(name).says(reason);
    assert_eq!(finished.column("source"), ["job/good.json"]);
}

#[test]
fn known_formats_that_are_not_read_are_named() {
    refused(
        "a.json",
        json!({"transitions": [], "info": {}}).to_string(),
        "Moatless trajectories are not supported",
    );
    refused(
        "a.json",
        json!({"resourceSpans": []}).to_string(),
        "OpenTelemetry traces are not supported",
    );
    refused("a.jsonl", lines(json!([{"meta": {"schema_version": "ATIF-v2.0"}}, {}])), "ATIF v2");
}

#[test]
fn damaged_containers_are_named() {
    let archive = zipped(&[("header.json", "{}".into())]);
    refused("a.eval", &archive[..archive.len() / 2], "cut off or damaged");
    refused("a.eval", archive, "holds no samples");
    refused("a.parquet", b"PAR1 and no more", "cut off or damaged");
    refused("a.json.gz", &gzipped(samples::chat().to_string().as_bytes())[..60], "error");
    refused("a.json", [0, 159, 146, 150], "not JSON");
}

#[test]
fn what_only_looks_like_a_log_is_no_run_of_no_turns() {
    let events = json!([{"type": "tick"}]).to_string();
    refused("a.json", json!({"trajectory": events}).to_string(), "in no format that trajlab reads");
    let chunks =
        ["header.json", "samples/a_epoch_1/sample.json", "samples/a_epoch_1/messages/0.json"];
    refused("a.eval", zipped(&chunks.map(|name| (name, "{}".into()))), "stored in chunks");
}

#[cfg(unix)]
#[test]
fn a_link_to_itself_and_a_binary_file_cost_no_other_run() {
    refused("a.bin", [0, 159, 146, 150], "binary file");
    let sandbox = Sandbox::new();
    sandbox.write("job/good.json", samples::chat());
    std::os::unix::fs::symlink("a.json", sandbox.path("job/a.json")).unwrap();
    assert_eq!(sandbox.run(&["runs", "job"]).exits(1).says("a.json").column("turns"), ["3"]);
}

#[test]
fn nesting_past_the_limit_is_refused() {
    refused("a.json", "[".repeat(100_000), "nested past the limit");
}

/// zstd frames that hold `opening`, and then this many MiB of `filler`.
fn bomb(opening: &str, filler: &str, mebibytes: usize) -> Vec<u8> {
    let pack = |text: &str| zstd::encode_all(text.as_bytes(), 1).unwrap();
    [pack(opening), pack(&filler.repeat((1 << 20) / filler.len())).repeat(mebibytes)].concat()
}

#[test]
fn a_decompression_bomb_is_refused() {
    refused("a.json.zst", bomb("{\"a\": \"", "x", 50_000), "limit of 1 GiB");
    refused("a.json.zst", bomb("{\n", "\n", 50_000), "limit of 1 GiB");
    refused("a.json.zst", bomb("[0", ",0", 41), "limit of 20 million JSON values");
}

#[test]
fn endless_lines_that_hold_no_log_are_given_up_on() {
    let sandbox = Sandbox::new();
    sandbox.write_bytes(
        "a.jsonl.zst",
        bomb(&lines(json!([{"messages": samples::chat()}])), "\n", 50_000),
    );
    assert_eq!(
        sandbox.run(&["runs", "a.jsonl.zst"]).exits(1).says("hold no log").column("turns"),
        ["3"]
    );
}

#[test]
fn a_compressed_data_set_that_is_cut_off_gives_its_first_rows() {
    let rows = gzipped(lines(json!([{"messages": samples::chat()}])).repeat(3).as_bytes());
    let (found, ledger) =
        read_at(&Sandbox::new().write_bytes("a.gz", [&rows, &rows[..30]].concat()).path("a.gz"));
    assert_eq!(found.len(), 3);
    assert!(ledger.failures[0].message.starts_with("after line 3"), "{:?}", ledger.failures);
}

#[test]
fn a_broken_event_is_named_and_the_rest_of_its_run_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("a.jsonl", format!("{{\"type\": \"us\n{}", samples::claude_session()));
    assert_eq!(
        sandbox.run(&["runs", "a.jsonl"]).exits(0).says("line 1 is left out").column("turns"),
        ["3"]
    );
}

#[test]
fn text_that_quotes_a_log_is_no_log() {
    let sandbox = Sandbox::new();
    let quoted = format!("For example:\n{}\n", json!({"messages": samples::chat()}));
    sandbox
        .write("job/notes.txt", &quoted)
        .write("job/README.md", quoted + &samples::claude_session());
    assert_eq!(
        sandbox.write("job/a.json", samples::chat()).run(&["runs", "job"]).exits(0).rows().len(),
        1
    );
}

#[test]
fn control_sequences_in_a_reference_do_not_reach_the_terminal() {
    let (sandbox, mut log) = (Sandbox::new(), samples::split_atif());
    log["continued_trajectory_ref"] = "\x1b[2Jgone.json".into();
    assert!(
        !sandbox
            .write("a.json", log)
            .run(&["runs", "a.json"])
            .says("gone.json")
            .stderr
            .contains('\x1b')
    );
}
