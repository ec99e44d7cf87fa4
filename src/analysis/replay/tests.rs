use super::history::{Message, TurnSize};
use super::*;

/// In a window of 1,000: soft at 600, hard at 850, and a recent region of 300.
const RULES: Rules = Rules {
    reserve: Some(0),
    soft: 0.6,
    hard: 0.85,
    recent: 0.3,
    fold_to: None,
    large: 100,
    stub: 10,
    summary: 50,
    summary_prompt: 5,
    state: 60,
    cut_results: None,
};
const WINDOW: Window = Window(1000);
const TIERS: [Policy; 4] = [Policy::T1, Policy::T2, Policy::T3, Policy::T4];

/// Each turn is a reply and its results, which have four characters to the token.
fn history(preamble: u64, turns: impl IntoIterator<Item = (u64, Vec<u64>)>) -> History {
    let mut history = History { preamble, ..History::default() };
    for (reply, results) in turns {
        let first = history.messages.len();
        let result = |tokens| Message { tokens, result_characters: Some(4 * tokens) };
        history.messages.push(Message { tokens: reply, result_characters: None });
        history.messages.extend(results.into_iter().map(result));
        let messages = first..history.messages.len();
        history.turns.push(TurnSize { messages, output: reply, scale: 1.0 });
    }
    history
}

/// A preamble of 100, then turns of 200: a reply of 20 and a result of 180.
fn steady(turns: usize) -> History {
    history(100, vec![(20, vec![180]); turns])
}

fn prompts(history: &History, policy: Policy, window: Window, rules: &Rules) -> Vec<u64> {
    Calls::new(history, policy, window, rules).map(|call| call.prompt).collect()
}

#[test]
fn t0_ends_when_a_prompt_passes_the_window() {
    let played = Played::of(&steady(7), Policy::T0, WINDOW, &RULES);
    assert_eq!((played.overflow_turn, played.turns, played.peak), (Some(6), 5, Some(900)));
    assert_eq!((played.input, played.cached), (100 + 300 + 500 + 700 + 900, 100 + 300 + 500 + 700));
    assert_eq!(Played::of(&steady(5), Policy::T0, Window(900), &RULES).overflow_turn, None);
}

#[test]
fn t1_and_t2_elide_the_middle_region_at_the_hard_threshold() {
    for policy in [Policy::T1, Policy::T2] {
        // At 900 two results give up 170 each, and at 960 two more.
        let calls: Vec<_> = Calls::new(&steady(7), policy, WINDOW, &RULES).collect();
        let sizes: Vec<_> = calls.iter().map(|call| (call.prompt, call.cached)).collect();
        assert_eq!(sizes[3..], [(700, 500), (560, 120), (760, 560), (620, 180)]);
        let played = Played::of(&steady(7), policy, WINDOW, &RULES);
        assert_eq!((played.elisions, played.elided_results, played.summaries), (2, 4, 0));
    }
}

#[test]
fn t3_folds_the_oldest_turns_until_it_is_below_the_soft_threshold() {
    // At 900 two turns become a summary of 50. At 950 the summarizer reads that and two more.
    assert_eq!(prompts(&steady(7), Policy::T3, WINDOW, &RULES)[3..], [700, 550, 750, 550]);
    let played = Played::of(&steady(7), Policy::T3, WINDOW, &RULES);
    assert_eq!((played.summaries, played.summarizer_input), (2, 405 + 455));
    assert_eq!((played.input, played.output), (3450 + 860, 7 * 20 + 2 * 50));

    // With turns of 50, the recent region has six. Seven of the other nine are enough.
    let short = history(100, vec![(10, vec![40]); 16]);
    assert_eq!(prompts(&short, Policy::T3, WINDOW, &RULES)[14..], [800, 550]);
    let whole = Rules { fold_to: Some(0.0), ..RULES };
    assert_eq!(prompts(&short, Policy::T3, WINDOW, &whole)[15], 450);
}

#[test]
fn t4_summarizes_only_when_eliding_is_not_enough() {
    assert_eq!(prompts(&steady(6), Policy::T4, WINDOW, &RULES), [100, 300, 500, 530, 560, 590]);
    // Each turn is 100 and 100, and gives up 90. At 920 the summarizer reads three, as stubs.
    let talkative = history(190, vec![(100, vec![100]); 6]);
    assert_eq!(prompts(&talkative, Policy::T4, WINDOW, &RULES), [190, 390, 590, 700, 810, 640]);
    let played = Played::of(&talkative, Policy::T4, WINDOW, &RULES);
    assert_eq!((played.elisions, played.summaries, played.summarizer_input), (3, 1, 5 + 330));
}

#[test]
fn half_life_cuts_results_by_age_from_half_the_window_on() {
    let run = history(0, vec![(0, vec![2048]); 66]);
    let found = prompts(&run, Policy::HalfLife, Window(2 * 6 * 2048), &RULES);
    assert_eq!(found[5..7], [5 * 2048, 4 * 2048 + 2 * 1024]);
    assert_eq!(found[9], 4 * 2048 + 4 * 1024 + 512);
    assert_eq!(found[65], 4 * 2048 + 4 * 1024 + 8 * 512 + 16 * 256 + 32 * 128 + 64);
}

#[test]
fn state_keeps_the_preamble_the_state_and_the_latest_observation() {
    // After one turn the state can only stand for a reply of 20.
    assert_eq!(prompts(&steady(4), Policy::State, WINDOW, &RULES), [100, 300, 340, 340]);
    assert_eq!(Played::of(&steady(4), Policy::State, WINDOW, &RULES).cached, 300);
}

#[test]
fn results_can_be_cut_under_any_policy() {
    let rules = Rules { cut_results: Some(120), ..RULES };
    assert_eq!(prompts(&steady(3), Policy::T0, WINDOW, &rules), [100, 150, 200]);
}

#[test]
fn eliding_can_cost_more_than_it_saves() {
    let price = Price { input: 1e6, cached: Some(0.0), cache_write: Some(2e6), output: 0.0 };
    let cost = |policy| {
        let played = Played::of(&steady(5), policy, WINDOW, &RULES);
        (played.cost(price), played.cost_uncached(price))
    };
    assert_eq!(cost(Policy::T0), (Some(2.0 * 900.0), Some(2500.0)));
    assert_eq!(cost(Policy::T1), (Some(2.0 * (700.0 + 440.0)), Some(2160.0)));
}

fn random_cases() -> impl Iterator<Item = (History, Window, Rules)> {
    let mut random = fastrand::Rng::with_seed(8);
    (0..300).map(move |_| {
        let largest = 1 << random.u32(3..13);
        let turns: Vec<_> = (0..random.usize(1..90))
            .map(|_| {
                let results = (0..random.usize(..3)).map(|_| random.u64(..largest)).collect();
                (random.u64(..300), results)
            })
            .collect();
        let [large, stub, summary, state] = [(); 4].map(|()| random.u64(..1500));
        let rules = Rules { reserve: None, large, stub, summary, state, ..RULES };
        (history(random.u64(..3000), turns), Window(random.u64(100..70_000)), rules)
    })
}

#[test]
fn the_tiers_keep_the_preamble_and_the_last_two_turns_whole() {
    for (history, window, rules) in random_cases() {
        for policy in TIERS {
            let mut calls = Calls::new(&history, policy, window, &rules);
            while let Some(call) = calls.next() {
                let context = &calls.context;
                let mut kept = history.preamble;
                for turn in context.turns.saturating_sub(2)..context.turns {
                    let whole = history::total(&history.messages[context.messages(turn)]);
                    assert_eq!(context.size(context.messages(turn)), whole);
                    kept += whole;
                }
                assert!(call.prompt >= kept);
            }
        }
    }
}

#[test]
fn no_prompt_is_larger_than_the_full_history_nor_its_cached_part_than_the_last() {
    for (history, window, rules) in random_cases() {
        for &policy in <Policy as clap::ValueEnum>::value_variants() {
            let mut last = 0;
            for (call, full) in Calls::new(&history, policy, window, &rules).zip(history.prompts())
            {
                assert!(call.prompt <= full && call.cached <= last.min(call.prompt));
                last = call.prompt;
            }
        }
    }
}

#[test]
fn a_run_that_stays_below_the_soft_threshold_equals_t0() {
    let mut below = 0;
    for (history, window, rules) in random_cases() {
        if history.prompts().all(|prompt| prompt < rules.of_usable(rules.soft, window)) {
            let play = |policy| Played::of(&history, policy, window, &rules);
            assert_eq!(TIERS.map(play), [play(Policy::T0); 4]);
            below += 1;
        }
    }
    assert!(below > 50, "only {below} cases were below it");
}
