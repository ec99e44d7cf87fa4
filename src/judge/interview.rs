//! From a question to its labels: asking, asking again for less, and counting the votes.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;

use super::answer::{self, Verdict, Verdicts};
use super::case::Detail;
use super::provider::{Ending, Reply};
use super::{Desk, Judge, Question, Request, Unanswered, lock};
use crate::label::Label;

/// How many paid replies of no use a command accepts for one question: enough to halve a full
/// window down to the one unit that is the trouble.
const WASTE_LIMIT: u32 = 8;
/// How often a request for a single unit, which cannot be halved, is sent.
const TRIES_FOR_ONE: u32 = 2;
/// After this many questions in a row without a label, the trouble is the judge's and not the runs'.
const FAILURES_AT_START: u32 = 10;
const FAILURES_LATER: u32 = 50;

impl Judge {
    /// The label of each of the question's units, in their order.
    pub fn label(&self, question: &Question, desk: &dyn Desk) -> Vec<Result<Label, Unanswered>> {
        let votes: Vec<_> =
            (0..self.settings.votes).map(|vote| self.vote(question, vote, desk)).collect();
        let elect =
            |number| self.elect(&votes.iter().map(|vote| &vote[number]).collect::<Vec<_>>());
        let labels: Vec<_> = question.numbers.iter().map(elect).collect();
        self.watch_for_a_streak(&labels);
        labels
    }

    fn vote(&self, question: &Question, vote: u32, desk: &dyn Desk) -> Ballots {
        let whole = self.request(question, &question.numbers, Detail::Full, vote);
        let hold = |desk, starts_afresh| {
            let mut interview = Interview {
                judge: self,
                desk,
                question,
                vote,
                starts_afresh,
                ballots: BTreeMap::new(),
                too_many: usize::MAX,
                wasted: 0,
                met_dead_end: false,
                complaint: String::new(),
            };
            interview.pursue(&whole, Detail::Full);
            (interview.ballots, interview.met_dead_end)
        };
        let (stored, met_dead_end) = hold(&Closed, false);
        if stored.values().all(Result::is_ok) {
            return stored;
        }
        // Where shortening led to no label at all, the fault was the server's or a setting's. Once
        // that is mended, to go on from there would be to ask for each unit alone, out of context.
        hold(desk, met_dead_end && stored.values().all(Result::is_err)).0
    }

    fn request<'a>(
        &self,
        question: &Question<'a>,
        numbers: &[u32],
        detail: Detail,
        vote: u32,
    ) -> Request<'a> {
        let message = question.case.message(numbers, detail);
        Request::new(self, question.prompt, message, numbers.to_vec(), vote)
    }

    /// The label with the most votes, and of those that tie the first given. Where a vote is
    /// missing, only a majority of all that were asked for will do.
    fn elect(&self, ballots: &[&Result<Verdict, Unanswered>]) -> Result<Label, Unanswered> {
        let cast = || ballots.iter().filter_map(|ballot| ballot.as_ref().ok());
        let support = |verdict: &Verdict| cast().filter(|v| v.category == verdict.category).count();
        let winner = cast().rev().max_by_key(|verdict| support(verdict));
        let missing = ballots.iter().find_map(|ballot| ballot.as_ref().err());
        match winner {
            Some(winner) if missing.is_none() || support(winner) * 2 > ballots.len() => Ok(Label {
                category: winner.category,
                confidence: (ballots.len() > 1)
                    .then(|| support(winner) as f64 / ballots.len() as f64),
                by: Some(self.name().clone()),
                reason: winner.reason.clone().into(),
            }),
            _ => Err(missing.cloned().unwrap_or(Unanswered::Unsent)),
        }
    }

    fn watch_for_a_streak(&self, labels: &[Result<Label, Unanswered>]) {
        if labels.iter().any(Result::is_ok) {
            self.has_labelled.store(true, Relaxed);
            self.failed_in_a_row.store(0, Relaxed);
        } else if let Some(Err(Unanswered::Failed(why))) = labels.first() {
            let limit =
                if self.has_labelled.load(Relaxed) { FAILURES_LATER } else { FAILURES_AT_START };
            if self.failed_in_a_row.fetch_add(1, Relaxed) + 1 >= limit {
                self.halt.stop(format!("{limit} windows in a row got no label, because {why}"));
            }
        }
    }
}

/// By the unit's number.
type Ballots = BTreeMap<u32, Result<Verdict, Unanswered>>;

/// For learning what the store alone can answer.
struct Closed;

impl Desk for Closed {
    fn ask(&self, _request: &Request, _stored: usize) -> Result<Reply, Unanswered> {
        Err(Unanswered::Unsent)
    }
}

/// One vote on one question.
struct Interview<'a> {
    judge: &'a Judge,
    desk: &'a dyn Desk,
    question: &'a Question<'a>,
    vote: u32,
    /// Whether to pay no heed to the replies of no use that earlier commands stored.
    starts_afresh: bool,
    ballots: Ballots,
    /// The fewest units that have proved too many for one request.
    too_many: usize,
    wasted: u32,
    /// Whether the store has a reply of no use to a request that cannot be made shorter.
    met_dead_end: bool,
    /// What was wrong with the last reply of no use.
    complaint: String,
}

enum Step {
    Labelled(Verdicts),
    /// A shorter request may do better.
    Shorten,
    GiveUp(Unanswered),
}

impl Interview<'_> {
    /// Leaves a ballot for each of these units.
    fn settle(&mut self, numbers: &[u32], detail: Detail) {
        self.pursue(&self.judge.request(self.question, numbers, detail, self.vote), detail);
    }

    fn pursue(&mut self, request: &Request, detail: Detail) {
        let numbers = &request.numbers;
        let failure = match self.ask(request, detail).unwrap_or_else(Step::GiveUp) {
            Step::Labelled(mut verdicts) => {
                for verdict in verdicts.values_mut().filter(|_| detail == Detail::Brief) {
                    verdict.reason.insert_str(0, "(from a shortened view) ");
                }
                let missing: Vec<u32> =
                    numbers.iter().copied().filter(|unit| !verdicts.contains_key(unit)).collect();
                self.ballots
                    .extend(verdicts.into_iter().map(|(unit, verdict)| (unit, Ok(verdict))));
                if !missing.is_empty() {
                    self.settle(&missing, detail);
                }
                return;
            }
            Step::Shorten if numbers.len() > 1 => {
                let halves = numbers.chunks(numbers.len().div_ceil(2));
                return halves.for_each(|half| self.settle(half, detail));
            }
            Step::Shorten if detail == Detail::Full => return self.settle(numbers, Detail::Brief),
            Step::Shorten => self.failure(),
            Step::GiveUp(failure) => failure,
        };
        self.ballots.extend(numbers.iter().map(|&unit| (unit, Err(failure.clone()))));
    }

    fn ask(&mut self, request: &Request, detail: Detail) -> Result<Step, Unanswered> {
        let mut stored = self.judge.replies(request)?;
        let seen = stored.len();
        if self.starts_afresh {
            stored.retain(|reply| answer::read(reply, request).is_ok());
        }
        if let Some(verdicts) = stored.iter().find_map(|reply| self.read(reply, request)) {
            return Ok(Step::Labelled(verdicts));
        }
        // Shorter requests may have stored answers, which a new try of this one would pay for again.
        let size = request.numbers.len();
        let was_too_long = stored.iter().any(|reply| reply.ending.is_overlong());
        let halve = size > 1 && (!stored.is_empty() || size >= self.too_many);
        if halve || (was_too_long && detail == Detail::Full) {
            return Ok(Step::Shorten);
        }
        self.met_dead_end |= !stored.is_empty();
        for tried in 0..TRIES_FOR_ONE {
            if self.wasted >= WASTE_LIMIT {
                break;
            }
            let reply = self.desk.ask(request, seen + tried as usize)?;
            if let Some(verdicts) = self.read(&reply, request) {
                return Ok(Step::Labelled(verdicts));
            }
            self.wasted += u32::from(reply.ending != Ending::TooLong);
            if size > 1 || reply.ending.is_overlong() {
                return Ok(Step::Shorten);
            }
        }
        Err(self.failure())
    }

    fn read(&mut self, reply: &Reply, request: &Request) -> Option<Verdicts> {
        match answer::read(reply, request) {
            Ok(verdicts) => {
                lock(&self.judge.models).extend(reply.model.clone());
                return Some(verdicts);
            }
            Err(complaint) => self.complaint = complaint,
        }
        if reply.ending.is_overlong() || reply.ending == Ending::CutOff {
            self.too_many = self.too_many.min(request.numbers.len());
        }
        None
    }

    fn failure(&self) -> Unanswered {
        Unanswered::Failed(self.complaint.as_str().into())
    }
}
