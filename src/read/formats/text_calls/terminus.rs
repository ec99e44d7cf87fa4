//! Terminus, which types batches of keystrokes into one terminal and is shown its screen.

use super::tags::elements;
use super::{Reply, is_complaint, tried};
use crate::read::json::Document;
use crate::run::{Action, Arguments, Run, Turn};

/// How much of a command is looked for on the screen, where longer lines wrap.
const ECHO: usize = 24;

/// Picks the fields out one by one, since Terminus also takes JSON that is cut short or set in prose.
pub fn json(reply: &str) -> Option<Reply> {
    let values = |key: &'static str| {
        reply.match_indices(key).filter_map(move |(at, _)| {
            let value = reply[at + key.len()..].trim_start().strip_prefix(':')?;
            Document::at_start(value.as_bytes())
        })
    };
    let first = |keys: [&'static str; 2]| {
        keys.into_iter().find_map(|key| values(key).next()?.root().scalar())
    };
    let keystrokes: Vec<_> =
        values("\"keystrokes\"").map(|keys| Action::keystrokes(keys.root().text())).collect();
    let done = first(["\"task_complete\"", "\"is_task_complete\""]);
    let is_reply = !keystrokes.is_empty() || (reply.contains("\"commands\"") && done.is_some());
    is_reply.then(|| {
        let analysis = first(["\"analysis\"", "\"state_analysis\""]);
        assemble(
            analysis.as_deref(),
            first(["\"plan\"", "\"explanation\""]).as_deref(),
            keystrokes,
            done.as_deref(),
        )
    })
}

pub fn xml(reply: &str) -> Option<Reply> {
    let first = |tag| elements(reply, tag).next().map(|element| element.body.trim());
    let keystrokes: Vec<_> =
        elements(reply, "keystrokes").map(|keys| Action::keystrokes(keys.body)).collect();
    let done = first("task_complete");
    (!keystrokes.is_empty() || done.is_some())
        .then(|| assemble(first("analysis"), first("plan"), keystrokes, done))
}

/// The reply as Terminus logs it when it parses it itself.
fn assemble(
    analysis: Option<&str>,
    plan: Option<&str>,
    mut calls: Vec<Action>,
    done: Option<&str>,
) -> Reply {
    let parts = [
        analysis.map(|text| format!("Analysis: {text}")),
        plan.map(|text| format!("Plan: {text}")),
    ];
    if done
        .is_some_and(|done| ["true", "1", "yes"].iter().any(|yes| done.eq_ignore_ascii_case(yes)))
    {
        calls.push(Action::new("mark_task_complete", Arguments::default()));
    }
    Reply { thought: parts.into_iter().flatten().collect::<Vec<_>>().join("\n"), calls }
}

/// For a run of Terminus, finds its folder, each command's output and what rejected replies tried.
pub fn settle(run: &mut Run) {
    if run.actions().next().is_none_or(|(_, action)| action.arguments.get("keystrokes").is_none()) {
        return;
    }
    run.cwd = run.cwd.take().or_else(|| prompted_folder(&run.prompt));
    for turn in &mut run.turns {
        if turn.actions.is_empty() && is_complaint(&turn.feedback) {
            turn.rejected = tried(&turn.thought);
        }
        share_screen(turn);
    }
}

/// The folder in a last line such as `root@host:/app#`.
fn prompted_folder(screen: &str) -> Option<String> {
    let prompt = screen.trim_end().rsplit('\n').next()?.strip_suffix(['#', '$'])?;
    let folder = prompt.split_once('@')?.1.split_once(':')?.1;
    folder.starts_with('/').then(|| folder.into())
}

/// Cuts a batch's one screen where each command is echoed after a prompt. A command that cannot
/// be found there has an empty result, so that no text is counted twice.
fn share_screen(turn: &mut Turn) {
    let [first, others @ ..] = turn.actions.as_mut_slice() else { return };
    if others.is_empty() || others.iter().any(|action| action.result.is_some()) {
        return;
    }
    let Some(screen) = first.result.take() else { return };
    let (mut owner, mut start, mut searched) = (0, 0, 0);
    for index in 0..turn.actions.len() {
        turn.actions[index].result = Some(String::new());
        let Some(echo) = find_echo(&screen[searched..], &turn.actions[index]) else { continue };
        let line = screen[start..searched + echo].rfind('\n').map_or(start, |end| start + end + 1);
        searched += echo + 1;
        if index > 0 {
            turn.actions[owner].result = Some(screen[start..line].into());
            (owner, start) = (index, line);
        }
    }
    turn.actions[owner].result = Some(screen[start..].into());
}

/// Where the `#` or `$` of the prompt before the command is.
fn find_echo(screen: &str, action: &Action) -> Option<usize> {
    let line =
        action.arguments.text(&["keystrokes"])?.lines().next().filter(|line| !line.is_empty())?;
    let mut echoes = screen.match_indices(&line[..line.floor_char_boundary(ECHO)]);
    echoes
        .find(|(at, _)| ["# ", "$ "].iter().any(|end| screen[..*at].ends_with(end)))
        .map(|(at, _)| at - 2)
}
