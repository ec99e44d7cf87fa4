//! `sample`, `agree`, `--labels` and `report --human`.

mod exports;
mod faults;
mod figures;
mod kept;
mod oracle;
mod relabel;
mod report;
mod sample;
mod shapes;

use crate::support::{CsvRow, Finished, Sandbox, shell_log, trial_result};

/// Two runs of five turns. The raters agree on 0.8 of them, and would on 0.28 by chance.
const JUDGE: &str = "LLFVO LRFVV";
const PERSON: &str = "LLFVV LLFVV";
const KAPPA: f64 = 0.52 / 0.72;

/// Each unit of such a string, as its task, turn and label.
fn units(labels: &str) -> Vec<(String, usize, char)> {
    let run = |(run, labels): (usize, &str)| {
        labels
            .chars()
            .zip(1..)
            .map(|(label, turn)| (format!("t{run}"), turn, label))
            .collect::<Vec<_>>()
    };
    labels.split(' ').enumerate().flat_map(run).collect()
}

/// A table with this header, and with a line for each unit.
fn table(header: &str, labels: &str, line: impl Fn(&str, usize, char) -> String) -> String {
    let lines =
        units(labels).into_iter().map(|(task, turn, label)| line(&task, turn, label) + "\n");
    format!("{header}\n{}", lines.collect::<String>())
}

fn plain(labels: &str) -> String {
    table("task,turn,label", labels, |task, turn, label| format!("{task},{turn},{label}"))
}

/// Runs `agree` on the judge's file and one other.
fn against_judge(name: &str, content: impl AsRef<[u8]>, options: &[&str]) -> Finished {
    let sandbox = Sandbox::new();
    sandbox.write("judge.csv", plain(JUDGE)).write_bytes(name, content);
    sandbox.run(&[&["agree", "judge.csv", name], options].concat())
}

fn number(row: &CsvRow, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("{column} is {:?}", row[column]))
}

#[track_caller]
fn assert_near(row: &CsvRow, column: &str, expected: f64) {
    let found = number(row, column);
    assert!(
        (found - expected).abs() <= 1e-12 + 1e-9 * expected.abs(),
        "{column}: {found}, not {expected}"
    );
}

/// Asserts that the other file was read as `PERSON`.
#[track_caller]
fn assert_clean(finished: Finished) -> CsvRow {
    let row = finished.exits(0).rows().remove(0);
    assert_eq!(row["units"], "10");
    assert_near(&row, "kappa", KAPPA);
    row
}

/// Harbor jobs `small` and `large` with this many tasks each. A third of the runs are resolved.
fn study(tasks: usize, commands: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (model, task) in ["small", "large"].iter().flat_map(|m| (0..tasks).map(move |t| (m, t))) {
        let (name, reward) = (format!("toy__lib-{task}"), f64::from(task % 3 == 0));
        let trial = format!("jobs/{model}/{name}__x");
        sandbox.write(&format!("{trial}/agent/trajectory.json"), shell_log(commands));
        sandbox.write(&format!("{trial}/result.json"), trial_result(&name, model, Some(reward)));
    }
    sandbox
}
