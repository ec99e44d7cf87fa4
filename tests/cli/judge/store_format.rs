//! Version 1 of the store, which users keep. If a test here fails, their stored answers are no
//! longer found, and they will pay for them again.

use rusqlite::Connection;

use super::labelling::MOODS;
use super::mock::Mock;
use super::{OPENAI, label, study};
use crate::support::Sandbox;

/// Written out and not taken from the program, so that a change there shows here.
const VERSION_1: &str = "
    PRAGMA application_id = 0x74726a6c;
    PRAGMA user_version = 1;
    CREATE TABLE replies (
        id INTEGER PRIMARY KEY, key BLOB NOT NULL, judge TEXT NOT NULL, model TEXT,
        ending TEXT NOT NULL, text TEXT NOT NULL, input_tokens INTEGER, cached_tokens INTEGER,
        output_tokens INTEGER, cost REAL, received TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP);
    CREATE TABLE batches (
        id INTEGER PRIMARY KEY AUTOINCREMENT, judge TEXT NOT NULL, file TEXT, remote TEXT,
        requests INTEGER NOT NULL, worst_cost REAL NOT NULL, collected INTEGER NOT NULL DEFAULT 0);
    CREATE TABLE queued (
        key BLOB PRIMARY KEY, batch INTEGER NOT NULL, worst_cost REAL NOT NULL) WITHOUT ROWID;";

/// The key of the one request that `OPTIONS` make of a run of two turns.
const KEY: &str = "x'8E7DAF9877B701658A75FDC6EAE759C65B352220FCEA8BBBAE34A241A4EF45C8'";
const OPTIONS: &str = "compatible/local --store old.sqlite --taxonomy moods.toml";

/// An empty store, as `old.sqlite`.
pub fn version_1(sandbox: &Sandbox) -> Connection {
    let store = Connection::open(sandbox.path("old.sqlite")).unwrap();
    store.execute_batch(VERSION_1).unwrap();
    store
}

fn text(store: &Connection, query: &str) -> String {
    store.query_row(query, [], |row| row.get(0)).unwrap()
}

#[test]
fn a_new_store_is_of_version_1() {
    let layout = "
        SELECT application_id || ' ' || user_version || group_concat(
            json_array(t.name, c.name, c.type, c.\"notnull\", c.dflt_value, c.pk), char(10)
            ORDER BY t.name, c.cid)
        FROM sqlite_schema t, pragma_table_info(t.name) c, pragma_application_id, pragma_user_version";
    let sandbox = study(1, 1);
    label(&sandbox, &Mock::sound(), OPENAI).exits(0);
    let new = Connection::open(sandbox.path(".home/.local/share/trajlab/judge.sqlite")).unwrap();
    assert_eq!(text(&new, layout), text(&version_1(&sandbox), layout));
}

#[test]
fn an_answer_is_still_found_behind_replies_of_no_use() {
    let (sandbox, mock) = (study(1, 2), Mock::sound());
    let store = version_1(sandbox.write("moods.toml", MOODS));
    for ending in ["cut_off", "refused", "too_long", "prompt_cut", "finished"] {
        let mood = if ending == "finished" { "shy" } else { "bold" };
        let insert = format!(
            r#"INSERT INTO replies (key, judge, ending, text) VALUES ({KEY}, 'compatible/local',
            '{ending}', '{{"labels": [{{"turn": 1, "label": "{mood}"}}, {{"turn": 2, "label": "shy"}}]}}')"#
        );
        store.execute_batch(&insert).unwrap();
    }
    assert_eq!(label(&sandbox, &mock, OPTIONS).exits(0).column("label"), ["shy", "shy"]);
    assert!(mock.calls().is_empty());
}

#[test]
fn a_request_that_waits_in_a_batch_is_still_known() {
    let (sandbox, mock) = (study(1, 2), Mock::sound());
    let insert = format!(
        "INSERT INTO batches VALUES (1, 'compatible/local', NULL, 'batch_1', 1, 0.5, 0);
         INSERT INTO queued VALUES ({KEY}, 1, 0.5)"
    );
    version_1(sandbox.write("moods.toml", MOODS)).execute_batch(&insert).unwrap();
    label(&sandbox, &mock, OPTIONS).exits(2).says("waits in a batch");
    label(&sandbox, &mock, &format!("{OPTIONS} --forget-batches")).exits(0);
    assert_eq!(mock.calls().len(), 1);
}

#[test]
fn each_setting_still_enters_the_key_in_the_same_way() {
    let sandbox = study(1, 2);
    let store = version_1(sandbox.write("moods.toml", MOODS));
    let settings = r#"--effort low --temperature 0.6 --votes 2 --extra-body {"chat_template_kwargs":{"b":1,"a":2}}"#;
    label(&sandbox, &Mock::sound(), &format!("{OPTIONS} {settings}")).exits(0);
    let keys =
        text(&store, "SELECT group_concat(substr(hex(key), 1, 16) ORDER BY id) FROM replies");
    assert_eq!(keys, "4CCB0974DE58D141,984F4F27EF91265D");
}
