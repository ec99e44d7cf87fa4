//! What a Python snippet as a whole was for.

use std::sync::Arc;

use super::vocabulary;
use crate::effect::session::{Event, Session};
use crate::effect::workspace::{Birth, paths};
use crate::effect::{Deed, Owner};

/// Up to this much work, a snippet is taken for what its reads and writes say.
const LIGHT_WORK: u32 = 2;
/// From this much work on, a snippet surely computes.
const HEAVY_WORK: u32 = 8;

/// What a script's text shows of its purpose.
#[derive(Debug, Clone, Default)]
pub struct Traits {
    /// Calls that do more than pick or show a value.
    pub calls: u32,
    /// Calls that do not.
    pub shows: u32,
    pub pattern_matches: u32,
    pub attributes: u32,
    pub definitions: u32,
    pub loops: u32,
    pub branches: u32,
    pub arithmetic: u32,
    /// The first imported module that is more than plumbing.
    pub library: Option<Arc<str>>,
    pub introspects: bool,
    pub probes: bool,
    /// Whether it asks where a module lies.
    pub locates: bool,
    /// Whether it runs text as code.
    pub evaluates: bool,
    pub asserts: bool,
    /// Whether it parses a file as Python.
    pub parses: bool,
    /// Whether it has syntax errors.
    pub broken: bool,
    /// Whether it was too long or too deep to read.
    pub unread: bool,
}

impl Traits {
    fn work(&self) -> u32 {
        let control = (2 * self.loops + self.branches) / 4;
        self.calls + self.pattern_matches + 2 * self.definitions + self.arithmetic / 2 + control
    }
}

enum Purpose {
    /// The snippet is no more than its steps, with this certainty.
    Steps(f32),
    /// Its reads go through a library.
    Loading,
    Whole(Deed, f32),
}

/// `is_filter` says that another command's output is piped into the snippet.
fn purpose(traits: &Traits, events: &[Event], is_filter: bool) -> Purpose {
    use Deed::*;
    use Purpose::{Steps, Whole};
    let did = |deeds: &[Deed]| events.iter().any(|e| deeds.contains(&e.deed) && !e.indirect);
    let is_own = |e: &Event| matches!(e.owner, Owner::Output | Owner::Appeared | Owner::Authored);
    let (reads, writes) = (did(&[Read, List]), did(&[Fill, Create]));
    let checks = events.iter().any(|event| event.deed == Read && is_own(event)) && !writes;
    let (work, library) = (traits.work(), traits.library.as_deref());
    let (idle, light) = (work == 0, work <= LIGHT_WORK);
    // Looking things up can take many calls, but it takes no arithmetic.
    let computes = traits.arithmetic > 2 || traits.definitions > 1;
    let by_work = |unsure| {
        if work < HEAVY_WORK {
            unsure
        } else if computes {
            1.0
        } else {
            0.86
        }
    };
    match () {
        () if traits.unread => Whole(Run, 0.85),
        () if did(&[Modify, Test, Submit]) => Steps(0.95),
        () if traits.evaluates || (did(&[Create]) && did(&[Run])) => Whole(Run, 0.85),
        () if did(&[Browse, WebSearch]) && traits.pattern_matches > 0 => Whole(Run, 0.5),
        () if did(&[Browse]) && writes && work < HEAVY_WORK => Whole(Install, 0.55),
        () if idle && traits.parses && traits.loops == 0 && !writes => Whole(Lint, 0.9),
        () if idle && checks && library.is_none() && !traits.asserts => Steps(0.95),
        () if checks && traits.definitions < 2 => Whole(Check, if light { 0.85 } else { 0.65 }),
        () if light && traits.introspects => Whole(Introspect, if idle { 0.8 } else { 0.65 }),
        () if light && reads && library.is_some() && !writes => Purpose::Loading,
        () if light && did(&[Fill]) => Whole(Run, 0.75),
        () if light && events.iter().any(|e| !matches!(e.deed, Delete | MakeFolder)) => {
            Steps(if idle { 0.95 } else { 0.68 })
        }
        () if idle && library.is_none() && did(&[Delete]) => Steps(0.8),
        () if idle && traits.probes => Whole(Probe, 0.95),
        () if idle && traits.locates => Whole(Probe, 0.7),
        () if light && is_filter => Whole(Chore, 0.6),
        () if idle && traits.attributes == 0 && traits.shows < 3 && library.is_some() => {
            let asks = traits.shows == 0 && library.is_some_and(vocabulary::is_tooling);
            Whole(if asks { Probe } else { Import }, if traits.shows == 0 { 0.85 } else { 0.65 })
        }
        () if idle && traits.attributes > 0 && library.is_some() => Whole(Load, 0.65),
        () if reads && library.is_none() && !writes && !traits.asserts => {
            Whole(Analyse, by_work(0.68))
        }
        () if did(&[Browse, WebSearch]) || traits.introspects => Whole(Run, 0.62),
        () if light && library.is_some() => Whole(Run, 0.7),
        () => Whole(Run, by_work(0.8)),
    }
}

impl Session<'_> {
    /// Records what the snippet was for, given the events from `first` on that it caused.
    pub(super) fn judge_snippet(&mut self, traits: &Traits, first: usize, is_filter: bool) {
        match purpose(traits, &self.events[first..], is_filter) {
            Purpose::Steps(certainty) => self.doubt_since(first, certainty),
            Purpose::Loading => {
                for event in self.events[first..].iter_mut().filter(|e| e.deed == Deed::Read) {
                    (event.deed, event.certainty) = (Deed::Load, 0.8);
                }
            }
            Purpose::Whole(Deed::Import, certainty) => {
                let module = traits.library.as_deref().unwrap_or("");
                let event = match self.is_own_module(module) {
                    true => self.note(Deed::Check, &format!("an import of {module}")),
                    false => self.note(Deed::Import, module),
                };
                event.doubt(certainty);
            }
            Purpose::Whole(deed, certainty) => {
                self.enclose_since(first, None);
                let name = if deed == Deed::Load { "values in Python" } else { "a Python snippet" };
                self.note(deed, name).doubt(certainty);
            }
        }
    }

    /// Whether the agent wrote the module, or works in a checkout of it.
    fn is_own_module(&mut self, module: &str) -> bool {
        let (file, folder) = (self.find(&format!("{module}.py")), self.find(module));
        self.files[file].birth == Birth::Authored
            || self.files[folder].birth == Birth::Fetched
            || paths::name(&self.cwd) == module
    }
}
