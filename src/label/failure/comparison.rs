//! The agent's change to one of the gold patch's files, beside the gold patch's own.

use super::calls::Call;
use super::changes::FileChange;
use super::hunk::{self, Hunk};
use super::listing::Listing;
use super::place::{Closeness, Outline};
use super::syntax::Syntax;
use super::{slip, views};
use crate::effect::patch::Kind;
use crate::effect::paths;

pub struct Comparison<'a> {
    pub path: &'a str,
    pub agent: &'a FileChange<'a>,
    pub hunks: Vec<Hunk<'a>>,
    /// Each place that the gold patch changes, and how close the agent's nearest change comes.
    pub targets: Vec<Target>,
    /// The first place that the agent changes, other than the imports.
    pub instead: Option<String>,
}

pub struct Target {
    pub name: String,
    pub is_import: bool,
    pub closeness: Closeness,
}

impl Target {
    pub fn is_hit(&self) -> bool {
        self.closeness >= Closeness::ProbablySame
    }
}

impl<'a> Comparison<'a> {
    pub fn new(gold: &'a FileChange, agent: &'a FileChange<'a>, calls: &[Call<'a>]) -> Self {
        let (path, hunks) = (gold.path, hunk::parse(&agent.body));
        if gold.kind != Kind::Update || agent.kind != Kind::Update {
            let closeness = Closeness::Same;
            let whole = Target { name: "all".into(), is_import: false, closeness };
            return Self { path, agent, hunks, targets: vec![whole], instead: None };
        }
        let gold_hunks = hunk::parse(&gold.body);
        let mut listing = Listing::default();
        let gold_starts: Vec<u32> = gold_hunks.iter().map(|hunk| listing.add_hunk(hunk)).collect();
        // A real diff is the best witness. Rebuilt hunks get their position from the views.
        for hunk in hunks.iter().filter(|hunk| !agent.is_rebuilt && hunk.start.is_some()) {
            listing.add_hunk(hunk);
        }
        listing.add_views(views::of_file(gold.old_path, calls));
        let starts: Vec<u32> = hunks.iter().map(|hunk| listing.add_hunk(hunk)).collect();

        let outline = Outline::new(&listing, Syntax::of(path));
        let places = outline.places(&hunks, &starts);
        let targets = outline.places(&gold_hunks, &gold_starts).into_iter().map(|target| {
            let nearest = places.iter().map(|place| outline.closeness(place, &target)).max();
            let closeness = nearest.unwrap_or(Closeness::Apart);
            Target { name: target.name(), is_import: target.is_import, closeness }
        });
        let instead = places.iter().min_by_key(|place| place.is_import).map(|place| place.name());
        Self { path, agent, targets: targets.collect(), instead, hunks }
    }

    /// Whether the file was changed in a way that the log does not show.
    pub fn is_opaque(&self) -> bool {
        self.hunks.is_empty() && self.agent.is_rebuilt && self.agent.kind == Kind::Update
    }

    /// What the change plainly breaks.
    pub fn slip(&self, calls: &[Call]) -> Option<String> {
        let Self { path, hunks, .. } = self;
        let name = paths::name(path);
        let is_exact = self.agent.unclear.is_empty();
        if let Some(error) = slip::shown_error(path, hunks, calls) {
            Some(format!("leaves the {error} that it saw in {name}"))
        } else if is_exact && path.ends_with(".py") && hunks.iter().any(slip::breaks_python) {
            Some(format!("leaves a syntax error in {name}"))
        } else {
            slip::wipe_the_file(hunks).then(|| format!("wipes out {name}"))
        }
    }
}
