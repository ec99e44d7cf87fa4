//! Deciding which job each evaluation belongs to, and each run's verdict.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::nearby::{holds_evaluations, home};
use super::{Claim, Evaluation};
use crate::read::{Ledger, names};
use crate::run::Verdict;
use crate::text::count;

/// A run that wants a verdict.
pub struct Subject<'a> {
    pub job: &'a Path,
    pub task: &'a str,
    pub source: &'a str,
    pub patch: Option<u64>,
}

pub struct Settled {
    /// In step with the subjects.
    pub verdicts: Vec<Option<Verdict>>,
    /// The job, report, task and verdict of each task that has no log.
    pub unlogged: Vec<(PathBuf, PathBuf, String, Verdict)>,
}

struct Job<'a> {
    path: &'a Path,
    home: PathBuf,
    /// Its own name, and those of the evaluation runs that were matched to it.
    names: Vec<String>,
    /// The subjects of each task.
    tasks: FxHashMap<&'a str, Vec<usize>>,
    /// Its evaluations, each with whether more than nearness speaks for it.
    evaluations: Vec<(&'a Evaluation, bool)>,
}

pub fn settle(subjects: &[Subject], evaluations: Vec<Evaluation>, ledger: &mut Ledger) -> Settled {
    let evaluations = gather(evaluations);
    let mut jobs = jobs(subjects);
    let mut settled = Settled { verdicts: vec![None; subjects.len()], unlogged: Vec::new() };
    for evaluation in &evaluations {
        match owner(evaluation, &jobs, subjects) {
            Owner::Job(index, sure) => {
                jobs[index].evaluations.push((evaluation, sure));
                // The layout is RUN/MODEL/TASK, and the run's report is MODEL.RUN.json.
                let run = names::name(&names::parent(&evaluation.path)).to_owned();
                jobs[index]
                    .names
                    .extend((evaluation.per_task && !holds_evaluations(&run)).then_some(run));
            }
            _ if evaluation.outside => {}
            Owner::Unclear => {
                let message = "nothing shows which job these verdicts belong to: put them in its folder, or use --outcomes";
                ledger.warn(evaluation.path.display(), message);
            }
            Owner::None => {
                let verdicts = count(evaluation.claims.len(), "verdict");
                ledger.warn(
                    evaluation.path.display(),
                    format!("no log that was read has a task of its {verdicts}"),
                );
            }
        }
    }
    for job in &jobs {
        settle_job(job, subjects, &mut settled, ledger);
    }
    // Whatever job it was made for, a verdict on the very same patch is this run's too.
    let mut by_patch: FxHashMap<(&str, u64), Vec<&Claim>> = FxHashMap::default();
    for (task, claim) in evaluations.iter().flat_map(|evaluation| &evaluation.claims) {
        claim.patch.inspect(|&patch| by_patch.entry((task, patch)).or_default().push(claim));
    }
    for (subject, verdict) in
        subjects.iter().zip(&mut settled.verdicts).filter(|(_, verdict)| verdict.is_none())
    {
        *verdict = subject.patch.and_then(|patch| unanimous(by_patch.get(&(subject.task, patch))?));
    }
    settled
}

/// Joins the per-task reports of each folder. They come first, as their patches tell the most.
fn gather(evaluations: Vec<Evaluation>) -> Vec<Evaluation> {
    let mut joined: BTreeMap<(bool, PathBuf), Evaluation> = BTreeMap::new();
    for mut evaluation in evaluations {
        let claims = std::mem::take(&mut evaluation.claims);
        let key = (!evaluation.per_task, names::absolute(&evaluation.path));
        joined.entry(key).or_insert(evaluation).claims.extend(claims);
    }
    joined.into_values().collect()
}

/// In the order of their homes.
fn jobs<'a>(subjects: &[Subject<'a>]) -> Vec<Job<'a>> {
    let mut jobs: BTreeMap<&Path, Job> = BTreeMap::new();
    for (index, subject) in subjects.iter().enumerate() {
        let job = jobs.entry(subject.job).or_insert_with(|| Job {
            path: subject.job,
            home: names::absolute(&home(subject.job)),
            names: vec![names::stem(&names::absolute(&names::named_place(subject.job))).into()],
            tasks: FxHashMap::default(),
            evaluations: Vec::new(),
        });
        job.tasks.entry(subject.task).or_default().push(index);
    }
    let mut jobs: Vec<Job> = jobs.into_values().collect();
    jobs.sort_by(|a, b| a.home.cmp(&b.home));
    jobs
}

enum Owner {
    Job(usize, bool),
    Unclear,
    None,
}

/// Only patches can speak for a job that lies further off than another that fits. So a run report
/// is tried on ever wider folders, and not on every job of a large study.
fn owner(evaluation: &Evaluation, jobs: &[Job], subjects: &[Subject]) -> Owner {
    let path = names::absolute(&evaluation.path);
    for folder in path.ancestors().filter(|_| !evaluation.per_task) {
        let first = jobs.partition_point(|job| job.home < folder);
        let end = first + jobs[first..].partition_point(|job| job.home.starts_with(folder));
        if let Owner::Job(index, sure) = best_of(evaluation, &path, &jobs[first..end], subjects) {
            return Owner::Job(first + index, sure);
        }
    }
    best_of(evaluation, &path, jobs, subjects)
}

fn best_of(evaluation: &Evaluation, path: &Path, jobs: &[Job], subjects: &[Subject]) -> Owner {
    let mut shares_tasks = false;
    let mut ranked = Vec::new();
    for (index, job) in jobs.iter().enumerate() {
        let mut shared = evaluation
            .claims
            .iter()
            .filter_map(|(task, claim)| Some((claim, job.tasks.get(task.as_str())?)));
        let mut shared = shared.by_ref().peekable();
        if shared.peek().is_none() {
            continue;
        }
        shares_tasks = true;
        let (mut same, mut different) = (0, 0);
        for (claim, runs) in
            shared.take_while(|_| evaluation.per_task).filter(|(claim, _)| claim.patch.is_some())
        {
            same += usize::from(runs.iter().any(|&run| subjects[run].patch == claim.patch));
            different += usize::from(runs.iter().all(|&run| differs(claim, &subjects[run])));
        }
        let depth = names::shared_depth(path, &job.home);
        let below: Vec<&str> = path.iter().skip(depth).filter_map(|part| part.to_str()).collect();
        let named = job.names.iter().any(|name| below.iter().any(|part| mentions(part, name)));
        let inside = path.starts_with(&job.home);
        let sure = inside || named || same > 0;
        let near = !evaluation.outside
            && (below.len() == 1 || below.first().is_some_and(|top| holds_evaluations(top)));
        if inside || (same >= different && (sure || near)) {
            ranked.push(((same, depth, named, inside), index, sure));
        }
    }
    ranked.sort_unstable();
    match ranked.as_slice() {
        [.., (second, ..), (first, ..)] if first == second => Owner::Unclear,
        [.., (_, index, sure)] => Owner::Job(*index, *sure),
        [] if shares_tasks => Owner::Unclear,
        [] => Owner::None,
    }
}

/// Whether a file or folder is named `name`, alone or as one of its dotted parts.
fn mentions(part: &str, name: &str) -> bool {
    format!(".{part}.").contains(&format!(".{name}."))
}

fn differs(claim: &Claim, subject: &Subject) -> bool {
    claim.patch.zip(subject.patch).is_some_and(|(judged, own)| judged != own)
}

fn settle_job(job: &Job, subjects: &[Subject], settled: &mut Settled, ledger: &mut Ledger) {
    let any_sure =
        |per_task| job.evaluations.iter().any(|(other, sure)| *sure && other.per_task == per_task);
    let mut claims: BTreeMap<&str, (&Path, Vec<&Claim>)> = BTreeMap::new();
    for (evaluation, _) in
        job.evaluations.iter().filter(|(own, sure)| *sure || !any_sure(own.per_task))
    {
        for (task, claim) in &evaluation.claims {
            claims.entry(task).or_insert((&evaluation.path, Vec::new())).1.push(claim);
        }
    }
    for (task, (report, claims)) in claims {
        let Some(runs) = job.tasks.get(task) else {
            settled.unlogged.extend(
                unanimous(&claims)
                    .map(|verdict| (job.path.into(), report.into(), task.into(), verdict)),
            );
            continue;
        };
        for &run in runs {
            let subject = &subjects[run];
            let exact: Vec<&Claim> = claims
                .iter()
                .copied()
                .filter(|c| c.patch.is_some() && c.patch == subject.patch)
                .collect();
            let verdict = if !exact.is_empty() {
                unanimous(&exact).ok_or("its evaluations disagree")
            } else if claims.iter().any(|claim| differs(claim, subject)) {
                Err("the patch that was evaluated is not this run's")
            } else if runs.len() > 1 {
                Err(
                    "its job has several runs of the task, and the report does not say which was evaluated",
                )
            } else {
                unanimous(&claims).ok_or("its evaluations disagree")
            };
            let unknown = |reason| {
                ledger.warn(
                    subject.source,
                    format!("no verdict is taken from {}: {reason}", report.display()),
                )
            };
            settled.verdicts[run] = verdict.map_err(unknown).ok();
        }
    }
}

/// The verdict that all give, with a test report if any has one.
fn unanimous(claims: &[&Claim]) -> Option<Verdict> {
    let fullest =
        claims.iter().map(|claim| &claim.verdict).max_by_key(|verdict| verdict.tests.is_some())?;
    claims.iter().all(|claim| claim.verdict.resolved == fullest.resolved).then(|| fullest.clone())
}
