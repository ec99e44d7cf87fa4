//! What is asked of each provider, and what becomes of its answers.

use serde_json::json;
use trajlab::label::builtin::SURE;

use super::mock::{Mock, Play};
use super::{ANTHROPIC, COMPATIBLE, OPENAI, label, study, symbols};
use crate::support::{Sandbox, shell_log};

#[test]
fn each_provider_accepts_the_request_and_names_the_labels() {
    let sandbox = study(1, 6);
    for judge in
        [OPENAI, ANTHROPIC, COMPATIBLE, "azure/gpt-5.5", "gemini/flash", "openrouter/vendor/routed"]
    {
        let mock = Mock::sound();
        let finished = label(&sandbox, &mock, &format!("{judge} --effort high")).exits(0);
        assert_eq!(symbols(&finished), "LRFVOL");
        let row = &finished.rows()[0];
        assert_eq!([&row["labeller"], &row["reason"], &row["confidence"]], [judge, "why", ""]);
        let [call] = &mock.calls()[..] else { panic!("{judge} took more than one request") };
        let efforts = ["/reasoning_effort", "/output_config/effort", "/reasoning/effort"];
        assert_eq!(efforts.iter().find_map(|path| call.body.pointer(path)), Some(&json!("high")));
        assert_eq!(call.body.get("temperature"), None);
    }
}

#[test]
fn requests_share_a_prefix_that_can_be_cached() {
    let mock = Mock::sound();
    label(&study(2, 2), &mock, ANTHROPIC).exits(0);
    let [a, b] = &mock.calls()[..] else { panic!() };
    assert_eq!(a.body["system"][0]["cache_control"]["type"], "ephemeral");
    assert_eq!((a.system(), a.schema()), (b.system(), b.schema()));
}

#[test]
fn a_temperature_is_sent_when_asked_for_and_its_rejection_is_explained() {
    let (sandbox, mock) = (study(3, 2), Mock::sound());
    label(&sandbox, &mock, &format!("{OPENAI} --temperature 0.6"))
        .exits(2)
        .says("the model rejects --temperature");
    assert_eq!(mock.calls().len(), 1);
    label(&sandbox, &mock, &format!("{ANTHROPIC} --temperature 0.6")).exits(0);
    assert_eq!(mock.calls()[1].body["temperature"], 0.6);
}

#[test]
fn a_hosted_model_behind_an_unknown_address_is_asked_in_its_own_way() {
    let mock = Mock::sound();
    let finished = label(&study(3, 2), &mock, "compatible/gpt-5.5").exits(0);
    assert_eq!(symbols(&finished), "LRLRLR");
    assert_eq!(mock.calls().len(), 2 + 3);
}

#[test]
fn extra_fields_reach_the_server_unless_the_budget_rests_on_them() {
    let (sandbox, mock) = (study(1, 1), Mock::sound());
    label(&sandbox, &mock, r#"compatible/local --extra-body {"chat_template_kwargs":{"a":1}}"#)
        .exits(0);
    assert_eq!(mock.calls()[0].body["chat_template_kwargs"], json!({"a": 1}));
    label(&sandbox, &mock, r#"compatible/local --extra-body {"n":5}"#)
        .exits(2)
        .says("cannot set n");
}

#[test]
fn a_later_window_is_told_of_the_fix() {
    let (sandbox, mock) = (Sandbox::new(), Mock::sound());
    let commands = ["ls", "sed -i 's/a/b/' src/app.py", "ls src", "python -c 'import app'"];
    sandbox.write("job/repo__1.json", shell_log(&commands));
    let finished =
        label(&sandbox, &mock, "compatible/local --units-per-request 3 --concurrency 1").exits(0);
    assert_eq!(symbols(&finished), "LRFV");
    assert_eq!(mock.asked(), [[1, 2], [3, 4]]);
    let second = mock.calls()[1].user().to_owned();
    assert!(second.contains("NOTE turn 2 first wrote to the source file| src/app.py"), "{second}");
    assert!(!second.contains("sed -i"));
}

#[test]
fn only_unsure_units_are_sent_and_each_row_says_who_labelled_it() {
    let (sandbox, mock) = (Sandbox::new(), Mock::sound());
    let commands =
        ["cat src/app.py", "frobnicate -a", "sed -i s/a/b/ src/app.py", "git stash", "make"];
    sandbox.write("job/repo__1.json", shell_log(&commands));
    let built_in = sandbox.run(&["label", "job", "--taxonomy", "swe"]).exits(0).rows();
    let is_unsure = |turn: &usize| built_in[turn - 1]["confidence"].parse::<f64>().unwrap() < SURE;
    let unsure: Vec<usize> = (1..=commands.len()).filter(is_unsure).collect();
    assert!((1..commands.len()).contains(&unsure.len()), "these commands must be of both kinds");

    let judged = label(&sandbox, &mock, "compatible/local --only-unsure").exits(0).rows();
    assert_eq!(mock.asked(), [unsure]);
    let refusing = Mock::new(|_| Play::Ending("content_filter"));
    let refused = label(&sandbox, &refusing, "openai/gpt-5.5 --only-unsure").exits(1).rows();
    for (index, row) in built_in.iter().enumerate() {
        if is_unsure(&(index + 1)) {
            assert_eq!([&judged[index]["labeller"], &refused[index]["label"]], [COMPATIBLE, ""]);
        } else {
            assert_eq!([&judged[index], &refused[index]], [row, row]);
        }
    }
}

#[test]
fn votes_give_the_majority_and_its_share() {
    let votes = [["L", "F"], ["V", "F"], ["V", "F"], ["O", "F"]];
    let mock = Mock::new(move |call| call.answer((1..).zip(votes[call.index])));
    let sandbox = study(1, 2);
    assert_eq!(symbols(&label(&sandbox, &mock, COMPATIBLE).exits(0)), "LF");
    let finished = label(&sandbox, &mock, "compatible/local --votes 4").exits(0);
    assert_eq!(symbols(&finished), "VF");
    let shares: Vec<f64> =
        finished.column("confidence").iter().map(|share| share.parse().unwrap()).collect();
    assert_eq!(shares, [0.5, 1.0]);
}

#[test]
fn one_vote_of_three_is_no_majority() {
    let mock =
        Mock::new(|call| if call.index == 0 { Play::Labels } else { Play::Text("No.".into()) });
    assert_eq!(symbols(&label(&study(1, 1), &mock, "compatible/local --votes 3").exits(1)), "-");
}

#[test]
fn actions_are_judged_too() {
    let (sandbox, mock) = (study(1, 3), Mock::sound());
    assert_eq!(
        symbols(&label(&sandbox, &mock, "compatible/local --taxonomy terminal").exits(0)),
        "ISC"
    );
}

pub const MOODS: &str = r##"
name = "moods"
unit = "turn"
question = "How sure is the agent?"
[[label]]
symbol = "bold"
name = "Bold"
colour = "#ff0000"
definition = "It acts without looking."
[[label]]
symbol = "shy"
name = "Shy"
colour = "#0000ff"
definition = "It looks twice."
"##;

#[test]
fn a_users_taxonomy_needs_only_its_definitions() {
    let (sandbox, mock) = (study(1, 2), Mock::sound());
    sandbox.write("moods.toml", MOODS);
    let finished = label(&sandbox, &mock, "openai/gpt-5.5 --taxonomy moods.toml").exits(0);
    assert_eq!(finished.column("label"), ["bold", "shy"]);
    assert!(mock.calls()[0].system().contains("`shy` (Shy): It looks twice."));
}

#[test]
fn a_users_prompt_replaces_ours_but_not_the_fence() {
    let (sandbox, mock) = (study(1, 1), Mock::sound());
    sandbox
        .write("mine.md", "\u{feff}Be brief.\r\n{{ question }}")
        .write("bad.md", "\n{{ nothing }}");
    label(&sandbox, &mock, "compatible/local --prompt mine.md").exits(0);
    let system = mock.calls()[0].system().to_owned();
    assert!(
        system.starts_with("Be brief.\nWhat was the purpose of this turn?\n\n## The log"),
        "{system}"
    );
    label(&sandbox, &mock, "compatible/local --prompt swe=mine.md")
        .exits(0)
        .says("with no request");
    label(&sandbox, &mock, "compatible/local --prompt bad.md")
        .exits(2)
        .says("bad.md: undefined value")
        .says(":2");
    sandbox.write("empty.md", "\n");
    label(&sandbox, &mock, "compatible/local --prompt empty.md").exits(2).says("is empty");
}

#[test]
fn mistaken_options_are_explained() {
    let sandbox = study(1, 1);
    let run = |options: &[&str]| {
        sandbox.run(&[&["label", "job", "--dry-run", "--judge"], options].concat()).exits(2)
    };
    run(&["gpt-5.5"]).says("The providers are openai, anthropic");
    sandbox.run(&["label", "job", "--judge", "compatible/x"]).exits(2).says("--base-url");
    run(&["compatible/x", "--base-url", "localhost:8000"]).says("must be a URL");
    run(&["gemini/x", "--batch"]).says("--batch needs an openai/ or anthropic/ judge");
    run(&["builtin"]).says("give --judge PROVIDER/MODEL");
}
