//! Tables of what runs did.

use super::numbers::key_of;
use super::outcomes::success_rate;
use super::pivot::Part;
use super::{Made, Metric, PerConfig, Unsupported};
use crate::analysis::profile::Bands;
use crate::analysis::results::{Results, Summary, design};
use crate::analysis::stalls::STUCK_AT;
use crate::study::{BENCHMARK, CONFIG, MODEL, is_budget};
use crate::table::Style;

const TENTHS: Style = Style::Decimals(1);

fn labelled<'m>(title: &'m str, metrics: Vec<Metric<'m>>, note: &str) -> PerConfig<'m> {
    PerConfig { labelled: true, ..plain(title, metrics, note) }
}

fn plain<'m>(title: &'m str, metrics: Vec<Metric<'m>>, note: &str) -> PerConfig<'m> {
    PerConfig { title, metrics, notes: vec![note.to_owned()], ..PerConfig::default() }
}

fn has_logs(summary: &Summary) -> bool {
    summary.runs().next().is_some()
}

pub fn phases(results: &Results) -> Made {
    let mut names: Vec<String> = Vec::new();
    for summary in results.shown() {
        for band in Bands::of(summary.taxonomy()).phases() {
            names.extend(Some(band.name.clone()).filter(|name| !names.contains(name)));
        }
    }
    let mut metrics =
        vec![Metric::stat("length", "Length", TENTHS, |s| s.mean(|run| run.length()))];
    for name in &names {
        let units = move |summary: &Summary| {
            let bands = Bands::of(summary.taxonomy());
            let band = bands.all().iter().position(|band| band.name == *name)?;
            summary.mean(|run| run.units_in(&bands, band))
        };
        metrics.push(Metric::stat(&key_of(name), name, TENTHS, units).unless_zero());
    }
    let note = "Means over runs, in the taxonomy's units: turns for swe, actions for terminal.";
    labelled("Length by phase", metrics, note).make(results).ok_or_else(Unsupported::no_logs)
}

const ENDINGS_NOTE: &str = "Shares of all runs. A stalled run made no edit, and did nothing but \
    look around and keep books.";

fn ending_shares() -> Vec<Metric<'static>> {
    vec![
        Metric::rate("no_edit", "No edit", |s| s.share(|run| run.no_edit())),
        Metric::rate("stalled_at_localization", "Stalled", |s| s.share(|run| run.progress.stalled)),
    ]
}

fn no_edits() -> Unsupported {
    let remedy =
        "Give logs, labelled in a taxonomy that keeps edits apart, as swe and terminal do.";
    Unsupported::new("no labels tell which runs made an edit", remedy)
}

pub fn endings(results: &Results) -> Made {
    let mut metrics = ending_shares();
    metrics.push(Metric::rate("edited_unresolved", "Edited but unresolved", |summary| {
        summary.share(|run| run.edited_unresolved())
    }));
    labelled("How far runs got", metrics, ENDINGS_NOTE).make(results).ok_or_else(no_edits)
}

pub fn endings_paired(results: &Results) -> Made {
    side_by_side(results, labelled("Runs that end without an edit", ending_shares(), ENDINGS_NOTE))
}

const EDITS_NOTE: &str = "Re-patches is the mean over runs, and largest edit the median, in lines, \
    over runs with an edit. Create share pools the actions that write code.";

fn edit_sizes() -> Vec<Metric<'static>> {
    vec![
        Metric::stat("re_patches", "Re-patches", TENTHS, |s| s.mean_count(|m| m.re_patches)),
        Metric::stat("largest_edit", "Largest edit", TENTHS, |summary| {
            summary.median(|run| Some(run.measures()?.largest_edit?.into()))
        }),
        Metric::rate("create_share", "Create share", |summary| summary.create_share()),
    ]
}

pub fn actions(results: &Results) -> Made {
    let mut metrics = vec![
        success_rate(),
        Metric::stat("median_turns", "Median turns", TENTHS, |summary| {
            summary.median(|run| Some(run.measures()?.turns.into()))
        }),
        Metric::stat("median_tool_calls", "Median calls", TENTHS, |summary| {
            summary.median(|run| Some(run.measures()?.tool_calls.into()))
        }),
        Metric::stat("mean_tool_calls", "Mean calls", TENTHS, |s| s.mean_count(|m| m.tool_calls)),
    ];
    metrics.extend(edit_sizes());
    let table = labelled("Length and size of actions", metrics, EDITS_NOTE);
    table.make_among(results, has_logs).ok_or_else(Unsupported::no_logs)
}

pub fn actions_paired(results: &Results) -> Made {
    side_by_side(results, labelled("Size of edits", edit_sizes(), EDITS_NOTE))
}

/// A table for each family whose factor has two levels, with the two side by side.
fn side_by_side(results: &Results, table: PerConfig) -> Made {
    let mut parts = Vec::new();
    for family in results.families() {
        let factor = family[0].factor;
        let mut configs: Vec<&Summary> =
            family.iter().flat_map(|c| [c.baseline, c.config]).collect();
        let mut seen = std::collections::BTreeSet::new();
        configs.retain(|summary| seen.insert(summary.name()));
        if factor != CONFIG && design::levels(&configs, results.study, factor).len() == 2 {
            parts.push(Part {
                about: results.family_title(&family[0]),
                configs,
                across: vec![factor],
            });
        }
    }
    if parts.is_empty() {
        let remedy =
            "Name one, such as planning, in --factors or a study file, and give its baseline.";
        return Err(Unsupported::new("no factor with two levels is compared", remedy));
    }
    PerConfig { side_by_side: true, ..table }.make_parts(results, parts).ok_or_else(no_edits)
}

pub fn tool_use(results: &Results) -> Made {
    let metrics = vec![
        Metric::rate("bash_share", "Bash share", |summary| summary.bash_share()),
        Metric::stat("out_of_interface", "Out-of-interface calls", Style::Decimals(2), |summary| {
            summary.mean(|run| Some(run.measures()?.out_of_interface?.into()))
        }),
        Metric::rate("ended_out_of_interface", "Ended on one", |summary| {
            summary.share(|run| run.measures()?.ended_out_of_interface)
        }),
        Metric::rate("stuck", "Stuck", |summary| summary.stuck()),
    ];
    let note = format!(
        "Bash share pools the calls that work on the workspace. A stuck run makes the same call \
         {STUCK_AT} times in a row."
    );
    plain("Use of tools", metrics, &note).make(results).ok_or_else(Unsupported::no_logs)
}

pub fn context(results: &Results) -> Made {
    let hundredths = Style::Decimals(2);
    let metrics = vec![
        Metric::stat("tokens_per_call", "Tokens per call", Style::Count, |summary| {
            summary.mean(|run| run.measures()?.tokens_per_call)
        }),
        Metric::stat("peak_tokens", "Peak tokens", Style::Count, |summary| summary.peak_tokens()),
        Metric::stat("peak_share", "Peak of budget", Style::Percent, |summary| {
            summary.peak_share()
        }),
        Metric::rate("overflow", "Overflow", |summary| summary.overflow()),
        Metric::stat("elisions", "Elisions", hundredths, |s| s.elisions()).unless_zero(),
        Metric::stat("summaries", "Summaries", hundredths, |s| s.summaries()).unless_zero(),
    ];
    plain("Context", metrics, "Means over runs.").make(results).ok_or_else(|| {
        let remedy = "Give logs that record each call's tokens.";
        Unsupported::new("no run records its prompts' sizes or how it ended", remedy)
    })
}

pub fn recalls(results: &Results) -> Made {
    let recalls = |summary: &Summary| summary.mean_count(|measures| measures.recalls);
    let metrics = vec![Metric::stat("recalls", "Recalls", Style::Decimals(3), recalls)];
    let shown = results.shown();
    let factors = results.factors(&shown);
    let (budgets, settings): (Vec<String>, Vec<String>) =
        factors.into_iter().partition(|f| is_budget(f));
    // A setting that recalls for any model or budget keeps its zeros for the others.
    let settings: Vec<String> =
        settings.into_iter().filter(|f| f != MODEL && f != BENCHMARK).collect();
    let recalling = shown.iter().filter(|s| recalls(s).is_some_and(|mean| mean.value > 0.0));
    let recalling: Vec<_> = recalling.map(|summary| design::key(summary, &settings)).collect();
    let note = "Mean calls per run. Settings that never recall are left out.";
    let across = budgets.iter().map(String::as_str).collect();
    let table = PerConfig { across, ..plain("Recalls of elided history", metrics, note) };
    table.make_among(results, |s| recalling.contains(&design::key(s, &settings))).ok_or_else(|| {
        Unsupported::new("no run calls recall_event", "Give runs of a harness that offers it.")
    })
}
