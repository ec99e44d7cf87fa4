//! The exports of annotation tools, unedited.

use serde_json::{Value, json};

use super::*;

fn records(each: impl Fn(&str, usize, String) -> Value) -> Vec<Value> {
    units(PERSON).iter().map(|(task, turn, label)| each(task, *turn, label.to_string())).collect()
}

fn chose(question: &str, label: &str) -> Value {
    json!({"from_name": question, "type": "choices", "value": {"choices": [label]}})
}

#[test]
fn label_studio_json_gives_neither_skipped_nor_predicted_labels() {
    let tasks = records(|task, turn, label| {
        json!({
            "id": 1,
            "data": {"task": task, "turn": turn, "label": "O"},
            "annotations": [
                {"completed_by": 9, "was_cancelled": true, "result": [chose("phase", "O")]},
                {
                    "completed_by": {"id": 2, "email": "ann@example.org"},
                    "result": [chose("phase", &label), chose("sure", "yes")],
                },
            ],
            "predictions": [{"result": [chose("phase", "O")]}],
        })
    });
    let export = Value::from(tasks).to_string();
    against_judge("e.json", &export, &[]).exits(2).says("which of the questions `phase`, `sure`");
    let finished = against_judge("e.json", &export, &["--label", "phase"]);
    assert_eq!(finished.column("b"), ["ann@example.org"]);
    assert_clean(finished);
}

#[test]
fn label_studio_csv_has_its_labels_under_any_name() {
    let header = "annotation_id,annotator,created_at,id,label,lead_time,purpose,task,turn";
    let export = |imported: &str| {
        table(header, PERSON, |t, n, l| {
            format!("{n},\"2\",2026-03-02,{n},{imported},4.2,{l},{t},{n}")
        })
    };
    assert_eq!(assert_clean(against_judge("e.csv", export(""), &[]))["b"], "2");
    against_judge("e.csv", export("L"), &[]).exits(2).says("which of `label`, `purpose`");
    let several = export("").replacen(",F,", r#","{""choices"": [""Fix"", ""Verify""]}","#, 1);
    against_judge("e.csv", several, &[]).exits(1).says("e.csv, line 4").says("2 labels");
}

#[test]
fn argilla_gives_only_submitted_responses() {
    let nested = records(|task, turn, label| {
        json!({
            "id": "r", "fields": {"text": "…"}, "metadata": {"task": task, "turn": turn},
            "responses": {"phase": [{"value": label, "user_id": "u1"}]},
            "suggestions": {"phase": {"value": "O"}},
        })
    });
    let flat = records(|task, turn, label| {
        json!({
            "id": "r", "task": task, "turn": turn, "phase.responses": ["O", label],
            "phase.responses.users": ["u2", "u1"], "phase.responses.status": ["draft", "submitted"],
        })
    });
    for export in [nested, flat] {
        let finished = against_judge("e.json", Value::from(export).to_string(), &[]);
        assert_eq!(finished.column("b"), ["u1"]);
        assert_clean(finished);
    }
}

#[test]
fn prodigy_gives_only_accepted_answers() {
    let lines = records(|task, turn, label| {
        let line = |answer, label: &str| json!({"meta": {"task": task, "turn": turn}, "accept": [label], "answer": answer, "_annotator_id": "ann"});
        format!("{}\n{}\n", line("ignore", "O"), line("accept", &label)).into()
    });
    let export: String = lines.iter().filter_map(Value::as_str).collect();
    assert_eq!(assert_clean(against_judge("e.jsonl", &export, &[]))["b"], "ann");
    let odd = export.replacen("ignore", "maybe", 1);
    against_judge("e.jsonl", odd, &[]).exits(2).says("line 1: its answer `maybe`");
}
