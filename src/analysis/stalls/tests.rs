use super::*;
use crate::effect::{ActionEffects, Change, Edit, FileRole, TurnEffects};
use crate::run::{Turn, Usage};
use crate::study::prices::Prices;

fn call(command: &str, result: &str, failed: Option<bool>) -> Action {
    Action { result: Some(result.into()), failed, ..Action::shell(command) }
}

fn failing(command: &str, result: &str) -> Action {
    call(command, result, Some(true))
}

fn run_of(actions: impl IntoIterator<Item = Action>) -> Run {
    let turn = |action| Turn { actions: vec![action], ..Turn::default() };
    Run { turns: actions.into_iter().map(turn).collect(), ..Run::default() }
}

fn stalls_of(actions: impl IntoIterator<Item = Action>) -> Stalls {
    Stalls::of(&run_of(actions), &Trace::default())
}

#[test]
fn five_identical_calls_are_a_streak_and_four_are_not() {
    let commands = ["a", "a", "a", "a", "a ", "b", "b", "b", "b", "b", "c"];
    let stalls = stalls_of(commands.map(|command| call(command, "ok", Some(false))));
    assert_eq!(stalls.stuck, [6, 7, 8, 9, 10]);
    assert_eq!((stalls.longest_streak, stalls.longest_failing_streak), (5, 0));
    assert_eq!((stalls.inside.turns, stalls.stop), (5, None));
}

#[test]
fn the_stop_comes_at_the_eighth_failure_in_a_row() {
    let mut actions = vec![failing("make", "no rule"); 14];
    actions[2] = call("make", "built", Some(false));
    let stalls = stalls_of(actions);
    assert_eq!((stalls.stop, stalls.after_stop.turns), (Some(11), 3));
    assert_eq!((stalls.longest_streak, stalls.longest_failing_streak), (14, 11));
}

#[test]
fn a_denied_call_did_not_fail() {
    let stalls = stalls_of(vec![failing("rm -r /", "Permission denied"); 9]);
    assert_eq!((stalls.stuck.len(), stalls.same_error.len(), stalls.stop), (9, 0, None));
}

#[test]
fn without_a_status_the_result_tells_a_failure() {
    let stop = |result| stalls_of(vec![call("foo", result, None); 8]).stop;
    assert_eq!((stop("bash: foo: command not found"), stop("errors.py")), (Some(8), None));
}

#[test]
fn the_same_error_may_come_from_different_commands_and_take_different_times() {
    let errors = |results: [&str; 3]| {
        stalls_of([0, 1, 2].map(|n| failing(&format!("try {n}"), results[n]))).same_error
    };
    assert_eq!(errors(["1 failed in 0.2s", "1 failed in 0.3s", "1 failed in 12s"]), [1, 2, 3]);
    assert_eq!(errors(["3 failed in 0.2s", "2 failed in 0.2s", "1 failed in 0.2s"]), [0; 0]);
    assert_eq!(errors(["(no output)\n(exit_code=1)"; 3]), [0; 0]);
}

#[test]
fn a_reread_shows_the_same_text_with_no_edit_between() {
    let rereads = |results: &[&str]| {
        let mut trace = Trace::default();
        for &result in results {
            let mut effects = ActionEffects::default();
            if result == "edited" {
                let (role, change) = (FileRole::Source, Change::Unknown);
                effects.edits.push(Edit { path: "a.py".into(), role, change });
            } else {
                effects.reads.push("a.py".into());
            }
            trace.turns.push(TurnEffects::default());
            trace.turns.last_mut().unwrap().actions.push(effects);
        }
        Stalls::of(&run_of(results.iter().map(|text| call(text, text, None))), &trace).reread
    };
    assert_eq!(rereads(&["top", "end", "top", "top"]), [1, 3, 4]);
    assert_eq!(rereads(&["top", "middle", "end"]), [0; 0]);
    assert_eq!(rereads(&["top", "top", "edited", "top"]), [0; 0]);
}

#[test]
fn dollars_come_from_the_turns_own_figures_or_are_shared_out() {
    let mut run = run_of(["a", "b", "b", "b", "b", "b"].map(Action::shell));
    let inside = |run: &Run| {
        let portion = Stalls::of(run, &Trace::default()).inside;
        (portion.tokens(&run.info), portion.cost(&run.info, &Prices::default()))
    };
    assert_eq!(inside(&run), (None, None));

    // The prompts weigh 1 to 6, and the stall has 20 of the 21.
    run.info.usage =
        Usage { input: Some(2100), output: Some(0), cost: Some(21.0), ..Usage::default() };
    assert_eq!(inside(&run).0, Some(2000));
    assert!((inside(&run).1.unwrap() - 20.0).abs() < 1e-9);

    let each = Usage { input: Some(350), cost: Some(3.5), ..Usage::default() };
    run.turns.iter_mut().for_each(|turn| turn.usage = each);
    assert_eq!(inside(&run), (Some(1750), Some(17.5)));
}
