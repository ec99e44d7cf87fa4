//! From what each file says of each rater to a panel with one label per rater and unit.

use std::path::Path;
use std::sync::Arc;

use super::LabelFile;
use super::choices::is_named;
use super::columns::listed;
use super::faults::Faults;
use super::file::Naming;
use super::vocabulary::{Standing, Tally, Vocabulary, fold};
use crate::analysis::agreement::{Panel, Rater, Rating, Seat};
use crate::label::{Taxonomy, UnitKind};
use crate::read::Ledger;
use crate::text::{clip, count};

/// More labels than this in one scheme are not categories.
const MAX_LABELS: usize = 1_000;

/// Raters with these names are judges, unless the user says which are.
const JUDGE_NAMES: [&str; 4] = ["judge", "llm", "builtin", "model"];

/// One rater's labels of one kind of unit, in one file.
pub struct Ballot<'a> {
    pub file: &'a LabelFile,
    pub rater: &'a str,
    /// In the order of units. Until they are read, their labels index the file's texts.
    pub ratings: Vec<Rating>,
}

/// How ballots become a panel.
pub struct Count<'a> {
    pub files: &'a [LabelFile],
    pub kind: UnitKind,
    pub taxonomy: Option<Arc<Taxonomy>>,
    /// Whether labels outside the taxonomy are faults, also where raters share them.
    pub is_strict: bool,
    pub judges: &'a [String],
}

impl Count<'_> {
    pub fn panel(&self, mut ballots: Vec<Ballot>, ledger: &mut Ledger) -> Option<Panel> {
        let mut vocabulary = self.vocabulary(&ballots);
        if vocabulary.labels.len() > MAX_LABELS {
            let message = format!("the files have over {MAX_LABELS} different labels");
            ledger.fail(ballots[0].file.sheet.origin(), message);
            return None;
        }
        ballots.retain_mut(|ballot| self.read_labels(ballot, &vocabulary, ledger));
        let raters = self.raters(ballots);
        let labels = std::mem::take(&mut vocabulary.labels);
        let raters = raters.into_iter().filter_map(|rater| self.settle(rater, &labels, ledger));
        let (raters, taxonomy): (Vec<_>, _) = (raters.collect(), vocabulary.taxonomy);
        let scheme = taxonomy.as_ref().map_or("custom", |taxonomy| &taxonomy.name).to_owned();
        (!raters.is_empty()).then_some(Panel { scheme, unit: self.kind, taxonomy, labels, raters })
    }

    fn vocabulary(&self, ballots: &[Ballot]) -> Vocabulary {
        let tallies: Vec<_> = ballots.iter().map(Ballot::tally).collect();
        let vocabulary = Vocabulary::of(self.kind, self.taxonomy.clone(), &tallies);
        let is_judge = |ballot: &&Ballot| self.seat(ballot.file, ballot.rater) == Seat::Judge;
        let (judges, people): (Vec<_>, Vec<_>) = ballots.iter().partition(is_judge);
        if judges.is_empty() || vocabulary.taxonomy.is_none() {
            return vocabulary;
        }
        // Against a judge the people are one side: a slip that two of them make is still a slip.
        let people = people.into_iter().flat_map(Ballot::tally).collect();
        let sides: Vec<_> = judges.into_iter().map(Ballot::tally).chain([people]).collect();
        Vocabulary::of(self.kind, vocabulary.taxonomy, &sides)
    }

    /// Turns a ballot's texts into the panel's labels, and says whether it can be used.
    ///
    /// An unknown label stays, as a class of its own: to leave it out would raise κ.
    fn read_labels(
        &self,
        ballot: &mut Ballot,
        vocabulary: &Vocabulary,
        ledger: &mut Ledger,
    ) -> bool {
        let (file, taxonomy) = (ballot.file, vocabulary.taxonomy.as_deref());
        let read: Vec<_> = file.texts.iter().map(|text| vocabulary.read(text)).collect();
        let mut unknown = Faults::default();
        let mut example = "";
        for rating in &mut ballot.ratings {
            let text = &file.texts[usize::from(rating.label)];
            let (label, standing) = read[usize::from(rating.label)];
            if standing == Standing::Alone || (self.is_strict && standing == Standing::Shared) {
                example = text;
                unknown.add(|| (self.place(rating), unknown_label(text, taxonomy)));
            }
            rating.label = label;
        }
        let others = listed(&file.sheet, file.passed_over.iter().copied());
        let advice = |column: usize| {
            format!("{}:{}", file.sheet.file(), file.sheet.name(file.passed_over[column]))
        };
        match taxonomy {
            None => unknown.tell(&mut ledger.warnings),
            Some(taxonomy) if 2 * unknown.len() > ballot.ratings.len() && unknown.len() > 2 => {
                let (from, name, example) = (file.taken_from(), &taxonomy.name, clip(example, 40));
                let cure = match file.passed_over.len() {
                    0 => "for labels of your own, give --taxonomy FILE".to_owned(),
                    _ => format!("{others} seems to hold such labels: name it as {}", advice(0)),
                };
                let why =
                    format!("most labels in {from}, such as `{example}`, are not {name} labels");
                ledger.fail(file.sheet.origin(), format!("{why}; {cure}"));
                return false;
            }
            Some(_) => unknown.tell(&mut ledger.failures),
        }
        if !file.passed_over.is_empty() {
            let message = format!("{others} also holds labels; to read it, give {}", advice(0));
            ledger.warn(file.sheet.origin(), message);
        }
        true
    }

    /// Joins the ballots of each rater. One name on the same units in two files is two raters,
    /// unless it is a person's among others: then it is a repeat.
    fn raters(&self, ballots: Vec<Ballot>) -> Vec<Rater> {
        let mut groups: Vec<(String, Vec<(&LabelFile, Rater)>)> = Vec::new();
        for Ballot { file, rater, ratings } in ballots {
            let seat = self.seat(file, rater);
            let (name, rater) = (fold(rater), Rater { name: rater.to_owned(), seat, ratings });
            match groups.iter_mut().find(|(other, _)| *other == name) {
                Some((_, group)) => group.push((file, rater)),
                None => groups.push((name, vec![(file, rater)])),
            }
        }
        let is_alone = groups.len() == 1;
        let mut raters: Vec<Rater> = Vec::new();
        for (_, group) in groups {
            let overlaps = group.iter().enumerate().any(|(index, (file, rater))| {
                let mut elsewhere = group[..index].iter().filter(|(f, _)| !std::ptr::eq(*f, *file));
                elsewhere.any(|(_, other)| rater.shared_with(other).next().is_some())
            });
            let is_person = group.iter().all(|(file, _)| file.naming == Naming::Person);
            if overlaps && (is_alone || !is_person) {
                for (file, mut rater) in group {
                    rater.name = match file.naming {
                        Naming::Place if file.labels.len() < 2 => file.sheet.origin(),
                        _ => format!("{} ({})", rater.name, file.sheet.origin()),
                    };
                    raters.push(rater);
                }
            } else {
                raters.extend(group.into_iter().map(|(_, rater)| rater).reduce(|mut all, more| {
                    all.ratings.extend(more.ratings);
                    all.ratings.sort_by_key(|rating| rating.unit);
                    all
                }));
            }
        }
        raters
    }

    fn seat(&self, file: &LabelFile, rater: &str) -> Seat {
        let is_called = |name: &str| name.eq_ignore_ascii_case(rater);
        let is_judge = match self.judges {
            _ if file.is_ruling => return Seat::Arbiter,
            _ if self.is_strict => false,
            [] => file.naming == Naming::Labeller || JUDGE_NAMES.into_iter().any(is_called),
            names => {
                names.iter().any(|name| is_called(name) || is_named(&file.path, Path::new(name)))
            }
        };
        if is_judge { Seat::Judge } else { Seat::Person }
    }

    /// Leaves one label for each unit. A repeat counts once, and a contradiction not at all.
    fn settle(&self, mut rater: Rater, labels: &[String], ledger: &mut Ledger) -> Option<Rater> {
        let (mut settled, mut conflicts) =
            (Vec::with_capacity(rater.ratings.len()), Faults::default());
        let (mut repeats, mut repeat) = (0, None);
        for same in rater.ratings.chunk_by(|a, b| a.unit == b.unit) {
            let first = &same[0];
            let Some(other) = same.iter().find(|other| other.label != first.label) else {
                settled.push(*first);
                repeats += same.len() - 1;
                repeat = repeat.or(same.get(1));
                continue;
            };
            conflicts.add(|| {
                let [here, there] = [other, first].map(|r| &labels[usize::from(r.label)]);
                let (name, place) = (&rater.name, self.place(first));
                let message = format!("{name} gave this unit two different labels");
                (self.place(other), format!("{message}: {here} here, and {there} at {place}"))
            });
        }
        // So many are not slips. What is left would be the units on which several runs agree.
        let is_ambiguous = conflicts.len() > 2 && conflicts.len() * 10 > settled.len();
        let (origin, lost) =
            (self.files[usize::from(rater.ratings[0].file)].sheet.origin(), conflicts.len());
        conflicts.tell(&mut ledger.failures);
        if is_ambiguous {
            let why = format!("the key is ambiguous: {} have two labels", count(lost, "unit"));
            let cure = "it needs a column that tells their runs or raters apart";
            ledger.fail(origin, format!("{why}, so {} is left out; {cure}", rater.name));
            return None;
        }
        if let Some(repeat) = repeat {
            let message =
                format!("{} repeats {}, counted once", rater.name, count(repeats, "label"));
            ledger.warn(self.place(repeat), message);
        }
        rater.ratings = settled;
        Some(rater)
    }

    fn place(&self, rating: &Rating) -> String {
        self.files[usize::from(rating.file)].sheet.row(rating.row as usize).place()
    }
}

impl<'a> Ballot<'a> {
    fn tally(&self) -> Tally<'a> {
        let mut tally: Tally = self.file.texts.iter().map(|text| (text.as_str(), 0)).collect();
        self.ratings.iter().for_each(|rating| tally[usize::from(rating.label)].1 += 1);
        tally.retain(|(_, times)| *times > 0);
        tally
    }
}

fn unknown_label(text: &str, taxonomy: Option<&Taxonomy>) -> String {
    let text = clip(text, 40);
    let Some(taxonomy) = taxonomy else {
        return format!("no other rater uses the label `{text}`");
    };
    let symbols: Vec<_> = taxonomy.categories.iter().map(|c| c.symbol.as_str()).collect();
    format!("unknown label `{text}`: those of {} are {}", taxonomy.name, symbols.join(", "))
}
