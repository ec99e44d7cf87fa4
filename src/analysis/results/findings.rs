//! The comparisons in plain sentences. Only a difference with q < 0.05 is claimed.

use super::contrast::ALL_PAIRS;
use super::tables::Scale;
use super::{Comparison, Measure, Results, Summary, Tested};
use crate::table::{Cell, Style};
use crate::text::count;

/// About how many comparisons are told in full. Every family gets at least one.
const TOLD: usize = 3;

impl Results<'_> {
    /// A few short paragraphs. Where nothing is compared, they say how each configuration did.
    pub fn findings(&self) -> Vec<String> {
        let families = self.families();
        if families.is_empty() {
            let shown = self.shown();
            return shown.iter().filter(|_| shown.len() <= TOLD).filter_map(|s| alone(s)).collect();
        }
        let told = (TOLD / families.len()).max(1);
        let mut paragraphs = Vec::new();
        for mut family in families {
            let about = self.family_title(&family[0]);
            if let [only] = &family[..] {
                let benchmark = self.benchmark_title(&only.config.benchmark);
                let place =
                    if benchmark.is_empty() { benchmark } else { format!("On {benchmark}: ") };
                paragraphs.extend(story(only).map(|story| place + &story));
                continue;
            }
            paragraphs.extend(
                tally(&family)
                    .map(|tally| format!("{}: {tally}", sentence_case(&about, &family[0]))),
            );
            family.retain(|each| {
                significant(each.success()).is_some() || !behaviour(each).is_empty()
            });
            family.sort_by(|a, b| {
                weight(b).partial_cmp(&weight(a)).unwrap_or(std::cmp::Ordering::Equal)
            });
            paragraphs.extend(family.iter().filter_map(story).take(told));
        }
        paragraphs
    }
}

fn alone(summary: &Summary) -> Option<String> {
    let success = summary.success().map(|rate| {
        let [value, low, high] = [rate.value, rate.low, rate.high].map(|x| Scale::PERCENT.size(x));
        format!("resolves {value}% of {} (95% interval {low} to {high})", count(rate.tasks, "task"))
    });
    let length = summary.median_length().map(|length| {
        let (unit, logs) = (summary.taxonomy().unit.noun(), count(length.runs, "log"));
        let plural = if length.value == 1.0 { "" } else { "s" };
        format!("takes a median of {} {unit}{plural} ({logs})", length.value)
    });
    let cost = summary.mean_cost().map(|cost| {
        let dollars = Scale::of(Style::Dollars, [cost.value]).size(cost.value);
        format!("costs ${dollars} a run ({} with a cost)", cost.runs)
    });
    let clauses = listed([success, length, cost].into_iter().flatten().collect())?;
    Some(format!("{} {clauses}.", summary.name()))
}

/// Our own names for families start in lower case. A user's or a benchmark's stay as they are.
fn sentence_case(about: &str, each: &Comparison) -> String {
    let ours = [ALL_PAIRS, "against ", each.factor].iter().any(|start| about.starts_with(start));
    let mut letters = about.chars();
    match letters.next().filter(|_| ours) {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => about.to_owned(),
    }
}

fn significant(tested: Option<Tested>) -> Option<Tested> {
    tested.filter(Tested::is_significant)
}

/// The largest supported difference in success comes first, then that in length.
fn weight(each: &Comparison) -> (f64, f64) {
    let success = significant(each.success()).map(|tested| tested.paired.difference.value);
    let length = significant(each.length()).and_then(|tested| tested.paired.relative());
    (success.map_or(0.0, f64::abs), length.map_or(0.0, f64::abs))
}

fn tally(family: &[Comparison]) -> Option<String> {
    let tests: Vec<Tested> = family.iter().filter_map(Comparison::success).collect();
    let all = count(tests.len(), "comparison");
    let signs =
        tests.iter().filter(|t| t.is_significant()).map(|t| t.paired.difference.value > 0.0);
    let higher = signs.clone().filter(|&higher| higher).count();
    Some(match (higher, signs.count() - higher) {
        _ if tests.is_empty() => return None,
        (0, 0) => format!("the tests show a difference in success in none of {all}."),
        (higher, lower) if family[0].family == ALL_PAIRS => {
            format!("success differs in {} of {all}.", higher + lower)
        }
        (higher, 0) => format!("success is higher than the baseline's in {higher} of {all}."),
        (0, lower) => format!("success is lower than the baseline's in {lower} of {all}."),
        (higher, lower) => {
            format!(
                "success is higher than the baseline's in {higher} of {all}, and lower in {lower}."
            )
        }
    })
}

fn story(each: &Comparison) -> Option<String> {
    let (name, baseline) = (each.config.name(), each.baseline.name());
    let how = listed(behaviour(each));
    let Some(success) = each.success() else {
        return how
            .map(|how| format!("Against {baseline}, {name} {how}."))
            .or_else(|| revised(each));
    };
    let (paired, percent) = (success.paired, Scale::PERCENT);
    let [low, high] = [paired.difference.low, paired.difference.high].map(|x| percent.signed(x));
    let interval =
        paired.difference.low.is_finite().then(|| format!("95% interval {low} to {high} points; "));
    let figures = format!(
        "{}% against {}% of {}; {}q = {}",
        percent.size(paired.means.0),
        percent.size(paired.means.1),
        count(paired.pairs, "task"),
        interval.unwrap_or_default(),
        Cell::from(success.q).shown(Style::PValue),
    );
    Some(if success.is_significant() {
        let more = word(success, "more", "fewer");
        let how = how.map(|how| format!(" It {how}.")).unwrap_or_default();
        format!("{name} resolves {more} tasks than {baseline} ({figures}).{how}{}", broken(each))
    } else {
        let how = how.map(|how| format!(" But {name} {how}.")).unwrap_or_default();
        format!(
            "The test shows no difference in success between {name} and {baseline} ({figures}).{how}"
        )
    })
}

fn revised(each: &Comparison) -> Option<String> {
    let (name, baseline, tasks) =
        (each.config.name(), each.baseline.name(), each.verdicts().revised);
    let tasks = (tasks > 0).then(|| count(tasks, "task"))?;
    Some(format!("{name} and {baseline} are not compared: they ran other revisions of {tasks}."))
}

/// Infrastructure failures that are common enough to be the difference.
fn broken(each: &Comparison) -> String {
    let sentence = |side: &Summary| {
        let failures = side.attempts.iter().filter(|run| run.is_infrastructure_failure()).count();
        let runs = side.attempts.len();
        (failures * 20 > runs).then(|| {
            format!(
                " Infrastructure failures ended {failures} of {}'s {}.",
                side.name(),
                count(runs, "run")
            )
        })
    };
    [each.config, each.baseline].into_iter().filter_map(sentence).collect()
}

/// What it does differently, as clauses that follow its name.
fn behaviour(each: &Comparison) -> Vec<String> {
    let size = |tested: Tested, scale: Scale| scale.size(tested.paired.difference.value);
    let length = significant(each.length()).map(|length| {
        let (units, more) = (each.config.taxonomy().unit.noun(), word(length, "more", "fewer"));
        let phase = main_phase(each, length).unwrap_or_default();
        format!("takes {} {more} {units}s a run{phase}", size(length, Scale::TENTHS))
    });
    let cost = significant(each.difference(&Measure::Cost)).map(|cost| {
        let dollars = size(cost, Scale::of(Style::Dollars, [cost.paired.difference.value]));
        format!("costs ${dollars} {} a run", word(cost, "more", "less"))
    });
    let no_edit = significant(each.difference(&Measure::NoEdit)).map(|no_edit| {
        let [own, other] = <[f64; 2]>::from(no_edit.paired.means).map(|x| Scale::PERCENT.size(x));
        let more = word(no_edit, "more", "less");
        format!("ends without an edit {more} often ({own}% against {other}%)")
    });
    let f2pf = significant(each.f2pf()).filter(|_| significant(each.success()).is_none());
    let f2pf = f2pf.map(|Tested { paired, .. }| {
        let (more, fewer) = (count(paired.ahead, "task"), paired.behind);
        format!("passes more of the fail-to-pass tests on {more} (fewer on {fewer})")
    });
    [length, cost, no_edit, f2pf].into_iter().flatten().collect()
}

/// The phase that holds the largest part of a change in length, if its own test supports it.
fn main_phase(each: &Comparison, length: Tested) -> Option<String> {
    let share = |phase: &Tested| phase.paired.difference.value / length.paired.difference.value;
    let (name, phase) = each.phases().max_by(|a, b| share(&a.1).total_cmp(&share(&b.1)))?;
    let part = match share(&phase) {
        1.0.. => "driven by",
        share if share > 0.5 => "mostly in",
        _ => "the largest part in",
    };
    let units = Scale::TENTHS.signed(phase.paired.difference.value);
    (phase.is_significant() && phase.paired.pairs == length.paired.pairs)
        .then(|| format!(" ({part} {name}, {units})"))
}

fn word(tested: Tested, higher: &'static str, lower: &'static str) -> &'static str {
    if tested.paired.difference.value > 0.0 { higher } else { lower }
}

fn listed(mut clauses: Vec<String>) -> Option<String> {
    let last = clauses.pop()?;
    Some(if clauses.is_empty() { last } else { format!("{} and {last}", clauses.join(", ")) })
}
