//! Running an LLM judge for any command.

mod options;
mod setup;
mod telling;

use std::io::{self, Write};

use anyhow::{Result, bail, ensure};

pub use options::JudgeArgs;
use options::LlmArgs;

use super::Stopped;
use super::input::Wanted;
use crate::analysis::Dataset;
use crate::judge::{Batches, Estimate, Forecast, Judge, Live, Prompt, Request};
use crate::label::BUILTIN;
use crate::label::builtin::SURE;
use crate::pipeline::Loaded;
use crate::pipeline::judging::{self, Job, Scope, Tally};
use crate::text::count;

// How the names of the facts in a report's record of the judge begin.
const JUDGE: &str = "Judge";
const SETTINGS: &str = "Settings sent";
const HASH: &str = "Prompt hash";

impl JudgeArgs {
    pub fn is_builtin(&self) -> bool {
        self.model().is_none()
    }

    fn model(&self) -> Option<&str> {
        self.judge.as_deref().filter(|name| *name != BUILTIN)
    }

    /// Replaces the built-in labels with the judge's, if one was chosen.
    pub fn apply(&self, loaded: &mut Loaded, wanted: Wanted) -> Result<()> {
        let args = &self.llm;
        let Some(name) = self.model() else {
            let unused =
                args.dry_run || args.show_prompt || args.only_unsure || args.base_url.is_some();
            ensure!(!unused, "the built-in labeller sends nothing: give --judge PROVIDER/MODEL");
            return Ok(());
        };
        let Loaded { dataset, texts, shelf, study, .. } = loaded;
        let scope = Scope {
            units: wanted.units,
            stages: wanted.stages,
            sure: args.only_unsure.then_some(SURE),
        };
        let prompts = setup::prompts(&args.prompts, scope.taxonomies(dataset))?;
        let judge = setup::judge(name, args, &study.prices)?;
        give_way_to(name, dataset);
        let mut job = Job::new(
            &mut dataset.configs,
            (texts, shelf),
            &prompts,
            scope,
            args.units_per_request,
        )?;
        if args.show_prompt {
            return show_prompts(&judge, &mut job).and(Err(Stopped.into()));
        }
        if args.dry_run {
            let (tally, forecast) = estimate(&judge, &mut job);
            telling::dry_run(&judge, job.units(), &tally, &forecast)?;
            return Err(Stopped.into());
        }

        if prompts.is_empty() {
            // The command uses no labels.
            return Ok(());
        }

        let tally = label(&judge, &mut job, args)?;
        telling::totals(&judge, job.units(), &tally);
        dataset.ledger.failures.extend(job.failures(&tally));
        if let Some(cause) = judge.halt.cause().filter(|_| tally.unsent > 0 || !args.stored_only) {
            if tally.labelled == 0 {
                bail!("{name}: {cause}");
            }
            let left = count(job.units() - tally.labelled, "unit");
            let next = if args.stored_only { "" } else { ". The same command goes on from here" };
            dataset.ledger.fail(name, format!("stopped with no label for {left}: {cause}{next}"));
        }
        if let models @ [_, _, ..] = &judge.models()[..] {
            dataset.ledger.warn(name, format!("several models answered: {}", models.join(", ")));
        }
        job.finish()?;
        let mut facts = provenance(&judge, &prompts, scope);
        facts.retain(|fact| !dataset.provenance.contains(fact));
        dataset.provenance.extend(facts);
        Ok(())
    }
}

/// Takes away the labels of another judge that an extract holds, and the record of that judge.
fn give_way_to(name: &str, dataset: &mut Dataset) {
    let other = dataset.provenance.iter().find(|(fact, judge)| fact == JUDGE && judge != name);
    if let Some((_, other)) = other.cloned() {
        judging::remove_labels(dataset, &other);
        let is_of_a_judge =
            |fact: &str| [JUDGE, SETTINGS, HASH].iter().any(|f| fact.starts_with(f));
        dataset.provenance.retain(|(fact, _)| !is_of_a_judge(fact));
    }
}

fn label(judge: &Judge, job: &mut Job, args: &LlmArgs) -> Result<Tally> {
    if args.stored_only {
        judge.halt.stop("the store has no answer, and --stored-only sends nothing");
        return Ok(estimate(judge, job).0);
    }
    if args.max_cost.is_none() && !args.yes {
        let (tally, forecast) = estimate(judge, job);
        if tally.unsent == 0 {
            return Ok(tally);
        }
        telling::ask_if_large(judge, &forecast)?;
    }
    let progress = telling::Progress::new(judge, job.units());
    let done = |units| progress.done(units);
    Ok(if args.batch {
        let batches = Batches::new(judge, args.batch_size);
        batches.run(|desk| job.pass(judge, desk, 1, done), |requests| progress.waiting(requests))
    } else {
        let live = Live::new(judge, args.concurrency, args.request_timeout);
        job.pass(judge, &live, args.concurrency, done)
    })
}

/// Labels what the store can answer, and counts the rest.
fn estimate(judge: &Judge, job: &mut Job) -> (Tally, Forecast) {
    let estimate = Estimate::new(judge, &|_| ());
    let tally = job.pass(judge, &estimate, rayon::current_num_threads(), |_| ());
    (tally, estimate.forecast())
}

fn show_prompts(judge: &Judge, job: &mut Job) -> Result<()> {
    let failure = std::sync::OnceLock::new();
    let show = |request: &Request| {
        let (system, user) = (&request.prompt.system, judge.endpoint.redact(&request.message));
        if let Err(error) =
            write!(io::stdout(), "=== system ===\n{system}\n=== user ===\n{user}\n\n")
        {
            failure.get_or_init(|| error);
        }
    };
    job.pass(judge, &Estimate::new(judge, &show), 1, |_| ());
    failure.into_inner().map_or(Ok(()), |error| Err(error.into()))
}

/// It follows from the options alone, so it is the same for each shard and each rerun of a job.
fn provenance(judge: &Judge, prompts: &[Prompt], scope: Scope) -> Vec<(String, String)> {
    let mut facts = vec![
        (JUDGE.to_owned(), judge.name().to_string()),
        (SETTINGS.to_owned(), judge.describe_settings()),
    ];
    let only =
        |sure| ("Judged".to_owned(), format!("only units with a built-in confidence under {sure}"));
    facts.extend(scope.sure.map(only));
    let hash = |prompt: &Prompt| (format!("{HASH}, {}", prompt.taxonomy.name), prompt.short_hash());
    facts.extend(prompts.iter().map(hash));
    facts
}
