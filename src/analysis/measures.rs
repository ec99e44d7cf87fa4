//! The measures of one run that need its text.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::repeatability::Signature;
use super::stalls::Stalls;
use crate::effect::{Change, Channel, Edit, FileRole, Trace};
use crate::label::{Scheme, domain};
use crate::run::{Action, ContextEvent, Run};

/// What is measured while a run's text is at hand. What follows from labels is not kept here,
/// since a judge or a label file may replace them later.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Measures {
    pub turns: u32,
    pub tool_calls: u32,
    /// The largest prompt.
    pub peak_tokens: Option<u64>,
    /// The mean prompt.
    pub tokens_per_call: Option<f64>,
    /// The context-management events that the log records.
    pub elisions: u32,
    pub summaries: u32,
    pub recalls: u32,
    pub shell_calls: u32,
    /// The calls that are not for planning, recalling or submitting.
    pub workspace_calls: u32,
    /// Calls of a tool that the harness did not offer. `None` where the log does not list them.
    pub out_of_interface: Option<u32>,
    pub ended_out_of_interface: Option<bool>,
    /// Edits to a source file that an earlier action had edited.
    pub re_patches: u32,
    /// The larger of the lines that one source edit removed and wrote.
    pub largest_edit: Option<u32>,
    pub stalls: Stalls,
    /// What it is compared by with other attempts at its task.
    pub signature: Signature,
}

impl Measures {
    /// Only its turns and calls.
    pub fn lengths(run: &Run) -> Self {
        let (turns, tool_calls) = (run.turns.len() as u32, run.actions().count() as u32);
        Self { turns, tool_calls, ..Self::default() }
    }

    /// All but its signature.
    pub fn of(run: &Run, trace: &Trace) -> Self {
        let effects = || trace.turns.iter().flat_map(|turn| &turn.actions);
        let calls = |channel| effects().filter(|effect| effect.channel == channel).count() as u32;
        let events = run.turns.iter().flat_map(|turn| &turn.context_events);
        let events = |kind| events.clone().filter(|&&event| event == kind).count() as u32;
        let offered = run.tools.as_ref().filter(|tools| !tools.is_empty());
        let strays = |actions: &[Action]| {
            offered.map(|tools| actions.iter().filter(|a| !tools.contains(&a.tool)).count() as u32)
        };
        // A terminal task has no repository, so whatever the agent writes is its source.
        let any_file = domain::of_run(run) == Scheme::Terminal;
        let edits = || {
            effects().map(|action| {
                action.edits.iter().filter(move |edit| any_file || edit.role == FileRole::Source)
            })
        };
        Self {
            peak_tokens: run.turns.iter().filter_map(|turn| turn.usage.input).max(),
            tokens_per_call: tokens_per_call(run),
            elisions: events(ContextEvent::Elision),
            summaries: events(ContextEvent::Summary).max(run.info.summaries.unwrap_or(0)),
            recalls: calls(Channel::Recall),
            shell_calls: calls(Channel::Shell),
            workspace_calls: calls(Channel::Shell) + calls(Channel::Tool),
            out_of_interface: offered.and(run.turns.iter().map(|t| strays(&t.actions)).sum()),
            ended_out_of_interface: run.turns.last().and_then(|t| Some(strays(&t.actions)? > 0)),
            re_patches: re_patches(edits()),
            largest_edit: edits().flatten().filter_map(|edit| lines_changed(&edit.change)).max(),
            stalls: Stalls::of(run, trace),
            ..Self::lengths(run)
        }
    }
}

/// Over the turns that have a count, else the run's total over its turns.
fn tokens_per_call(run: &Run) -> Option<f64> {
    let prompts = || run.turns.iter().filter_map(|turn| turn.usage.input);
    match prompts().count() {
        0 if run.turns.is_empty() => None,
        0 => Some(run.info.usage.input? as f64 / run.turns.len() as f64),
        calls => Some(prompts().map(|tokens| tokens as f64).sum::<f64>() / calls as f64),
    }
}

/// One action that changes a file in several places edits it once.
fn re_patches<'a>(actions: impl Iterator<Item = impl Iterator<Item = &'a Edit>>) -> u32 {
    let mut edited = FxHashSet::default();
    let mut again = 0;
    for edits in actions {
        let files: FxHashSet<&str> = edits.map(|edit| edit.path.as_str()).collect();
        again += files.into_iter().filter(|&file| !edited.insert(file)).count() as u32;
    }
    again
}

/// `None` where the call does not show the lines.
fn lines_changed(change: &Change) -> Option<u32> {
    let lines = |text: &str| text.lines().count() as u32;
    match change {
        Change::Whole(text) => text.as_deref().map(lines),
        Change::Append(text) => Some(lines(text)),
        Change::Replace { old, new } => Some(lines(old).max(lines(new))),
        Change::Lines { removed, new, .. } => Some(lines(new).max(*removed)),
        Change::Hunks(hunks) => {
            let marked = |sign: char, header: &str| {
                hunks.lines().filter(|l| l.starts_with(sign) && !l.starts_with(header)).count()
            };
            Some(marked('-', "--- ").max(marked('+', "+++ ")) as u32)
        }
        Change::Undo | Change::Restore | Change::Delete | Change::Unknown => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::effect::{ActionEffects, TurnEffects};
    use crate::run::{Arguments, Turn, Usage};

    fn run_of(actions: impl IntoIterator<Item = Action>) -> Run {
        let turn = |action| Turn { actions: vec![action], ..Turn::default() };
        Run { turns: actions.into_iter().map(turn).collect(), ..Run::default() }
    }

    fn measure(run: &Run) -> Measures {
        Measures::of(run, &Trace::default())
    }

    fn of_effects(actions: impl IntoIterator<Item = ActionEffects>) -> Measures {
        on_task("toy__app-1", actions)
    }

    fn on_task(task: &str, actions: impl IntoIterator<Item = ActionEffects>) -> Measures {
        let mut run = Run::default();
        run.info.task = task.into();
        let mut trace = Trace::default();
        trace.turns.push(TurnEffects::default());
        trace.turns[0].actions.extend(actions);
        Measures::of(&run, &trace)
    }

    fn editing(edits: &[(&str, FileRole, Change)]) -> ActionEffects {
        let mut effects = ActionEffects::default();
        for (path, role, change) in edits.iter().cloned() {
            effects.edits.push(Edit { path: path.into(), role, change });
        }
        effects
    }

    #[test]
    fn prompts_are_averaged_over_the_turns_that_have_a_count() {
        let mut run = run_of(["a", "b", "c"].map(Action::shell));
        assert_eq!((measure(&run).tokens_per_call, measure(&run).peak_tokens), (None, None));
        run.info.usage.input = Some(900);
        assert_eq!((measure(&run).tokens_per_call, measure(&run).peak_tokens), (Some(300.0), None));
        run.turns[0].usage = Usage { input: Some(400), ..Usage::default() };
        run.turns[2].usage = Usage { input: Some(100), ..Usage::default() };
        let measures = measure(&run);
        assert_eq!((measures.tokens_per_call, measures.peak_tokens), (Some(250.0), Some(400)));
        assert_eq!((measures.turns, measures.tool_calls), (3, 3));
    }

    #[test]
    fn context_events_are_counted_by_kind() {
        let mut run = run_of(["a", "b"].map(Action::shell));
        run.turns[0].context_events = vec![ContextEvent::Elision, ContextEvent::Summary];
        run.turns[1].context_events = vec![ContextEvent::Elision];
        assert_eq!((measure(&run).elisions, measure(&run).summaries), (2, 1));
        run.info.summaries = Some(3);
        assert_eq!(measure(&run).summaries, 3);
    }

    #[test]
    fn planning_recall_and_submitting_are_not_work_on_the_workspace() {
        use Channel::*;
        let channels = [Shell, Tool, Tool, Planning, Recall, Submit];
        let m = of_effects(channels.map(|channel| ActionEffects { channel, ..Default::default() }));
        assert_eq!((m.shell_calls, m.workspace_calls, m.recalls), (1, 3, 1));
    }

    #[test]
    fn out_of_interface_calls_need_the_list_of_tools() {
        let stray = || Action::new("read_file", Arguments::default());
        let mut run = run_of([stray(), Action::shell("ls"), stray()]);
        let strays =
            |run: &Run| (measure(run).out_of_interface, measure(run).ended_out_of_interface);
        assert_eq!(strays(&run), (None, None));
        run.tools = Some(vec!["bash".into()]);
        assert_eq!(strays(&run), (Some(2), Some(true)));
        run.turns.pop();
        assert_eq!(strays(&run), (Some(1), Some(false)));
    }

    #[test]
    fn a_re_patch_is_a_later_action_on_the_same_source_file() {
        let source = |path| (path, FileRole::Source, Change::Unknown);
        let scratch = || ("try.py", FileRole::Scratch, Change::Whole(Some("1\n2\n".into())));
        let measures = of_effects([
            editing(&[source("a.py"), source("a.py"), scratch()]),
            editing(&[source("b.py"), scratch()]),
            editing(&[source("a.py"), source("b.py"), source("b.py")]),
        ]);
        assert_eq!((measures.re_patches, measures.largest_edit), (2, None));
        let terminal = on_task("sort-the-logs", [editing(&[scratch()]), editing(&[scratch()])]);
        assert_eq!((terminal.re_patches, terminal.largest_edit), (1, Some(2)));
    }

    #[test]
    fn an_edit_is_as_large_as_its_longer_side() {
        let size = |change| of_effects([editing(&[("a", FileRole::Source, change)])]).largest_edit;
        assert_eq!(size(Change::Replace { old: "a\nb\nc".into(), new: "d\n".into() }), Some(3));
        assert_eq!(size(Change::Lines { first: 1, removed: 1, new: "a\nb".into() }), Some(2));
        assert_eq!(size(Change::Hunks("+++ b/a\n@@\n same\n-a\n+b\n+c\n".into())), Some(2));
        assert_eq!(size(Change::Whole(Some("a\n\nb\nc\n".into()))), Some(4));
    }
}
