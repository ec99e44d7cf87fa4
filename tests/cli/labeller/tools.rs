//! Tools other than the shell.

use serde_json::json;

use super::{assert_calls, assert_commands, rows};
use crate::support::{Sandbox, atif};

#[test]
fn the_harnesses_tools_are_known() {
    let add = "*** Begin Patch\n*** Add File: b.py\n+1\n*** End Patch";
    assert_calls(
        "terminal",
        &[
            ("S", ("list_files", json!({"path": "."}))),
            ("S", ("glob_files", json!({"pattern": "*.py"}))),
            ("S", ("grep_text", json!({"pattern": "x"}))),
            ("I", ("read_file", json!({"path": "given.py"}))),
            ("I", ("web_fetch", json!({"url": "https://example.org"}))),
            ("S", ("WebSearch", json!({"query": "x"}))),
            ("G", ("update_plan", json!({"plan": []}))),
            ("G", ("recall_event", json!({"id": 3}))),
            ("C", ("write_file", json!({"path": "a.py", "content": "1"}))),
            ("M", ("edit_file", json!({"path": "a.py", "old_text": "1", "new_text": "2"}))),
            ("V", ("Read", json!({"file_path": "a.py"}))),
            ("M", ("MultiEdit", json!({"file_path": "given.py", "edits": []}))),
            ("M", ("edit", json!({"filePath": "a.py", "oldString": "2", "newString": "3"}))),
            ("C", ("str_replace_editor", json!({"command": "create", "path": "c.py"}))),
            ("C", ("apply_patch", json!({"input": add}))),
            ("C", ("shell", json!({"command": ["apply_patch", add]}))),
            ("T", ("shell", json!({"command": ["bash", "-lc", "echo 'go' && pytest"]}))),
            ("X", ("exec_command", json!({"cmd": "python a.py", "workdir": "/app"}))),
            ("G", ("write_stdin", json!({"chars": ""}))),
            ("G", ("execute_bash", json!({"command": "C-c", "is_input": "true"}))),
            ("T", ("execute_commands", json!({"commands": [{"keystrokes": "pytest\n"}]}))),
            ("C", ("execute_ipython_cell", json!({"code": "%%writefile d.py\n1"}))),
            ("I", ("web_search_call", json!({"action": {"url": "https://example.org"}}))),
            ("G", ("finish", json!({}))),
        ],
    );
}

#[test]
fn swe_agents_commands_work_on_the_open_file() {
    assert_commands(
        "swe",
        &[
            "R create try.py",
            "R edit 1:1\nprint('it > works')\nend_of_edit",
            "L search_dir total",
            "L open shop/cart.py 40",
            "L scroll_down",
            "F edit 41:42\n    return (a\nend_of_edit",
            "F str_replace_editor str_replace shop/tax.py --old_str 'a' --new_str 'b'",
            "V str_replace_editor create /tmp/check.py --file_text 'import shop'",
            "O submit",
        ],
    );
}

#[test]
fn an_unknown_tool_is_guessed_with_low_confidence() {
    let log = atif(&[
        ("mcp__fs__peek", json!({"path": "a.txt"})),
        ("lookupSymbol", json!({"name": "x"})),
        ("sandbox", json!({"cmd": "pytest"})),
        ("zap", json!({})),
    ]);
    let rows = rows(log, &["--taxonomy", "terminal"]);
    assert_eq!(rows.iter().map(|row| &*row["label"]).collect::<String>(), "ISTG");
    assert!(rows.iter().all(|row| row["confidence"].parse::<f64>().unwrap() <= 0.5));
}

#[test]
fn a_tools_file_says_what_a_tool_does() {
    let sandbox = Sandbox::new();
    let log = atif(&[("zap", json!({"line": "pytest"})), ("put", json!({"to": "a.txt"}))]);
    let tools = "zap = { does = 'shell', text = 'line' }\nput = { does = 'write', path = 'to' }";
    sandbox.write("run.json", log).write("tools.toml", tools);
    let label = ["label", "run.json", "--taxonomy", "terminal", "--tools", "tools.toml"];
    let reasons = sandbox.run(&label).exits(0).column("reason");
    assert_eq!(reasons, ["runs tests: pytest", "writes a.txt"]);

    sandbox.write("tools.toml", "\nzap = { does = 'shel' }");
    sandbox.run(&label).exits(2).says("tools.toml").says("line 2").says("`shell`");
}
