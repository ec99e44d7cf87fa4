//! Bringing estimated sizes into line with the token counts that a log holds.

use super::history::{History, Message, Sizing, times, total};
use crate::run::{Run, Usage};
use crate::text::tokens::estimate;

/// A larger count for one call is a fault of the log.
const LARGEST_CALL: u64 = 100_000_000;
/// Prompts that the log counts below this share of the history had been shortened.
const SHORTENED: f64 = 0.75;
/// How far above the estimate a tokenizer may count.
const DENSEST: f64 = 1.3;
/// The most that a harness is believed to put in the preamble without logging it.
const LARGEST_UNLOGGED: u64 = 40_000;

/// A turn's index, and the logged size of its prompt.
type Count = (usize, u64);

impl History {
    /// From the log's own counts as far as it has them.
    pub fn of(run: &Run) -> Self {
        let mut history = Self::estimated(run);
        let prompts = run.turns.iter().map(|turn| turn.usage.input.filter(is_credible));
        let counts: Vec<Count> =
            prompts.enumerate().filter_map(|(turn, count)| Some((turn, count?))).collect();
        // A converter may hang the whole run's total on its last step.
        let is_total = run.turns.len() > 2 && counts.len() == 1 && {
            let (turn, count) = counts[0];
            turn + 1 == run.turns.len() && count >= history.prompts().sum::<u64>() / 2
        };
        if !counts.is_empty() && !is_total {
            history = history.fitted_to_counts(run, &counts);
        } else if let Some(total) = run.info.usage.input.filter(|_| !run.turns.is_empty()) {
            history.fit_to_total(run, total);
        }
        history.fit_outputs(run, is_total);
        history
    }

    fn fitted_to_counts(mut self, run: &Run, counts: &[Count]) -> Self {
        self.sizing = Sizing::Logged;
        if !self.compacted {
            let mut whole = self.clone();
            whole.share_out_growth(run, counts);
            let prompts: Vec<u64> = whole.prompts().collect();
            for &(turn, count) in counts {
                whole.turns[turn].scale = count as f64 / prompts[turn].max(1) as f64;
            }
            // One low count is a provider's slip, and so is one below the preamble.
            let is_low = |&(turn, _): &Count| whole.turns[turn].scale < SHORTENED;
            let ends_low = counts.last().is_some_and(|last| is_low(last) && last.1 >= counts[0].1);
            if !ends_low && !counts.array_windows().any(|[a, b]| is_low(a) && is_low(b)) {
                return whole;
            }
            self.compacted = true;
        }
        self.share_out_growth(run, counts);
        self
    }

    /// What a prompt grew by is the size of the messages that were added to it. Where the context
    /// was shortened instead, they keep their estimate, corrected by how it has done so far.
    fn share_out_growth(&mut self, run: &Run, counts: &[Count]) {
        let start = |history: &Self, turn: usize| history.turns[turn].messages.start;
        let (first, count) = counts[0];
        let early = ..start(self, first);
        let early = &mut self.messages[early];
        if total(early) > count / 2 {
            share_out(
                early,
                times(count, total(early) as f64 / (total(early) + self.preamble) as f64),
            );
        }
        self.preamble = count - total(early);

        let (mut counted, mut estimated, mut dip) = (1000, 1000, 0);
        for &[(from, before), (to, after)] in counts.array_windows() {
            let span = start(self, from)..start(self, to);
            let messages = &mut self.messages[span];
            let guess = times(total(messages), counted as f64 / estimated as f64);
            let least = if self.compacted { times(guess, SHORTENED) } else { 0 };
            let has_event = run.turns[from..to].iter().any(|turn| !turn.context_events.is_empty());
            if has_event || after < before + least {
                share_out(messages, guess);
                dip = if self.compacted { 0 } else { dip + before + guess - after };
                continue;
            }
            // A count that leaps after a dip is only coming back.
            let recovered = dip.min((after - before).saturating_sub(times(guess, DENSEST)));
            let growth = after - before - recovered;
            dip -= recovered;
            (counted, estimated) = (counted + growth, estimated + total(messages));
            let reply =
                (to == from + 1).then(|| reply_size(messages, run.turns[from].usage, growth));
            match (reply.flatten(), messages) {
                (Some(size), [reply, rest @ ..]) => {
                    reply.tokens = size;
                    share_out(rest, growth - size);
                }
                (_, messages) => share_out(messages, growth),
            }
        }
        let late = start(self, counts[counts.len() - 1].0)..;
        for message in &mut self.messages[late] {
            message.tokens = times(message.tokens, counted as f64 / estimated as f64);
        }
    }

    fn fit_to_total(&mut self, run: &Run, logged: u64) {
        let ratio = |history: &Self| logged as f64 / history.prompts().sum::<u64>() as f64;
        // Some chat templates keep reasoning in the context, and then the total shows it.
        let mut fitted = self.clone();
        for (size, turn) in self.turns.iter().zip(&run.turns) {
            fitted.messages[size.messages.start].tokens += estimate(&turn.reasoning);
        }
        if ratio(&fitted).ln().abs() >= ratio(self).ln().abs() {
            fitted.clone_from(self);
        }
        let factor = ratio(&fitted);
        self.compacted |= factor < SHORTENED;
        if self.compacted {
            return;
        }
        for message in &mut fitted.messages {
            message.tokens = times(message.tokens, factor.min(DENSEST));
        }
        // What the messages do not explain was in every prompt.
        fitted.preamble = 0;
        let preamble = logged.saturating_sub(fitted.prompts().sum()) / self.turns.len() as u64;
        if preamble <= times(self.preamble, DENSEST) + LARGEST_UNLOGGED {
            *self = Self { preamble, sizing: Sizing::Scaled, ..fitted };
        }
    }

    fn fit_outputs(&mut self, run: &Run, only_total: bool) {
        let logged = |turn: usize| run.turns[turn].usage.output.filter(is_credible);
        let counted = !only_total && (0..run.turns.len()).any(|turn| logged(turn).is_some());
        let estimated = self.turns.iter().map(|turn| turn.output).sum::<u64>().max(1);
        let total = run.info.usage.output.filter(is_credible);
        let factor = total.map_or(1.0, |total| total as f64 / estimated as f64);
        for (index, turn) in self.turns.iter_mut().enumerate() {
            turn.output = if counted {
                logged(index).unwrap_or(turn.output)
            } else {
                times(turn.output, factor)
            };
        }
    }
}

fn is_credible(count: &u64) -> bool {
    *count <= LARGEST_CALL
}

/// The part of one turn's growth that is its reply, where the count of its output can be that.
fn reply_size(messages: &[Message], usage: Usage, growth: u64) -> Option<u64> {
    let (reply, rest) = (messages[0].tokens, total(&messages[1..]));
    let output = usage.output.filter(|_| rest > 0)?;
    // The growth shows whether this API sent the reasoning back with the next prompt.
    let kept_reasoning =
        growth.checked_sub(output).is_some_and(|left| left.abs_diff(rest) < rest / 5);
    let visible = output.saturating_sub(usage.reasoning.unwrap_or(0));
    let fits = |size: u64| Some(growth.checked_sub(size)?.abs_diff(rest));
    let size = if kept_reasoning && fits(output) < fits(visible) { output } else { visible };
    (size >= reply / 3 && growth.checked_sub(size)? >= rest / 2).then_some(size)
}

/// Resizes messages in proportion, so that they add up to exactly `tokens`.
fn share_out(messages: &mut [Message], tokens: u64) {
    let factor = tokens as f64 / total(messages).max(1) as f64;
    let (mut before, mut given) = (0, 0);
    for message in messages {
        before += message.tokens;
        message.tokens = times(before, factor) - given;
        given += message.tokens;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::{Action, ContextEvent, Turn};

    /// Each turn has a short reply, and a result of about 100 tokens.
    fn run_with(prompts: &[u64]) -> Run {
        let turn = |&input: &u64| Turn {
            actions: vec![Action { result: Some("word ".repeat(95)), ..Action::shell("ls") }],
            usage: Usage { input: Some(input), ..Usage::default() }.without_placeholders(),
            ..Turn::default()
        };
        Run {
            prompt: "word ".repeat(500),
            turns: prompts.iter().map(turn).collect(),
            ..Run::default()
        }
    }

    fn prompts(history: &History) -> Vec<u64> {
        history.prompts().zip(&history.turns).map(|(sum, turn)| times(sum, turn.scale)).collect()
    }

    #[test]
    fn a_result_is_the_growth_less_the_reply_without_its_hidden_reasoning() {
        let mut run = run_with(&[1000, 1130]);
        (run.turns[0].usage.output, run.turns[0].usage.reasoning) = (Some(530), Some(500));
        let history = History::of(&run);
        let sizes = [history.preamble, history.messages[0].tokens, history.messages[1].tokens];
        assert_eq!((sizes, history.turns[0].output), ([1000, 30, 100], 530));

        run.turns[1].usage.input = Some(1630);
        assert_eq!(History::of(&run).messages[1].tokens, 100, "the reasoning was sent back");
    }

    #[test]
    fn counts_that_waver_or_are_missing_are_kept_and_are_no_compaction() {
        let logged = [0, 1000, 1130, 1050, 1390, 0, 1650, 700];
        let history = History::of(&run_with(&logged));
        let found = prompts(&history);
        assert!(logged.iter().zip(&found).all(|(&count, &found)| count == 0 || count == found));
        assert!((1390..1650).contains(&found[5]) && found[0] < 1000);
        assert!(history.messages.iter().all(|message| message.tokens < 150));
        assert_eq!((history.sizing, history.compacted), (Sizing::Logged, false));
    }

    #[test]
    fn a_compacted_run_gets_its_full_history_back() {
        let mut run = run_with(&[600, 730, 860, 990, 650, 780]);
        for announced in [false, true] {
            run.turns[3].context_events.extend(announced.then_some(ContextEvent::Summary));
            let history = History::of(&run);
            let found = prompts(&history);
            assert_eq!((&found[..4], history.compacted), (&[600, 730, 860, 990][..], true));
            assert!(found[4].abs_diff(1120) < 25 && found[5] == found[4] + 130, "{found:?}");
        }
    }

    #[test]
    fn a_total_scales_the_estimate_unless_it_shows_that_the_context_was_shortened() {
        let mut run = run_with(&[0; 10]);
        let estimated: u64 = History::of(&run).prompts().sum();
        for (logged, expected, sizing) in [
            (estimated * 11 / 10, estimated * 11 / 10, Sizing::Scaled),
            (estimated + 150_000, estimated + 150_000, Sizing::Scaled),
            (estimated / 2, estimated, Sizing::Estimated),
            (u64::MAX, estimated, Sizing::Estimated),
        ] {
            run.info.usage.input = Some(logged);
            let history = History::of(&run);
            assert!(history.prompts().sum::<u64>().abs_diff(expected) < 10);
            assert_eq!((history.sizing, history.compacted), (sizing, logged < estimated));
        }
    }
}
