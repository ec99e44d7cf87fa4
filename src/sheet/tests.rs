use super::*;

const WORDS: [&str; 3] = ["task", "turn", "label"];

fn sheet(bytes: impl AsRef<[u8]>) -> Result<Sheet> {
    only(parse(bytes.as_ref(), &Wanted { words: &WORDS, keep: &|_| true })?)
}

fn values(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let sheet = sheet(bytes).unwrap();
    let columns = WORDS.map(|word| sheet.column(&[word]).unwrap());
    sheet.rows().map(|row| columns.map(|column| row.cell(column)).join("/")).collect()
}

#[test]
fn every_form_of_a_table_reads_alike() {
    let tabbed = "\u{feff}task\tturn\tlabel\r\na\t1\tF\r\nb\t2\t\r\n";
    let utf16: Vec<u8> = tabbed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(values(utf16), ["a/1/F", "b/2/"]);
    for text in [
        tabbed,
        "task,turn,label\na,1,F\nb,2",
        "[draft] Labels, by task\nTask:;a\n\n Task ;TURN;Label;\n---;---;---\na;1; F \n;;\nb;2;;\n",
        "task,turn,label\ra,1,\"F\"\rtask,turn,label\rb,2,\r",
        r#"[{"task": "a", "turn": 1, "label": "F"}, {"turn": 2, "Task": "b", "label": NaN}]"#,
        "{\"task\": \"a\", \"turn\": 1, \"label\": \"F\"}\n\n{\"task\": \"b\", \"turn\": 2}\n",
        r#"{"a": {"turn": 1, "label": "F"}, "b": {"turn": 2, "label": null}}"#,
        r#"{"n": 2, "rows": [{"task": "a", "turn": 1, "label": "F"}, {"task": "b", "turn": 2}]}"#,
    ] {
        assert_eq!(values(text), ["a/1/F", "b/2/"], "{text}");
    }
}

#[test]
fn a_workbook_gives_the_worksheet_that_has_the_columns() {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "Label each turn").unwrap();
    let tab = book.add_worksheet();
    tab.write_row(2, 1, WORDS).unwrap().write_row(4, 1, ["a", "", "F"]).unwrap();
    tab.write(4, 2, 3.0).unwrap();
    let bytes = book.save_to_buffer().unwrap();
    assert_eq!(values(&bytes), ["a/3/F"]);
    assert_eq!(sheet(&bytes).unwrap().row(0).place(), ", sheet Sheet2, row 5");
}

#[test]
fn a_row_knows_its_line_past_blank_and_broken_ones() {
    let sheet = sheet("task,label\r\n\r\n\"a\r\nb\",F\r\n\r\nc,'=L\r\n").unwrap();
    assert_eq!(sheet.rows().map(Row::place).collect::<Vec<_>>(), [", line 3", ", line 6"]);
    assert_eq!(sheet.row(1).cell(1), "=L");
}

#[test]
fn a_null_is_told_from_empty_text() {
    let sheet = sheet(r#"[{"task": null, "meta": {"n": [1]}}, {"task": ""}]"#).unwrap();
    assert_eq!(sheet.rows().map(|row| row.raw(0)).collect::<Vec<_>>(), [None, Some("")]);
    assert_eq!((sheet.name(1), sheet.row(0).cell(1)), ("meta.n", "[1]"));
}

#[test]
fn a_broken_table_is_refused_with_its_place() {
    for (text, message) in [
        ("task,label\na,\"F\nb,L\n", "line 2: a quote is never closed"),
        ("task,label\na,b,F\n", "line 2 has more cells"),
        ("{\"task\": \"a\"}\n{\"task\": ", "line 2"),
        (r#"{"task": {"0": "a"}, "label": {"0": "F"}}"#, "laid out by column"),
        (r#"{"columns": ["task"], "index": [0], "data": [["a"]]}"#, "laid out by column"),
        (" \n", "empty"),
    ] {
        let error = sheet(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn no_text_makes_the_reader_panic() {
    let pieces = [
        "task", ",", ";", "\"", "\n", "\r", "{", "}", "[", "]", ":", "1", "é", "\"a\"", "\u{feff}",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut read = 0;
    for _ in 0..3_000 {
        let text: String = (0..random.usize(..14)).filter_map(|_| random.choice(pieces)).collect();
        if let Ok(sheet) = sheet(text) {
            read += sheet.rows().filter(|row| !row.place().is_empty()).count();
        }
    }
    assert!(read > 0);
}
