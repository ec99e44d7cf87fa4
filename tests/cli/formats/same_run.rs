//! The same responses give the same run, whatever holds them.

use super::samples::all;
use super::{gzipped, results, runs, shape, tokens};
use crate::support::Sandbox;

#[test]
fn the_same_responses_are_the_same_run_in_every_format_and_encoding() {
    type Encode = fn(&str) -> Vec<u8>;
    let encodings: [(&str, Encode); 5] = [
        ("", |text| text.into()),
        ("", |text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")).into()),
        ("", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        (".gz", |text| gzipped(text.as_bytes())),
        (".zst", |text| zstd::encode_all(text.as_bytes(), 1).unwrap()),
    ];
    for (format, files) in all() {
        for (ending, encode) in encodings {
            let sandbox = Sandbox::new();
            for (name, content) in &files {
                sandbox.write_bytes(&format!("job/{name}{ending}"), encode(content));
            }
            let [run] = &runs(&sandbox)[..] else { panic!("{format} is not one run") };
            let thoughts: Vec<_> = run.turns.iter().map(|turn| turn.thought.as_str()).collect();
            assert_eq!(run.info.format, format);
            assert_eq!(
                (shape(run), thoughts),
                (vec![2, 1, 0], vec!["Look.", "Test.", "Done."]),
                "{format}"
            );
            assert_eq!(results(run), ["out of ls", "out of pwd", "out of pytest"], "{format}");
            assert_eq!(tokens(run), (Some(600), Some(60)), "{format}");
            let peak = run.turns.iter().filter_map(|turn| turn.usage.input).max();
            assert!(matches!(peak, Some(300) | None), "{format}: {peak:?}");
        }
    }
}

#[test]
fn every_format_of_one_file_can_come_on_standard_input() {
    for (format, files) in all().into_iter().filter(|(_, files)| files.len() == 1) {
        let sandbox = Sandbox::new();
        sandbox.write_bytes("piped", gzipped(files[0].1.as_bytes()));
        let input = std::fs::File::open(sandbox.path("piped")).unwrap();
        let finished =
            crate::support::Finished::of(sandbox.command(&["runs", "-"]).stdin(input)).exits(0);
        assert_eq!(
            (finished.column("format"), finished.column("turns")),
            (vec![format.into()], vec!["3".into()])
        );
    }
}
