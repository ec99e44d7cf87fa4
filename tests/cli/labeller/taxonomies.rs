//! Choosing a taxonomy, and users' own.

use serde_json::json;

use crate::support::{Sandbox, shell_log};

const OWN: &str = r##"builtin = "swe"

[[label]]
symbol = "look"
definition = "Reads or experiments."
from = ["L", "R"]

[[label]]
symbol = "act"
color = "#aa3377"
definition = "All else."
from = ["F", "V", "O"]
"##;

const LABEL: [&str; 4] = ["label", "run.json", "--taxonomy", "own.toml"];

fn sandbox_with(taxonomy: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("run.json", shell_log(&["ls", "sed -i s/a/b/ a.py", "pytest"]));
    sandbox.write("own.toml", taxonomy);
    sandbox
}

#[test]
fn a_users_labels_take_the_built_in_ones() {
    for text in [OWN.to_owned(), format!("\u{feff}{}", OWN.replace('\n', "\r\n"))] {
        assert_eq!(
            sandbox_with(&text).run(&LABEL).exits(0).column("label"),
            ["look", "act", "act"]
        );
    }
}

#[test]
fn a_file_may_extend_a_built_in_taxonomy() {
    let sandbox = sandbox_with("extends = 'swe'\n[[label]]\nsymbol = 'F'\nname = 'Repair'");
    assert_eq!(sandbox.run(&LABEL).exits(0).column("label"), ["L", "F", "V"]);
    assert!(sandbox.run(&["show", "run.json", "--taxonomy", "own.toml"]).stdout.contains("Repair"));
}

#[test]
fn definitions_alone_need_a_judge() {
    let label = |symbol| format!("[[label]]\nsymbol = '{symbol}'\ndefinition = 'Some.'\n");
    let sandbox = sandbox_with(&format!("unit = 'turn'\n{}{}", label("a"), label("b")));
    sandbox.run(&LABEL).exits(2).says("give --judge");
}

#[test]
fn a_faulty_file_gets_its_line_and_the_cause() {
    let faults = [
        ("\"act\"", "\"look\"", "line 9: a second label has the symbol \"look\""),
        ("#aa3377", "pink", "line 10: \"pink\" is not a colour"),
        ("color", "hue", "line 10: unknown field `hue`"),
        ("definition = \"All else.\"", "", "line 9: act has no `definition`"),
        ("\"L\", \"R\"", "\"L\", \"Q\"", "line 6: swe has no label \"Q\""),
        ("\"L\", \"R\"", "\"L\"", "line 1: no label takes swe's R"),
        ("\"F\", \"V\"", "\"F\", \"L\"", "line 12: look and act both take L"),
        ("builtin = \"swe\"", "unit = \"turn\"", "line 6: `from` needs a built-in labeller"),
        (
            "\n\n",
            "\nunit = \"action\"\n",
            "line 1: swe labels each turn, and this file each action",
        ),
        ("color = \"#aa3377\"", "phase = \"Late\"", "line 6: look has no `phase`"),
        ("\"look\"", "look", "line 4: "),
    ];
    for (sound, faulty, message) in faults {
        let sandbox = sandbox_with(&OWN.replacen(sound, faulty, 1));
        sandbox.run(&LABEL).exits(2).says(&format!("own.toml, {message}"));
    }
}

#[test]
fn a_run_with_no_task_id_is_told_by_its_prompt_and_paths() {
    let runs = [
        ("Here is a repository. Please resolve this issue: totals are off.", "ls", "swe"),
        ("Totals are off.", "cd /testbed && ls", "swe"),
        ("Recover the lost rows of /app/shop.db.", "ls /app", "terminal"),
        ("Set up a git repository that deploys on push.", "ls", "terminal"),
    ];
    for (prompt, command, taxonomy) in runs {
        let sandbox = Sandbox::new();
        let mut log = shell_log(&[command]);
        log["steps"][0]["message"] = json!(prompt);
        sandbox.write("run.json", log);
        sandbox.run(&["label", "run.json"]).exits(0).says(&format!("Taxonomy: {taxonomy}."));
    }
}
