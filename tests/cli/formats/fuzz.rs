//! Seeded damage to logs. None may cause a panic, or go unaccounted for.

use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};
use trajlab::read::read;

use super::{data_sets, read_at, samples, zipped};
use crate::support::{Sandbox, corpus};

const SNIPPETS: [&str; 16] = [
    "<function=f>",
    "<parameter=é",
    "</function>",
    "<tool_call>{",
    "<keystrokes>é\n</keystrokes>",
    "\"keystrokes\": \"é",
    "\"",
    "```",
    "```bash\n",
    "\n",
    "</think>",
    "é# ",
    "$ é",
    "Exit code: -",
    "Executed ",
    "attachment://",
];

/// Changes one value somewhere in the tree.
fn mutate(value: &mut Value, random: &mut Rng) {
    let go_on = random.u8(..8) > 0;
    match value {
        Value::Array(items) if !items.is_empty() => {
            let (at, other) = (random.usize(..items.len()), random.usize(..items.len()));
            match random.u8(..12) {
                0 => drop(items.remove(at)),
                1 => items.insert(other, items[at].clone()),
                2 => items.swap(at, other),
                3 => items.truncate(at),
                _ => mutate(&mut items[at], random),
            }
        }
        Value::Object(fields) if go_on && !fields.is_empty() => {
            let at = random.usize(..fields.len());
            mutate(fields.values_mut().nth(at).unwrap(), random);
        }
        Value::String(text) if random.u8(..3) > 0 => {
            for _ in 0..random.usize(1..6) {
                text.insert_str(
                    text.floor_char_boundary(random.usize(..=text.len())),
                    SNIPPETS[random.usize(..16)],
                );
            }
        }
        _ => {
            let others = [
                json!(null),
                json!(true),
                json!(0),
                json!(-1),
                json!(1e300),
                json!(""),
                json!([]),
                json!({}),
                json!([value]),
            ];
            *value = others[random.usize(..others.len())].clone();
        }
    }
}

fn damage(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let parsed: Result<Vec<Value>, _> =
        serde_json::Deserializer::from_slice(bytes).into_iter().collect();
    if let Some(mut values) = parsed.ok().filter(|values| !values.is_empty() && random.u8(..5) > 0)
    {
        for _ in 0..random.usize(1..12) {
            let at = random.usize(..values.len());
            mutate(&mut values[at], random);
        }
        return super::lines(values.into()).into();
    }
    let (mut bytes, at) = (bytes.to_vec(), random.usize(..bytes.len()));
    match random.u8(..3) {
        0 => bytes.truncate(at),
        1 => bytes[at] = random.u8(..),
        _ => drop(bytes.drain(at..bytes.len().min(at + random.usize(..200)))),
    }
    bytes
}

/// Reads `rounds` damaged copies of a log's files, each with one file damaged.
fn check(files: &[(String, Vec<u8>)], rounds: usize, random: &mut Rng) {
    let sandbox = Sandbox::new();
    for round in 0..rounds {
        let chosen = random.usize(..files.len());
        for (index, (name, bytes)) in files.iter().enumerate() {
            let bytes = if index == chosen { damage(bytes, random) } else { bytes.clone() };
            sandbox.write_bytes(&format!("job/{round}/{name}"), bytes);
        }
    }
    let (runs, ledger) = read_at(&sandbox.path("job"));
    let remarks = ledger.failures.iter().chain(&ledger.warnings);
    let panicked: Vec<_> =
        remarks.clone().filter(|remark| remark.message.contains("a bug")).collect();
    assert!(panicked.is_empty(), "{panicked:?}");
    let sources = runs
        .iter()
        .map(|run| run.info.source.as_str())
        .chain(remarks.map(|remark| remark.source.as_str()));
    let sources: Vec<_> =
        sources.chain(ledger.passed_over.iter().map(|(path, _)| &**path)).collect();
    // A trial's record with no log beside it is a run that `read_at` does not give.
    let unlogged = read(&[sandbox.path("job")], &|_| ()).unlogged;
    let sources = [sources, unlogged.iter().map(|info| info.source.as_str()).collect()].concat();
    for folder in (0..rounds).map(|round| sandbox.path(&format!("job/{round}"))) {
        assert!(
            sources.iter().any(|source| Path::new(source).starts_with(&folder)),
            "nothing is said of {folder:?}"
        );
    }
}

#[test]
fn damaged_samples_are_read_or_refused() {
    let mut random = Rng::with_seed(7);
    for (_, files) in samples::all() {
        check(
            &files.into_iter().map(|(name, text)| (name, text.into())).collect::<Vec<_>>(),
            40,
            &mut random,
        );
    }
    let in_text = json!([{"role": "assistant", "content": r#"{"commands": [{"keystrokes": "é\n"}, {"keystrokes": "é"}]}"#}, {"role": "user", "content": "# é\n# é"}]);
    check(&[("a.json".into(), in_text.to_string().into())], 200, &mut random);
    let members = [
        ("header.json", samples::inspect_header()),
        ("samples/a.json", samples::inspect_sample("a", json!(1))),
    ];
    check(
        &[("a.eval".into(), zipped(&members.map(|(name, value)| (name, value.to_string()))))],
        100,
        &mut random,
    );
    check(&[("a.parquet".into(), data_sets::parquet())], 100, &mut random);
}

/// `FUZZ_ROUNDS` sets how many damaged copies of each file are read.
#[test]
#[ignore = "needs the corpus"]
fn damaged_real_logs_are_read_or_refused() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(2, |rounds| rounds.parse().unwrap());
    let mut random = Rng::with_seed(rounds as u64);
    let mut seen = std::collections::BTreeMap::new();
    for entry in walkdir::WalkDir::new(corpus()).sort_by_file_name().into_iter().flatten() {
        let (name, size) = (entry.file_name().to_string_lossy(), entry.metadata().unwrap().len());
        let is_log = [".json", ".jsonl", ".traj", ".eval", "claude-code.txt"]
            .iter()
            .any(|ending| name.ends_with(ending));
        let source: Vec<_> = entry
            .path()
            .strip_prefix(corpus())
            .unwrap()
            .iter()
            .take(2)
            .map(ToOwned::to_owned)
            .collect();
        let taken = seen.entry(source).or_insert(0);
        if is_log && (2_000..700_000).contains(&size) && *taken < 6 {
            *taken += 1;
            check(&[(name.into(), std::fs::read(entry.path()).unwrap())], rounds, &mut random);
        }
    }
}
