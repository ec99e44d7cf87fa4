//! What each harness's tools are for, and what an unknown tool's name suggests.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::effect::words::{among, index, of_name};
use crate::run::Arguments;

/// What a tool does. These names are also those of a `--tools` file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tool {
    Shell,
    Keystrokes,
    Stdin,
    Python,
    /// One tool whose `command` says whether to view, create or edit.
    Editor,
    Read,
    List,
    Search,
    Write,
    Edit,
    Patch,
    Undo,
    Delete,
    Run,
    Test,
    Lint,
    Install,
    WebRead,
    WebSearch,
    Plan,
    Recall,
    Delegate,
    Wait,
    Submit,
    Other,
}

/// Names are in lower case and without `_`, so `read_file` and `ReadFile` are one.
const TOOLS: &[(Tool, &str)] = &[
    (
        Tool::Shell,
        "bash sh shell terminal executebash runbash runcommand runshellcommand runterminalcmd \
         runinterminal executecommand execcommand exec localshell shellcommand container.exec \
         commandexecution run cmdrun",
    ),
    (Tool::Keystrokes, "bashcommand keystrokes sendkeys executecommands"),
    (Tool::Stdin, "writestdin bashsession"),
    (Tool::Python, "python executeipythoncell runipython ipython runpython codeinterpreter"),
    (
        Tool::Editor,
        "strreplaceeditor strreplacebasededittool fileeditor texteditor editor editactionarguments",
    ),
    (
        Tool::Read,
        "read readfile readmanyfiles view viewfile viewcode viewimage open openfile goto scrollup \
         scrolldown notebookread filemap requestmorecontext identifycode readrange \
         imageread",
    ),
    (Tool::List, "ls list listfiles listdir listdirectory glob globfiles findfile filesearch"),
    (
        Tool::Search,
        "grep greptext grepfiles grepsearch search searchdir searchfile searchfiles searchcode \
         searchfilecontent codebasesearch semanticsearch findclass findfunction findcodesnippet \
         codesearch ckg lsp codebaseinvestigator",
    ),
    (Tool::Write, "write writefile writetofile create createfile savefile"),
    (
        Tool::Edit,
        "edit editfile multiedit replace replaceinfile searchreplace strreplace stringreplace \
         insert insertline appendstring notebookedit jsonedittool editcode requestcodechange",
    ),
    (Tool::Patch, "applypatch patch applydiff filechange"),
    (Tool::Undo, "undoedit"),
    (Tool::Delete, "deletefile"),
    (Tool::Test, "runtests"),
    (Tool::WebRead, "webfetch fetch webread browser browse browseinteractive readurl"),
    (Tool::WebSearch, "websearch googlewebsearch websearchcall"),
    (
        Tool::Plan,
        "updateplan todowrite todoread todolist writetodos tasktracker think sequentialthinking \
         exitplanmode enterplanmode taskcreate taskupdate tasklist taskget savememory memory",
    ),
    (Tool::Recall, "recallevent recall"),
    (Tool::Delegate, "task agent delegate spawnagent"),
    (Tool::Wait, "bashoutput taskoutput killshell killbash taskstop wait"),
    (
        Tool::Submit,
        "submit finish finished taskdone taskcomplete marktaskcomplete attemptcompletion finalanswer reject",
    ),
    (
        Tool::Other,
        "askuserquestion question skill toolsearch slashcommand setcursors \
         listmcpresources listmcpresourcetemplates activateskill",
    ),
];

/// The words that give away an unknown tool. The first word of its name that is here decides.
const HINTS: &[(Tool, &str)] = &[
    (Tool::Plan, "plan todo todos think thinking hypothesis note notes reflect"),
    (Tool::Submit, "submit finish done complete"),
    (Tool::WebRead, "web browser browse url http"),
    (Tool::Edit, "edit replace modify update insert append patch fix"),
    (Tool::Write, "write create save"),
    (Tool::Delete, "delete remove"),
    (Tool::Search, "search grep find locate lookup query"),
    (Tool::List, "list ls glob tree"),
    (Tool::Read, "read view open show get cat extract inspect analyze docs help"),
    (Tool::Test, "test tests pytest"),
    (Tool::Lint, "lint diagnostics"),
    (Tool::Install, "install build download"),
];

pub fn known(name: &str) -> Option<Tool> {
    static INDEX: LazyLock<FxHashMap<&str, Tool>> = LazyLock::new(|| index(TOOLS));
    INDEX.get(name).copied().or_else(|| {
        let name = without_namespace(name).trim_end_matches("Args");
        INDEX.get(&*name.replace(['_', '-'], "").to_lowercase()).copied()
    })
}

pub fn guess(name: &str, arguments: &Arguments) -> Option<Tool> {
    let has = |names: &str| arguments.0.iter().any(|(name, _)| among(name, names));
    let has_path = super::path(arguments).is_some();
    let words = of_name(without_namespace(name));
    let hinted = |word: &String| HINTS.iter().find(|(_, list)| among(word, list)).map(|row| row.0);
    Some(match words.iter().find_map(hinted) {
        _ if has("keystrokes") => Tool::Keystrokes,
        _ if has("command") && has_path => Tool::Editor,
        _ if has("command cmd") => Tool::Shell,
        _ if has("old_str old_string old_text") => Tool::Edit,
        Some(Tool::WebRead) if words.iter().any(|word| word == "search") => Tool::WebSearch,
        Some(Tool::Write) if !has_path => Tool::Edit,
        Some(tool) => tool,
        None if has("patch diff") => Tool::Patch,
        None if has_path && has("content contents file_text") => Tool::Write,
        None if has("code") => Tool::Python,
        None if words.iter().any(|word| among(word, "run exec execute")) => Tool::Run,
        None if has("url") => Tool::WebRead,
        None if has("pattern query") => Tool::Search,
        None if has_path => Tool::Read,
        None => return None,
    })
}

/// `read_file` for `mcp__files__read_file` or `functions.read_file`.
fn without_namespace(name: &str) -> &str {
    name.rsplit("__").next().unwrap_or(name).trim_start_matches("functions.")
}
