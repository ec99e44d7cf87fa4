//! The purpose of each turn of a run that fixes an issue.

use rustc_hash::FxHashSet;

use super::Verdict;
use crate::effect::{Deed, Effect, FileRole, Nature, Owner, Trace, TurnEffects, paths};
use crate::run::Run;

const ORDER: [&str; 5] = ["F", "V", "R", "L", "O"];

const TRIAL_FOLDERS: &str = "repro reproduce reproduction test testapp testproject demo";

/// A symbol, how sure it is given the effect, and a remark for the reason.
type Ruling = (&'static str, f32, &'static str);

/// `literal` keeps the agent's own scripts R after a fix.
pub fn label<'a>(run: &Run, trace: &'a Trace, literal: bool) -> Vec<Verdict<'a>> {
    let mut progress = Progress { literal, ..Progress::default() };
    let mut verdicts: Vec<_> = trace.turns.iter().map(|turn| progress.turn(turn)).collect();
    // Whether a code block that the harness could not read was a call is open to argument.
    for (verdict, turn) in verdicts.iter_mut().zip(&run.turns) {
        if verdict.effect.is_none() && !turn.feedback.is_empty() && turn.thought.contains("```") {
            *verdict = Verdict::without_effect("O", 0.6, "leaves its call in the prose");
        }
    }
    for (index, turn) in trace.turns.iter().enumerate().skip(1) {
        let does = |index: usize, deed| {
            trace.turns.get(index).is_some_and(|t| effects(t).any(|e| e.deed == deed))
        };
        let only_lists = effects(turn)
            .all(|e| matches!(e.deed, Deed::List | Deed::Delete | Deed::Navigate | Deed::Chore));
        let after_tidying = does(index, Deed::Delete) || does(index - 1, Deed::Delete);
        if verdicts[index].symbol == "L"
            && only_lists
            && after_tidying
            && does(index + 1, Deed::Submit)
        {
            verdicts[index] = Verdict {
                symbol: "O",
                confidence: 0.55,
                remark: " after tidying up",
                ..verdicts[index]
            };
        }
    }
    verdicts
}

fn effects(turn: &TurnEffects) -> impl Iterator<Item = &Effect> + Clone {
    turn.actions.iter().flat_map(|action| &action.effects).chain(&turn.attempts)
}

/// Whether the folder holds interpreters, and no library's source.
fn is_environment(path: &str) -> bool {
    let is_conda = path.starts_with('/') && path.contains("conda") && !path.contains("/lib/");
    is_conda || path.starts_with("/usr/bin") || path.starts_with("/usr/local/bin")
}

fn describes_machine(path: &str) -> bool {
    path.starts_with("/proc/") || (path.starts_with("/etc/") && path.ends_with("-release"))
}

/// How far the run has come.
#[derive(Default)]
struct Progress<'a> {
    literal: bool,
    /// Once there has been a Fix, how sure the surest is.
    fixed: Option<f32>,
    /// Whether the agent has written in the repository's tests.
    wrote_test: bool,
    /// The folders' and files' names in the paths that the agent wrote before its first Fix.
    written: FxHashSet<&'a str>,
    /// The source files to which debug prints were added.
    instrumented: FxHashSet<&'a str>,
}

impl<'a> Progress<'a> {
    fn turn(&mut self, turn: &'a TurnEffects) -> Verdict<'a> {
        let count = |deed| effects(turn).filter(|effect| effect.deed == deed).count();
        let submits = count(Deed::Submit) > 0;
        // Shelving a fix and bringing it back, to test the code as it was, changes nothing.
        let shelves_briefly = count(Deed::Stash) > 1;
        let counts = |effect: &&Effect| match effect.deed {
            Deed::Stash => !shelves_briefly,
            Deed::Review | Deed::Read | Deed::List | Deed::Search | Deed::History => !submits,
            _ => true,
        };
        let writes = effects(turn).filter(|e| matches!(e.deed, Deed::Create | Deed::Modify));
        for effect in writes.filter(|_| self.fixed.is_none()) {
            self.wrote_test |= matches!(effect.role, Some((FileRole::Test, _)));
            self.written.extend(effect.subject.split('/').map(paths::stem));
        }
        let verdicts =
            effects(turn).filter(counts).map(|effect| Verdict::of(effect, self.rule(effect)));
        let Some(verdict) = Verdict::first(verdicts, &ORDER, "O") else {
            return Verdict::without_effect("O", 0.9, "makes no call");
        };
        if verdict.symbol == "F" {
            self.fixed = Some(self.fixed.unwrap_or(0.0).max(verdict.confidence));
        }
        let prints = effects(turn).filter(|effect| effect.nature == Nature::AddsPrints);
        self.instrumented.extend(prints.map(|effect| &*effect.subject));
        verdict
    }

    fn rule(&self, effect: &Effect) -> Ruling {
        let role = effect.role.map(|(role, _)| role);
        let is_own = matches!(effect.owner, Owner::Authored | Owner::Output);
        match effect.deed {
            Deed::Create
            | Deed::Modify
            | Deed::Prepare
            | Deed::Fill
            | Deed::Delete
            | Deed::Revert => self.change(effect),
            Deed::Stash if self.fixed.is_some() => ("F", 0.55, ""),
            Deed::Test | Deed::Lint | Deed::Build if is_own && role == Some(FileRole::Scratch) => {
                self.experiment(0.9)
            }
            Deed::Test if is_own => self.in_suite(0.9),
            Deed::Test if self.fixed.is_none() && effect.owner != Owner::Given => {
                self.in_suite(0.6)
            }
            // A runner that is given no test file is most likely being pointed at the new test.
            Deed::Test
                if self.fixed.is_none()
                    && self.wrote_test
                    && !paths::has_test_name(&effect.subject) =>
            {
                self.in_suite(0.65)
            }
            Deed::Select if self.leaves_out_new_tests(&effect.subject) => {
                ("V", 0.65, ", which it did not write")
            }
            Deed::Select => ("O", 1.0, ""),
            Deed::Test | Deed::Lint => ("V", if self.fixed.is_some() { 1.0 } else { 0.9 }, ""),
            // Building Python's extensions is set-up. For other languages it is the compile check.
            Deed::Build
                if self.fixed.is_some()
                    && !matches!(&*effect.subject, "setup.py" | "build" | "cmake") =>
            {
                ("V", 0.6, ", to check its fix")
            }
            Deed::Build => ("O", 0.75, ""),
            Deed::Run if role == Some(FileRole::Test) => self.in_suite(1.0),
            Deed::Run | Deed::Check | Deed::Import | Deed::Load | Deed::Ping => {
                self.experiment(1.0)
            }
            Deed::Review | Deed::Compare | Deed::Read if self.reviews(effect) => {
                ("V", if effect.deed == Deed::Review { 0.95 } else { 0.7 }, "")
            }
            Deed::List if effect.owner == Owner::Patch => ("O", 0.6, ""),
            Deed::List if is_environment(&effect.subject) => {
                ("O", 0.6, ", part of the environment")
            }
            Deed::Read if describes_machine(&effect.subject) => ("O", 0.8, ""),
            Deed::Review | Deed::Compare => ("L", 0.65, ""),
            Deed::Analyse | Deed::Introspect => ("L", 0.85, ""),
            Deed::Read | Deed::Search | Deed::List if effect.owner == Owner::Appeared => {
                ("L", 0.85, "")
            }
            Deed::Read | Deed::Search | Deed::List | Deed::History | Deed::ShowCommit => {
                ("L", 1.0, "")
            }
            Deed::Browse | Deed::WebSearch => ("L", 0.9, ""),
            Deed::MakeFolder if paths::is_named(&effect.subject, TRIAL_FOLDERS) => {
                self.experiment(0.55)
            }
            Deed::Manual | Deed::MakeFolder => ("O", 0.65, ""),
            Deed::Unknown => ("O", 0.3, ""),
            Deed::Navigate => ("O", 1.0, ""),
            Deed::Chore | Deed::Wait => ("O", 0.98, ""),
            Deed::Submit | Deed::Install | Deed::Plan => ("O", 0.97, ""),
            Deed::Probe | Deed::Stash | Deed::Serve | Deed::Delegate => ("O", 0.9, ""),
        }
    }

    /// Whether a runner is pointed away from the tests that the agent wrote to show the problem.
    fn leaves_out_new_tests(&self, place: &str) -> bool {
        let names = place.split(['/', '.', ':', '#', ',']);
        let mut names = names.filter(|name| !matches!(*name, "" | "test" | "tests")).peekable();
        let is_pending = self.fixed.is_none() && self.wrote_test;
        is_pending && names.peek().is_some() && !names.any(|name| self.written.contains(name))
    }

    fn reviews(&self, effect: &Effect) -> bool {
        self.fixed.is_some() && (effect.deed != Deed::Read || effect.owner == Owner::Patch)
    }

    /// The ruling on writing, deleting or restoring a file.
    fn change(&self, effect: &Effect) -> Ruling {
        let (role, sure) = effect.role.unwrap_or((FileRole::Scratch, 0.5));
        let writes = matches!(effect.deed, Deed::Create | Deed::Modify);
        let is_debugging = effect.nature == Nature::AddsPrints
            || (effect.nature == Nature::TakesBack && self.instrumented.contains(&*effect.subject));
        let is_prose = matches!(paths::extension(&effect.subject), "md" | "patch" | "diff");
        match role {
            FileRole::Source if self.fixed.is_some() => ("F", sure, ""),
            FileRole::Source if is_debugging => ("R", 0.7, ": debug prints, before any fix"),
            FileRole::Source if effect.deed == Deed::Revert => ("O", 0.5, ", before any fix"),
            FileRole::Source => ("F", sure, ""),
            FileRole::Test if writes => self.in_suite(1.0),
            FileRole::Test if effect.deed == Deed::Revert => ("O", 0.5, ", a test"),
            FileRole::Scratch if writes && is_prose => ("O", 0.6, ", a note"),
            FileRole::Scratch if writes => self.experiment(sure),
            FileRole::Test | FileRole::Scratch => ("O", 0.95, ""),
        }
    }

    /// Work on the agent's own scripts and snippets.
    fn experiment(&self, confidence: f32) -> Ruling {
        if self.literal { ("R", confidence, "") } else { self.in_suite(confidence) }
    }

    /// Work on the agent's tests, which is Reproduce until the first Fix and Verify after it.
    fn in_suite(&self, confidence: f32) -> Ruling {
        match self.fixed {
            Some(sure) => ("V", confidence * sure.sqrt(), ", after a fix"),
            None => ("R", confidence * 0.95, ", before any fix"),
        }
    }
}
