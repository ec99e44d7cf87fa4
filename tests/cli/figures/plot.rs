use super::{factorial, files_in, two_jobs};
use crate::support::Sandbox;

#[test]
fn writes_the_format_that_the_name_asks_for_with_its_data_beside_it() {
    let sandbox = two_jobs();
    for name in ["out/f.svg", "out/f.PNG", "out/f.pdf"] {
        sandbox
            .run(&["plot", "survival", "runs", "--width", "4in", "-o", name])
            .exits(0)
            .says(name);
    }
    assert_eq!(files_in(&sandbox, "out"), ["f.PNG", "f.csv", "f.pdf", "f.svg"]);
    assert!(sandbox.read("out/f.svg").contains("width=\"288pt\""));

    let png = std::fs::read(sandbox.path("out/f.PNG")).unwrap();
    let decoded = resvg::tiny_skia::Pixmap::decode_png(&png).unwrap();
    assert_eq!(decoded.width(), 4 * 300);
    assert!(png.windows(4).any(|chunk| chunk == b"pHYs"));

    let pdf = std::fs::read(sandbox.path("out/f.pdf")).unwrap();
    let pdf = String::from_utf8_lossy(&pdf);
    assert!(pdf.contains("/MediaBox [0 0 288 ") && pdf.contains("/FontFile2"));
    assert!(!pdf.contains("/Subtype /Image"));
}

#[test]
fn one_page_goes_down_a_pipe() {
    let sandbox = two_jobs();
    let svg = sandbox.run(&["plot", "survival", "runs"]).exits(0).stdout;
    assert!(svg.starts_with("<svg") && svg.contains("8 runs of 2 configurations"));
    assert!(svg.contains("by builtin") && svg.contains(">75.0%<") && svg.contains(">$2.00<"));
    let bare = sandbox.run(&["plot", "survival", "runs", "--no-footer"]).exits(0).stdout;
    assert!(!bare.contains("8 runs"));
}

#[test]
fn further_pages_and_families_get_files_of_their_own() {
    let (sandbox, study) = (Sandbox::new(), factorial());
    let plot = |args: &[&str]| {
        sandbox.run(&[&["plot"], args, &study.each_ref().map(String::as_str)].concat())
    };
    plot(&["survival"]).exits(2).says("give -o FILE");
    plot(&["survival", "-o", "out/"]).exits(0);
    plot(&["paired", "-o", "out/p.svg"]).exits(0);
    let files = files_in(&sandbox, "out");
    assert!(files.contains(&"survival.svg".into()) && files.contains(&"survival-p2.svg".into()));
    assert_eq!(files.iter().filter(|name| name.starts_with("p_")).count(), 4, "{files:?}");
}

#[test]
fn a_table_of_the_users_is_not_replaced_by_a_figures_data() {
    let sandbox = two_jobs();
    sandbox.write("out/results.csv", "config,notes\na,b\n");
    sandbox.run(&["plot", "success", "runs", "-o", "out/results.svg"]).exits(0);
    assert_eq!(sandbox.read("out/results.csv"), "config,notes\na,b\n");
    assert!(sandbox.read("out/results.figure.csv").starts_with("config,success,"));
}

#[test]
fn says_why_a_figure_cannot_be_drawn() {
    let sandbox = two_jobs();
    let plot = |kind, output| sandbox.run(&["plot", kind, "runs", "-o", output]).exits(2);
    plot("budget", "f.svg").says("--factors '{model}/{budget}/{tier}'");
    plot("failure-stages", "f.svg").says("--tasks FILE");
    plot("survival", "f.jpg").says("does not end in .svg, .png or .pdf");
    plot("survivor", "f.svg").says("survival");
    assert_eq!(files_in(&sandbox, "."), ["runs"]);
}
