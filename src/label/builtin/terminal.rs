//! The purpose of each action of a terminal task.

use super::Verdict;
use crate::effect::{ActionEffects, Deed, Effect, Owner, Trace};
use crate::run::{Action, Run};

/// C and M rank alike in the codebook. An action that does both is mostly about its new file.
const ORDER: [&str; 10] = ["C", "M", "T", "X", "E", "V", "I", "S", "G", "N"];

/// Looking at a changed file within this many actions is checking the change.
const JUST_CHANGED: usize = 2;

/// What surrounds an action.
#[derive(Clone, Copy)]
struct Setting {
    /// The agent has made or run something, so it may have work of its own to check.
    has_worked: bool,
    has_built: bool,
    /// The agent says that it is checking its work.
    says_checking: bool,
    /// The work is done: only looks follow, and then the agent declares the task complete.
    closing: bool,
}

pub fn label<'a>(run: &Run, trace: &'a Trace) -> Vec<Verdict<'a>> {
    let actions: Vec<_> = trace.turns.iter().flat_map(|turn| &turn.actions).collect();
    let works = |action: &&ActionEffects| action.effects.iter().any(is_work);
    let first_work = actions.iter().position(works).unwrap_or(actions.len());
    let builds = |action: &&ActionEffects| action.effects.iter().any(|e| e.deed == Deed::Build);
    let first_build = actions.iter().position(builds).unwrap_or(actions.len());
    let submits =
        actions.last().is_some_and(|last| last.effects.iter().any(|e| e.deed == Deed::Submit));
    let ends = submits || run.turns.last().is_some_and(|turn| turn.actions.is_empty());
    // A run that only downloads and reads has nothing of its own to check.
    let mut effects = actions.iter().flat_map(|action| &action.effects);
    let ends = ends && effects.any(|effect| is_work(effect) && effect.deed != Deed::Install);
    let last_work = actions.iter().rposition(works).filter(|_| ends).unwrap_or(actions.len());
    let verdicts =
        run.actions().zip(&actions).enumerate().map(|(index, ((turn, call), action))| {
            let says_checking = index > first_work && says_checking(&run.turns[turn].thought, call);
            let setting = Setting {
                has_worked: index >= first_work,
                has_built: index > first_build,
                says_checking,
                closing: index > last_work,
            };
            let verdicts = action.effects.iter().filter(|effect| !effect.indirect);
            let verdicts = verdicts.map(|effect| Verdict::of(effect, rule(effect, setting)));
            let nothing = Verdict::without_effect("G", 0.7, "does nothing");
            let mut verdict = Verdict::first(verdicts, &ORDER, "G").unwrap_or(nothing);
            let is_outweighed = |effect: &Effect| may_outweigh(effect, verdict.symbol);
            if action.effects.iter().any(is_outweighed) {
                verdict.confidence = verdict.confidence.min(0.65);
            }
            verdict
        });
    verdicts.collect()
}

/// A look may only show that housekeeping worked, end a wait, or feed something not understood.
fn may_outweigh(effect: &Effect, symbol: &str) -> bool {
    let explores = matches!(symbol, "I" | "S");
    match effect.deed {
        Deed::Wait => explores || symbol == "V",
        Deed::Fill | Deed::Delete | Deed::Unknown => explores,
        Deed::Chore => explores && effect.certainty < 0.7,
        _ => false,
    }
}

fn is_work(effect: &Effect) -> bool {
    use Deed::{Analyse, Build, Create, Install, Modify, Run, Serve};
    matches!(effect.deed, Create | Modify | Install | Build | Serve | Run | Analyse)
}

/// Whether the last sentence or two before a call, or its own opening comment, speak of checking.
fn says_checking(thought: &str, call: &Action) -> bool {
    const WORDS: [&str; 5] = ["erify", "erification", "onfirm", "ouble-check", "inal check"];
    const SPAN: usize = 160;
    let thought = thought.trim_end();
    let ending = &thought[thought.floor_char_boundary(thought.len().saturating_sub(SPAN))..];
    let comment = || call.arguments.text(&["command", "cmd"])?.strip_prefix('#')?.lines().next();
    let caption = call.arguments.text(&["description"]).or_else(comment).unwrap_or("");
    WORDS.iter().any(|word| ending.contains(word) || caption.contains(word))
}

/// A symbol, how sure it is given the effect, and a remark for the reason.
fn rule(effect: &Effect, setting: Setting) -> (&'static str, f32, &'static str) {
    let look = |symbol, confidence: f32| match effect.owner {
        Owner::Authored => ("V", 0.95, ", which it wrote"),
        Owner::Output | Owner::Patch => ("V", 0.85, ", its own output"),
        Owner::Appeared => ("V", if symbol == "S" { 0.6 } else { 0.7 }, ", which its work made"),
        Owner::Changed(age) if age <= JUST_CHANGED || setting.says_checking => {
            ("V", 0.7, ", which it changed")
        }
        _ if setting.closing => ("V", 0.65, ", as a last check"),
        _ if setting.says_checking => (symbol, 0.55, ""),
        Owner::Changed(_) => (symbol, 0.55, ""),
        // Once something has been built, it is hard to tell its files from the given ones.
        Owner::Given if setting.has_built => (symbol, confidence * 0.8, ""),
        Owner::Given => (symbol, confidence, ""),
    };
    let plain = |symbol, confidence| (symbol, confidence, "");
    match effect.deed {
        Deed::Create => plain("C", 1.0),
        Deed::Modify => plain("M", 1.0),
        Deed::Test if effect.owner == Owner::Authored => plain("T", 0.6),
        Deed::Test => plain("T", 1.0),
        Deed::Run | Deed::Analyse => plain("X", if setting.says_checking { 0.8 } else { 1.0 }),
        Deed::Install | Deed::Build | Deed::Serve => plain("E", 0.97),
        Deed::Check | Deed::Ping => plain("V", 1.0),
        Deed::Review | Deed::Compare if !setting.has_worked => plain("I", 0.65),
        Deed::Lint | Deed::Review => plain("V", 0.75),
        Deed::Compare => plain("V", if effect.owner == Owner::Given { 0.65 } else { 1.0 }),
        Deed::Read | Deed::Load => look("I", 1.0),
        // It may be asking after the program that it has built.
        Deed::Probe if setting.has_built => look("S", 0.85),
        Deed::Search | Deed::List | Deed::Probe | Deed::Import => look("S", 0.95),
        Deed::Introspect => plain("I", 0.85),
        Deed::Manual | Deed::Browse | Deed::ShowCommit => plain("I", 0.95),
        Deed::WebSearch => plain("S", 1.0),
        Deed::Navigate => plain("N", 1.0),
        Deed::Chore => plain("G", 0.96),
        Deed::Submit | Deed::Plan | Deed::Wait => plain("G", 0.95),
        Deed::Unknown => plain("G", 0.3),
        Deed::History
        | Deed::Select
        | Deed::Prepare
        | Deed::Fill
        | Deed::Delete
        | Deed::Revert
        | Deed::Stash
        | Deed::MakeFolder
        | Deed::Delegate => plain("G", 0.85),
    }
}
