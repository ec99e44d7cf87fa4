//! The server of `trajlab view`. Its pages are tested in a browser, from `web/tests/`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::{Sandbox, csv_rows, shell_log};

/// Killed, with no chance to tidy up, when it is dropped.
struct Served {
    child: Child,
    host: String,
    token: String,
}

impl Served {
    fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        let mut command = sandbox.command(&[&["view"], args].concat());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let parts: Vec<&str> = url.split('/').collect();
        Self { child, host: parts[2].into(), token: parts[3].into() }
    }

    fn send(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        write!(stream, "{line} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}").unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.send(&format!("GET /{}/{path}", self.token), &format!("Host: {}\r\n", self.host), "")
    }

    fn json(&self, path: &str) -> Value {
        let (status, body) = self.get(&format!("api/{path}"));
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    fn answer(&self, origin: &str, unit: usize, category: u8) -> u16 {
        let body = json!({"unit": unit, "answer": {"category": category, "note": "=odd"}});
        let headers = format!("Host: {}\r\n{origin}", self.host);
        self.send(&format!("POST /{}/api/answers", self.token), &headers, &body.to_string()).0
    }

    fn origin(&self) -> String {
        format!("Origin: http://{}\r\n", self.host)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

const ANNOTATE: [&str; 5] = ["secret-setting", "--annotate", "ana.csv", "--annotator", "ana"];

/// Two runs, and a sheet with the two actions of the first. Gives the runs' ids.
fn with_sheet() -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::new();
    let key = format!("export OPENAI_API_KEY=sk-proj-{}", "a1B2".repeat(12));
    sandbox.write("secret-setting/a.json", shell_log(&["ls", &key]));
    sandbox.write("secret-setting/b.json", shell_log(&["python crunch.py"]));
    let ids = sandbox.run(&["runs", "secret-setting"]).column("run");
    sandbox.write("ana.csv", format!("run,action,label\n{0},1,\n{0},2,\n", ids[0]));
    (sandbox, ids)
}

#[test]
fn only_its_own_page_with_the_token_is_answered() {
    let (sandbox, _) = with_sheet();
    let served = Served::start(&sandbox, &ANNOTATE);
    assert!(served.host.starts_with("127.0.0.1:"));
    assert_eq!(served.get("").0, 200);
    let (own_host, study) =
        (format!("Host: {}\r\n", served.host), format!("GET /{}/api/study", served.token));
    for path in ["/", "/api/study", "//api/study", "/0123456789abcdef0123456789abcdef/api/study"] {
        assert_eq!(served.send(&format!("GET {path}"), &own_host, "").0, 403, "{path}");
    }
    assert_eq!(served.send(&study, "Host: rebound.example\r\n", "").0, 403);
    assert_eq!(
        served.send(&study, &format!("{own_host}Origin: http://other.example\r\n"), "").0,
        403
    );
    for origin in ["", "Origin: null\r\n", "Origin: http://127.0.0.1:1\r\n"] {
        assert_eq!(served.answer(origin, 0, 0), 403, "{origin}");
    }
    assert!(!sandbox.path("ana.labels.csv").exists());
}

#[test]
fn no_file_is_served_but_the_runs() {
    let (sandbox, _) = with_sheet();
    let served = Served::start(&sandbox, &["secret-setting"]);
    for path in
        ["ana.csv", "../ana.csv", "../package.json", "api/run?id=ana.csv", "secret-setting/a.json"]
    {
        assert!(matches!(served.get(path).0, 400 | 404), "{path}");
    }
}

#[test]
fn annotation_is_blind_and_masked() {
    let (sandbox, ids) = with_sheet();
    let served = Served::start(&sandbox, &ANNOTATE);
    let turns = served.json(&format!("turns?id={}&turn=1", ids[0]));
    assert_eq!(turns[0]["actions"][0]["label"], Value::Null);
    let seen = [served.json("study"), served.json(&format!("run?id={}", ids[0])), turns]
        .map(|value| value.to_string())
        .concat();
    assert!(
        ["secret-setting", "toy-1", "a1B2a1B2"].iter().all(|hidden| !seen.contains(hidden)),
        "{seen}"
    );
    assert_eq!(served.get(&format!("api/run?id={}", ids[1])).0, 400);
    assert_eq!(served.get("api/runs").0, 404);
}

#[test]
fn a_saved_label_outlasts_the_program() {
    let (sandbox, _) = with_sheet();
    let served = Served::start(&sandbox, &ANNOTATE);
    assert_eq!(
        [(1, 1), (2, 1), (0, 99)].map(|(unit, label)| served.answer(&served.origin(), unit, label)),
        [200, 400, 400]
    );
    sandbox
        .run(&[&["view"], &ANNOTATE[..]].concat())
        .exits(2)
        .says("another trajlab view is writing it");
    drop(served);
    let rows = csv_rows(&sandbox.read("ana.labels.csv"));
    assert_eq!(
        ["action", "annotator", "label", "note"].map(|name| rows[0][name].as_str()),
        ["2", "ana", "S", "'=odd"]
    );
    let answers = Served::start(&sandbox, &ANNOTATE).json("answers");
    assert_eq!(
        answers["answers"],
        json!([{"category": null, "note": ""}, {"category": 1, "note": "=odd"}])
    );
}

#[test]
fn a_file_that_saving_would_damage_is_refused() {
    let (sandbox, ids) = with_sheet();
    let view = |more: &[&str]| sandbox.run(&[&["view"], &ANNOTATE[..], more].concat()).exits(2);
    view(&["-o", "ana.csv"]).says("not a file that trajlab view wrote");
    sandbox
        .write("bo.csv", format!("run,turn,action,annotator,label,note\n{},1,1,bo,S,\n", ids[0]));
    view(&["-o", "bo.csv"]).says("bo.csv, line 2: it is not for this sheet and annotator");
    sandbox.write("ana.csv", format!("run,action\n{},7\n", ids[0]));
    view(&[]).says("ana.csv, line 2: its run has no such unit");
}

#[test]
fn runs_are_found_by_the_words_of_their_logs() {
    let (sandbox, ids) = with_sheet();
    let served = Served::start(&sandbox, &["secret-setting"]);
    let search = || Some(served.json("runs?text=Crunch.py")).filter(|list| list["unsearched"] == 0);
    let found = std::iter::repeat_with(search).take(10_000).flatten().next().unwrap();
    assert_eq!((&found["total"], &found["runs"][0]["id"]), (&json!(1), &json!(ids[1])));
    assert_eq!(served.json("runs?sort=-task")["runs"][0]["task"], "b");
    assert_eq!(served.json("runs?step=2&band=3")["total"], 1);
}
