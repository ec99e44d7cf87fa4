//! The same labels, saved and laid out in different ways.

use super::*;

#[test]
fn untidy_files_give_the_clean_result() {
    let name = |label| match label {
        'L' => "localize",
        'F' => " Fix ",
        _ => "V - Verify",
    };
    let typed = table("Labels, second try\n\nTask;Turn;Label", PERSON, |task, turn, label| {
        format!("{task};{turn}.0;{}\r\n;;\r", name(label))
    });
    let mut lines: Vec<_> = plain(PERSON).lines().map(|line| line.replace(',', "\t")).collect();
    lines[1..].reverse();
    let utf16 = format!("\u{feff}{}", lines.join("\r\n"));
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let json = table("", PERSON, |task, turn, label| {
        format!(r#"{{"instance_id": "{task}", "step": {turn}, "label": "{label}"}}"#)
    });
    let clean = assert_clean(against_judge("ann.csv", plain(PERSON), &[]));
    for content in [typed.into_bytes(), utf16, json.into_bytes()] {
        assert_eq!(assert_clean(against_judge("ann.txt", content, &[])), clean);
    }
}

#[test]
fn long_and_wide_files_give_the_same_pair() {
    let sandbox = Sandbox::new();
    let by = |who: &str, labels| table("", labels, |t, n, label| format!("{t},{n},{who},{label}"));
    sandbox.write(
        "long.csv",
        format!("task,turn,annotator,phase{}{}", by("bob", PERSON), by("ann", JUDGE)),
    );
    let people = units(PERSON);
    let wide = table("task,turn,ann,bob,remark", JUDGE, |task, turn, label| {
        let other = people.iter().find(|unit| unit.0 == task && unit.1 == turn).unwrap().2;
        format!("{task},{turn},{label},{other},hard to say")
    });
    sandbox.write("wide.csv", wide);
    let long = assert_clean(sandbox.run(&["agree", "long.csv"]));
    assert_eq!((&*long["a"], &*long["b"]), ("ann", "bob"));
    assert_eq!(assert_clean(sandbox.run(&["agree", "wide.csv"])), long);
}

#[test]
fn options_name_one_files_columns() {
    let theirs = table("problem,n,who,first,second", PERSON, |task, turn, label| {
        format!("{task},{},cy,O,{label}", turn - 1)
    });
    against_judge("b.csv", &theirs, &[]).exits(2).says("--key");
    let options =
        ["--key", "b.csv:task=problem,turn=n", "--rater", "who", "--from-zero", "b.csv", "--label"];
    against_judge("b.csv", &theirs, &options[..6]).exits(2).says("which of `first`, `second`");
    against_judge("b.csv", &theirs, &[&options[..], &["third"]].concat()).exits(2).says("`third`");
    let row = assert_clean(against_judge("b.csv", &theirs, &[&options[..], &["second"]].concat()));
    assert_eq!(row["b"], "cy");
}

#[test]
fn a_source_joins_from_another_folder_and_a_run_through_a_third_file() {
    let sandbox = Sandbox::new();
    let judge = table("run,source,turn,label,labeller", JUDGE, |t, n, l| {
        format!("r{t},jobs/{t}/log.json,{n},{l},gpt")
    });
    let by_path = table("source,turn,label", PERSON, |t, n, l| {
        format!("C:\\work\\jobs\\{t}\\log.json,{n},{l}")
    });
    let by_run = table("run,turn,label", PERSON, |t, n, l| format!("r{t},{n},{l}"));
    sandbox.write("j.csv", judge).write("ann.csv", by_path).write("bob.csv", by_run);
    let finished = sandbox.run(&["agree", "ann.csv", "bob.csv", "j.csv"]).exits(0);
    assert_eq!(finished.column("units"), ["10", "10", "10"]);
    assert_eq!(finished.column("agreement"), ["1.0", "0.8", "0.8"]);
}

#[test]
fn labels_of_ones_own_work_and_a_blank_is_no_class() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "item,label\n1,Y\n2,N\n3,N\n4,\n5,Y\n");
    sandbox.write("b.csv", "item,label\n3,y\n2.0,n\n1,y\n4,n\n5,NA\n6,y\n");
    let finished = sandbox.run(&["agree", "a.csv", "b.csv"]).exits(0);
    let row =
        finished.says("a (custom): 1 of 4 units did not match").says("2 of 5").rows().remove(0);
    assert_eq!([&row["scheme"], &row["units"], &row["only_b"]], ["custom", "3", "2"]);
    assert_near(&row, "kappa", 0.4);
}

#[test]
fn each_worksheet_is_an_annotator() {
    let mut book = rust_xlsxwriter::Workbook::new();
    for (name, labels) in [("ann", PERSON), ("bob", JUDGE)] {
        let tab = book.add_worksheet().set_name(name).unwrap();
        for (line, row) in plain(labels).lines().zip(0..) {
            tab.write_row(row, 0, line.split(',')).unwrap();
        }
    }
    let finished = against_judge("team.xlsx", book.save_to_buffer().unwrap(), &[]);
    assert_eq!(finished.column("b"), ["ann", "bob", "bob"]);
    assert_clean(finished);
}
