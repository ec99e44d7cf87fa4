//! Nothing is paid for twice.

use std::process::Stdio;
use std::time::Duration;

use rusqlite::Connection;

use super::mock::{KEY, Mock, Play};
use super::store_format::version_1;
use super::{COMPATIBLE, OPENAI, command, label, study, symbols};
use crate::support::Finished;

#[test]
fn a_finished_job_needs_no_server_and_no_key_wherever_the_logs_lie() {
    let (sandbox, mock) = (study(3, 2), Mock::sound());
    let first = label(&sandbox, &mock, OPENAI).exits(0);
    assert_eq!(label(&sandbox, &mock, OPENAI).exits(0).stdout, first.stdout);
    std::fs::rename(sandbox.path("job"), sandbox.path("moved")).unwrap();
    let other = Mock::sound();
    let options =
        ["--taxonomy", "swe", "--judge", OPENAI, "--base-url", &other.url, "--max-cost", "0"];
    let again = sandbox.run(&[&["label", "moved"], &options[..]].concat()).exits(0);
    assert_eq!(symbols(&again), symbols(&first));
    sandbox
        .run(&[&["show", "moved/repo__001.json"], &options[..]].concat())
        .exits(0)
        .says("2 of 2 units");
    assert_eq!((mock.calls().len(), other.calls().len()), (3, 0));
}

#[test]
fn a_later_command_needs_only_the_judges_name() {
    let sandbox = study(2, 2);
    let first = label(&sandbox, &Mock::sound(), COMPATIBLE).exits(0);
    let later = sandbox.run(&["label", "job", "--taxonomy", "swe", "--judge", COMPATIBLE]);
    assert_eq!(later.exits(0).stdout, first.stdout);
}

#[test]
fn an_extract_keeps_its_judges_labels_until_another_judge_is_named() {
    let (sandbox, mock) = (study(1, 2), Mock::sound());
    let run = |words: &str, judge: &str| {
        let mut command = sandbox.command(&[]);
        command.args(words.split(' ')).args(["--judge", judge, "--base-url", &mock.url]);
        Finished::of(command.env("TRAJLAB_API_KEY", KEY)).exits(0)
    };
    run("extract job -o kept", "compatible/first");
    let sent = mock.calls().len();
    let same = run("label kept --store empty.sqlite", "compatible/first");
    assert_eq!(
        (same.column("labeller"), mock.calls().len()),
        (vec!["compatible/first".into(); 2], sent)
    );
    run("report kept -o report", "compatible/second").says("labelled 2 of 2 units");
    let page = sandbox.read("report/index.html");
    assert!(!page.contains("first</") && page.contains("second</"));
    assert_eq!(
        ["Settings sent", "Prompt hash, terminal"].map(|fact| page.matches(fact).count()),
        [1, 1]
    );
}

#[test]
fn another_model_or_setting_is_asked_anew() {
    let (sandbox, mock) = (study(1, 2), Mock::sound());
    for options in [
        "local",
        "local --effort low",
        "local --temperature 0",
        "local --taxonomy swe-literal",
        "gpt-5",
    ] {
        label(&sandbox, &mock, &format!("compatible/{options}"))
            .exits(0)
            .says("labelled 2 of 2 units, with ");
    }
    assert_eq!(mock.calls().len(), 5 + 1, "the last takes one more, to learn its schema");
    label(&sandbox, &mock, "compatible/local --max-output-tokens 99")
        .exits(0)
        .says("with no request");
}

#[test]
fn a_killed_job_pays_again_only_for_what_was_in_flight() {
    let sandbox = study(20, 2);
    let mock = Mock::new(|call| if call.index < 9 { Play::Labels } else { Play::Hang });
    let mut child = command(&sandbox, &mock, "openai/gpt-5.5 --concurrency 4")
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    mock.wait_until(|mock| mock.calls().len() == 9 + 4);
    child.kill().unwrap();
    child.wait().unwrap();

    let mock = Mock::sound();
    let stored = label(&sandbox, &mock, "openai/gpt-5.5 --stored-only")
        .exits(1)
        .says("no label for 22 units");
    assert_eq!(symbols(&stored).matches("LR").count(), 9);
    assert_eq!(symbols(&label(&sandbox, &mock, OPENAI).exits(0)), "LR".repeat(20));
    assert_eq!(mock.calls().len(), 11);
}

#[test]
fn two_processes_share_a_store_and_the_work() {
    let sandbox = study(24, 2);
    let mock = Mock::new(|_| {
        std::thread::sleep(Duration::from_millis(30));
        Play::Labels
    });
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                assert_eq!(symbols(&label(&sandbox, &mock, OPENAI).exits(0)), "LR".repeat(24))
            });
        }
    });
    assert_eq!(mock.calls().len(), 24);
}

#[test]
fn a_store_that_takes_no_more_stops_the_spending() {
    let (sandbox, mock) = (study(6, 1), Mock::sound());
    let store = version_1(&sandbox);
    let full =
        "CREATE TRIGGER full BEFORE INSERT ON replies WHEN (SELECT count(*) FROM replies) > 1
                BEGIN SELECT raise(FAIL, 'database or disk is full'); END";
    store.execute_batch(full).unwrap();
    let options = "compatible/local --store old.sqlite --concurrency 1";
    assert_eq!(symbols(&label(&sandbox, &mock, options).exits(1).says("disk is full")), "LLL---");
    store.execute_batch("DROP TRIGGER full").unwrap();
    label(&sandbox, &mock, options).exits(0);
    assert_eq!(mock.calls().len(), 6 + 1);
}

#[test]
fn a_file_that_is_not_our_store_is_left_alone() {
    let (sandbox, mock) = (study(1, 1), Mock::sound());
    let refused = |file: &str, why: &str| {
        let before = std::fs::read(sandbox.path(file)).unwrap();
        label(&sandbox, &mock, &format!("{COMPATIBLE} --store {file}"))
            .exits(2)
            .says(file)
            .says(why);
        assert_eq!(std::fs::read(sandbox.path(file)).unwrap(), before);
    };
    version_1(&sandbox).execute_batch("PRAGMA user_version = 99").unwrap();
    refused("old.sqlite", "needs a newer trajlab");
    Connection::open(sandbox.path("other.db"))
        .unwrap()
        .execute_batch("CREATE TABLE t (x)")
        .unwrap();
    refused("other.db", "another program's database");
    sandbox.write("labels.csv", "run,label\n".repeat(50));
    refused("labels.csv", "not a database");
    assert!(mock.calls().is_empty());
}
