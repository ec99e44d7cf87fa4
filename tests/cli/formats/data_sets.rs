//! Data sets with a run per row, and calls written in the text.

use polars::prelude::*;
use serde_json::{Value, json};

use super::{calls, lines, read_at, results, run_of, runs, runs_of, samples, shape};
use crate::support::Sandbox;

/// A conversation that starts with the user, and then alternates.
fn talk(texts: &[&str]) -> Value {
    let roles = ["user", "assistant"].into_iter().cycle();
    texts.iter().zip(roles).map(|(text, role)| json!({"role": role, "content": text})).collect()
}

#[test]
fn calls_are_found_in_each_way_of_writing_them() {
    for call in [
        "<function=bash>\n<parameter=command>\nls > a\n</parameter>\n</function>",
        "<function=bash>\n<parameter=command>ls > a</parameter>\n",
        "<invoke name=\"bash\"><parameter name=\"command\">ls > a</parameter></invoke>",
        "<tool_call>{\"name\": \"bash\", \"arguments\": {\"command\": \"ls > a\"}}</tool_call>",
        "<tool_call>bash\n<arg_key>command</arg_key><arg_value>ls > a</arg_value></tool_call>",
        "<execute_bash>\nls > a\n</execute_bash>",
        "```bash\nls > a\n```",
        "```\nls > a\n```",
    ] {
        let run = run_of("a.json", talk(&["Task.", &format!("Look.\n{call}"), "Listed.", "Done."]));
        assert_eq!(
            (calls(&run), results(&run), shape(&run)),
            (vec!["bash ls > a".into()], vec!["Listed."], vec![1, 0]),
            "{call}"
        );
        assert_eq!(run.turns[0].thought, "Look.");
    }
}

#[test]
fn code_in_an_answer_or_beside_native_calls_is_no_call() {
    assert_eq!(shape(&run_of("a.json", talk(&["How?", "Like so:\n```bash\nls\n```"]))), [0]);
    let mut native = samples::chat();
    native[6]["content"] = "<function=bash><parameter=command>ls</parameter></function>".into();
    assert_eq!(shape(&run_of("a.json", native)), [2, 1, 0]);
}

#[test]
fn sharegpt_and_gemini_messages_are_read() {
    let call = json!({"name": "bash", "args": {"command": "ls"}});
    let sharegpt = json!({"conversations": [{"from": "human", "value": "Task."}, {"from": "function_call", "value": call.to_string()}, {"from": "observation", "value": "a"}]});
    let answer = json!({"functionResponse": {"response": {"output": "a"}}});
    let gemini = json!({"contents": [{"role": "model", "parts": [{"functionCall": call}]}, {"role": "user", "parts": [answer]}]});
    for run in runs_of("a.jsonl", lines(json!([sharegpt, gemini]))) {
        assert_eq!((calls(&run), results(&run)), (vec!["bash ls".into()], vec!["a"]));
    }
}

#[test]
fn a_row_has_its_own_task_and_verdict_and_only_its_own_patch() {
    let patch = |file| format!("--- a/{file}\n+++ b/{file}\n");
    let messages = talk(&["Task.", "<execute_bash>sed -i s/a/b/ own.py</execute_bash>"]);
    let found = runs_of(
        "a.jsonl",
        lines(json!([
            {"messages": messages, "instance_id": "t", "resolved": true, "patch": patch("any.py")},
            {"messages": messages, "task_id": 7, "reward": 0.5, "traj_id": "x", "patch": patch("own.py")},
            {"messages": messages, "instance_id": "t", "reward": null, "traj_id": "y", "patch": patch("other.py")},
            {"messages": messages, "test_patch": "", "patch": patch("gold.py")},
        ])),
    );
    let fields: Vec<_> = found
        .iter()
        .map(|run| (run.info.task.as_str(), run.info.outcome.resolved(), run.patch.is_some()))
        .collect();
    assert_eq!(
        fields,
        [
            ("t", Some(true), true),
            ("7", Some(false), true),
            ("t", None, false),
            ("a#4", None, false)
        ]
    );
}

#[test]
fn rows_name_their_task_and_verdict_in_other_ways_too() {
    let messages = talk(&["Task.", "Done."]);
    let rows = json!([
        {"conversations": messages, "task": "a", "trial_name": "a__x", "result": "1.0"},
        {"conversations": messages, "task": "b", "trial_name": "b__x", "result": "AgentTimeoutError"},
        {"messages": messages, "metadata": json!({"instance_id": "c", "reward": 0}).to_string(), "id": "x"},
        {"messages": messages, "id": "d", "result": 1},
    ]);
    let described = |run: &trajlab::run::Run| {
        format!(
            "{} {:?} {}",
            run.info.task,
            run.info.outcome.resolved(),
            run.info.outcome.stop.key()
        )
    };
    assert_eq!(
        runs_of("a.jsonl", lines(rows)).iter().map(described).collect::<Vec<_>>(),
        ["a Some(true) submitted", "b None timeout", "c Some(false) submitted", "d None submitted"]
    );
}

#[test]
fn rows_that_are_the_same_stay_separate_runs() {
    let row = json!({"instance_id": "t", "messages": samples::chat()});
    for (name, content) in
        [("a.jsonl", lines(json!([row, row]))), ("a.json", json!([row, row]).to_string())]
    {
        let [first, second] = &runs_of(name, content)[..] else { panic!("not two runs") };
        assert_ne!(first.info.id, second.info.id);
    }
}

#[test]
fn a_broken_row_is_named_wherever_it_is() {
    let row = json!({"messages": samples::chat()});
    for name in ["a.jsonl", "a.json"] {
        for first in ["{\"messages\": [", "not JSON", "{\"other\": 1}"] {
            let sandbox = Sandbox::new();
            let (found, ledger) =
                read_at(&sandbox.write(name, format!("{first}\n{row}\n\n[1]\n{row}\n")).path(name));
            let number = |source: &String| source.rsplit('#').next().unwrap().to_owned();
            assert_eq!(
                found.iter().map(|run| number(&run.info.source)).collect::<Vec<_>>(),
                ["2", "5"],
                "{name} {first}"
            );
            assert_eq!(
                ledger.failures.iter().map(|failure| number(&failure.source)).collect::<Vec<_>>(),
                ["1", "4"]
            );
        }
    }
}

#[test]
fn a_file_that_is_still_being_written_gives_its_whole_lines() {
    let rows = lines(json!([{"messages": samples::chat()}]));
    for whole in [rows, samples::claude_session()] {
        let sandbox = Sandbox::new();
        sandbox.write("a.jsonl", format!("{whole}{}", &whole[..30]));
        assert_eq!(
            sandbox.run(&["runs", "a.jsonl"]).exits(0).says("still being written").column("turns"),
            ["3"]
        );
    }
}

/// Three rows in several row groups, with the messages as a list of structures.
pub fn parquet() -> Vec<u8> {
    let messages = |command: &str| {
        let reply = format!("<execute_bash>{command}</execute_bash>");
        let fields = df!("role" => ["user", "assistant"], "content" => ["Task.", &reply], "name" => [None::<&str>, None]);
        fields.unwrap().into_struct("item".into()).into_series()
    };
    let columns = df!("instance_id" => ["a", "b", "c"], "resolved" => [Some(true), None, Some(false)], "messages" => ["ls", "pwd", "id"].map(messages));
    let mut bytes = Vec::new();
    ParquetWriter::new(&mut bytes)
        .with_row_group_size(Some(1))
        .finish(&mut columns.unwrap())
        .unwrap();
    bytes
}

#[test]
fn parquet_columns_are_read_whatever_type_their_writer_calls_them() {
    use polars_parquet::write::{KeyValue, schema_to_metadata_key};
    let message = |text: &str| {
        Series::new("item".into(), [json!({"role": "assistant", "content": text}).to_string()])
    };
    let mut frame =
        df!("resolved" => [1, -1], "date" => [0i64, 0], "messages" => ["A.", "B."].map(message))
            .unwrap();
    let mut schema = frame.schema().to_arrow(CompatLevel::newest());
    schema.get_mut("resolved").unwrap().dtype = ArrowDataType::Int8;
    schema.get_mut("date").unwrap().dtype =
        ArrowDataType::Timestamp(ArrowTimeUnit::Microsecond, None);
    let declared: KeyValue = schema_to_metadata_key(&schema);
    let mut bytes = Vec::new();
    ParquetWriter::new(&mut bytes)
        .with_key_value_metadata(Some(KeyValueMetadata::Static(vec![declared])))
        .finish(&mut frame)
        .unwrap();
    let found = runs(Sandbox::new().write_bytes("job/a.parquet", bytes));
    let rows: Vec<_> =
        found.iter().map(|run| (&*run.turns[0].thought, run.info.outcome.resolved())).collect();
    assert_eq!(rows, [("A.", Some(true)), ("B.", None)]);
}

#[test]
fn parquet_rows_are_runs() {
    for (name, bytes) in
        [("job/a.parquet", parquet()), ("job/a.parquet.gz", super::gzipped(&parquet()))]
    {
        let found = runs(Sandbox::new().write_bytes(name, bytes));
        let rows: Vec<_> = found
            .iter()
            .map(|run| {
                format!("{} {:?} {}", run.info.task, run.info.outcome.resolved(), calls(run)[0])
            })
            .collect();
        assert_eq!(rows, ["a Some(true) bash ls", "b None bash pwd", "c Some(false) bash id"]);
    }
}
