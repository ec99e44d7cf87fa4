use regex::Regex;

use super::{FIX, LOOK, factorial, files_in, job, run, two_jobs};
use crate::support::{Finished, Sandbox, csv_rows, repository};

/// A report with SVG figures only, which is quick.
fn report(sandbox: &Sandbox, args: &[&str]) -> Finished {
    sandbox.run(&[&["report", "-o", "out", "--figures", "svg"], args].concat())
}

#[test]
fn the_page_stands_alone_and_links_to_every_file() {
    let sandbox = two_jobs();
    sandbox.run(&["report", "runs", "-o", "out"]).exits(0).says("Wrote out/index.html");
    let page = sandbox.read("out/index.html");
    assert!(page.contains("<svg") && !page.contains("src=") && !page.contains("<script"));
    let links = Regex::new(r#"href="([^"]+)""#).unwrap();
    let mut linked = Vec::new();
    for link in links.captures_iter(&page).map(|found| found[1].to_owned()) {
        match link.strip_prefix('#') {
            Some(id) => assert!(page.contains(&format!("id=\"{id}\"")), "{link}"),
            None => linked.push(link),
        }
    }
    linked.sort();
    linked.dedup();
    let within = |folder: &'static str| {
        let names = files_in(&sandbox, &format!("out/{folder}")).into_iter();
        names.map(move |name| format!("{folder}/{name}"))
    };
    assert_eq!(linked, within("figures").chain(within("tables")).collect::<Vec<_>>());
    assert!(linked.contains(&"figures/survival.pdf".to_owned()));
}

#[test]
fn findings_come_first_and_then_the_survival_grid() {
    let sandbox = two_jobs();
    report(&sandbox, &["runs"]).exits(0);
    let page = sandbox.read("out/index.html");
    let marks = ["<h2>Findings", "figures/survival.svg", "tables/results.csv", "<h2>What was read"];
    assert!(marks.map(|mark| page.find(mark).expect(mark)).is_sorted());
}

#[test]
fn says_what_would_bring_in_what_is_missing() {
    let sandbox = two_jobs();
    report(&sandbox, &["runs"]).exits(0);
    let page = sandbox.read("out/index.html");
    let stages = page.split("<h2>Failure stages").nth(1).unwrap().split("<h2>").next().unwrap();
    assert!(stages.contains("<code>--tasks FILE</code>"), "{stages}");
    assert!(page.contains("<code>plot budget</code>") && page.contains("<code>--factors"));
}

#[test]
fn the_factorial_example_shows_every_figure() {
    let sandbox = Sandbox::new();
    report(&sandbox, &factorial().each_ref().map(String::as_str)).exits(0);
    let files = files_in(&sandbox, "out/figures");
    for line in sandbox.run(&["plot"]).exits(0).stdout.lines() {
        let kind = line.split(' ').next().unwrap();
        let is_of_kind = |name: &String| name.split(['_', '.']).next() == Some(kind);
        assert!(files.iter().any(is_of_kind), "{kind} is not in {files:?}");
    }
    // Each kind has a section that suits it.
    assert!(!sandbox.read("out/index.html").contains("<h2>More"));
}

#[test]
fn benchmarks_get_figures_of_their_own() {
    let sandbox = Sandbox::new();
    report(&sandbox, &[&repository("data/example/swe"), &repository("data/example/terminal")])
        .exits(0);
    let mut grids = files_in(&sandbox, "out/figures");
    grids.retain(|name| name.starts_with("survival") && name.ends_with(".svg"));
    let drawn: Vec<String> =
        grids.iter().map(|name| sandbox.read(&format!("out/figures/{name}"))).collect();
    let having = |band| drawn.iter().filter(|svg| svg.contains(band)).count();
    assert_eq!((drawn.len(), having("Localize"), having("Understand")), (2, 1, 1));
}

#[test]
fn a_log_that_cannot_be_read_is_named_and_the_rest_are_reported() {
    let sandbox = two_jobs();
    sandbox.write("runs/hasty/cut.json", r#"{"schema_version": "ATIF-v1.6", "steps": [{"sou"#);
    report(&sandbox, &["runs"]).exits(1).says("cut.json");
    let page = sandbox.read("out/index.html");
    assert!(
        page.contains("class=\"alert\"") && page.contains("cut.json") && page.contains("8 logs")
    );
    assert_eq!(
        csv_rows(&sandbox.read("out/tables/not-read.csv"))[0]["source"],
        "runs/hasty/cut.json"
    );
}

#[test]
fn names_stay_text_and_credentials_stay_out() {
    let sandbox = two_jobs();
    let key = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    for name in ["<img onerror=x>&amp;", &format!("with {key}")] {
        job(&sandbox, name, &[run(0, &[LOOK, FIX], true, 1.0)]);
        sandbox.write(&format!("runs/{name}/cut.json"), "{\"steps\": [");
    }
    report(&sandbox, &["runs"]).exits(1);
    assert!(sandbox.read("out/index.html").contains("&lt;img onerror=x&gt;&amp;amp;"));
    for entry in walkdir::WalkDir::new(sandbox.path("out")).into_iter().map(Result::unwrap) {
        let Ok(text) = std::fs::read_to_string(entry.path()) else { continue };
        let name = entry.path().display().to_string();
        assert!(!text.contains("a1B2c3D4e5F6") && !name.contains("a1b2c3"), "{name}");
        let is_markup = name.ends_with(".html") || name.ends_with(".svg");
        assert!(!(is_markup && text.contains("<img")), "{name}");
    }
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    let sandbox = two_jobs();
    // The list of files holds a hash of each.
    let [first, second] = ["a", "b"].map(|folder| {
        sandbox.run(&["report", "runs", "-o", folder, "--width", "one"]).exits(0);
        sandbox.read(&format!("{folder}/.trajlab-report"))
    });
    assert!(first.contains("survival.png") && first.contains("survival.pdf"));
    assert_eq!(first, second);
}

#[test]
fn writing_again_removes_only_what_the_last_report_left() {
    let sandbox = two_jobs();
    report(&sandbox, &["runs"]).exits(0);
    assert!(sandbox.path("out/figures/differences.svg").exists());
    sandbox.write("out/figures/mine.svg", "mine").write("out/tables/comparisons.tex", "edited");
    report(&sandbox, &["runs/careful"]).exits(0);
    assert!(!sandbox.path("out/figures/differences.svg").exists());
    assert_eq!(sandbox.read("out/figures/mine.svg"), "mine");
    assert_eq!(sandbox.read("out/tables/comparisons.tex"), "edited");
}

#[test]
fn a_file_that_no_report_wrote_is_not_replaced() {
    let sandbox = two_jobs();
    sandbox.write("out/index.html", "my site");
    report(&sandbox, &["runs"]).exits(2).says("out/index.html is not from an earlier report");
    assert_eq!(files_in(&sandbox, "out"), ["index.html"]);
    assert_eq!(sandbox.read("out/index.html"), "my site");
}

#[test]
fn a_list_of_files_cannot_reach_out_of_its_folder() {
    let sandbox = two_jobs();
    let hash = blake3::hash(b"notes").to_hex();
    sandbox.write("notes.txt", "notes");
    sandbox
        .write("out/.trajlab-report", format!("trajlab report 1\n{} ../notes.txt\n", &hash[..16]));
    report(&sandbox, &["runs"]).exits(0);
    assert_eq!(sandbox.read("notes.txt"), "notes");
}

#[test]
fn a_report_among_the_logs_is_not_read_as_one() {
    let sandbox = two_jobs();
    let args = ["report", "runs", "-o", "runs/report", "--figures", "svg"];
    sandbox.run(&args).exits(0);
    sandbox.run(&args).exits(0).says("Read 8 logs of 2 configurations");
}
