//! Raw terminal input.

use serde_json::json;

use super::{assert_texts, rows, symbols};
use crate::support::atif;

#[track_caller]
fn assert_keys(cases: &[&str]) {
    assert_texts("terminal", "bash_command", "keystrokes", cases);
}

#[test]
fn commands_keys_and_waits() {
    assert_keys(&[
        "E cd /app\nls src\nmake\n",
        "G ",
        "G C-c",
        "I less notes.txt\n",
        "I /usage\n",
        "G q",
        "T pytest ",
        "T -q",
        "T Enter",
        "S ls src",
        "I cat notes.txt\n",
    ]);
}

#[test]
fn a_heredoc_may_be_spread_over_calls() {
    assert_keys(&["C cat > a.sh <<'E'\n", "C pytest\n", "C E\n", "X sh a.sh\n", "V cat a.sh\n"]);
    assert_keys(&["C cat > a.txt <<E\nnever closed\n", "G C-c", "S ls\n"]);
}

#[test]
fn text_for_a_repl_or_editor_is_labelled_by_what_it_does_there() {
    assert_keys(&[
        "X python3\n",
        "X ls = sorted(primes(100))\n",
        "I print(open('given.txt').read())\n",
        "G exit()\n",
        "I sqlite3 shop.db\n",
        "I .schema\n",
        "X delete from orders;\n",
        "G C-d",
        "I cat a.conf\n",
        "M vim a.conf\n",
        "M ifind = make test\u{1b}",
        "M :wq\n",
        "C nano new.txt\n",
        "C make install\n",
        "G C-x",
        "S ls\n",
    ]);
}

#[test]
fn a_shell_prompt_shows_that_a_repl_did_not_start() {
    let keys = |text| ("bash_command", json!({"keystrokes": text}));
    let mut log = atif(&[keys("python\n"), keys("apt install python3\n")]);
    log["steps"][1]["observation"]["results"][0]["content"] =
        "bash: python: command not found\nroot@box:/app# \n\n".into();
    assert_eq!(rows(log, &["--taxonomy", "terminal"])[1]["label"], "E");
}

#[test]
fn an_echo_at_the_prompt_shows_that_the_shell_took_the_keys() {
    let keys = |text| ("bash_command", json!({"keystrokes": text}));
    for (opening, expected) in [("python\n", "XE"), ("echo 'open\n", "GE")] {
        let mut log = atif(&[keys(opening), keys("make\n")]);
        log["steps"][2]["observation"]["results"][0]["content"] = "root@box:/app# make\ncc".into();
        assert_eq!(symbols(log, "terminal"), expected);
    }
}

#[test]
fn a_debugger_inspects_until_it_runs_the_program() {
    assert_keys(&["X gdb ./a\n", "I info functions\n", "I x/20s 0x40\n", "X p n\nrun\n", "G q\n"]);
}

#[test]
fn an_editors_screen_shows_whether_the_file_was_there() {
    let keys = |text| ("bash_command", json!({"keystrokes": text}));
    for (screen, expected) in [("~\n\"a.conf\" 3L, 40B", "MM"), ("~\n\"a.conf\" [New]", "CC")] {
        let mut log = atif(&[keys("vim a.conf\n"), keys("iport = 80\u{1b}")]);
        log["steps"][1]["observation"]["results"][0]["content"] = screen.into();
        assert_eq!(symbols(log, "terminal"), expected);
    }
}
