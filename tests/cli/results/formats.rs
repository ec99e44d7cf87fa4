use std::process::Command;

use super::*;

#[test]
fn a_supported_difference_gets_a_star_and_each_models_best_rate_is_bold() {
    let configs = [
        ("a,m1,T0", "11111110"),
        ("b,m1,T4", "11111100"),
        ("c,m2,T0", "00000000"),
        ("d,m2,T4", "11111111"),
    ];
    let sandbox = outcomes("config,model,tier", &configs);
    let table = |format: &str| {
        run(&sandbox, &format!("table results outcomes.csv --format {format}")).stdout
    };
    assert_has(&table("markdown"), "| T0 | **87.5** | 0.0 |\n| T4 | 75.0 | **100.0\\*** |");
    assert_has(&table("latex"), r"T4 & 75.0 & \textbf{100.0}\rlap{$^{*}$} \\");
    assert_has(&table("latex"), r"\multicolumn{1}{c}{m2} \\");
    assert_has(&table("table"), "100.0*†");
    assert_has(&table("table"), "† each model's highest rate.");
}

#[test]
#[ignore = "needs pdflatex with booktabs"]
fn latex_compiles_whatever_the_names() {
    let latin: String = ('¡'..='ſ').collect();
    let awkward = [
        r"\input{/nowhere}",
        "[1] 50% & $5 #1_a^b~{",
        "*a<b>|`!--",
        "(模型) 🙂 κ",
        "^^M\n%",
        &latin,
    ];
    let mut names: Vec<String> =
        awkward.iter().map(|name| format!("\"{name}\",\"{name}\"")).collect();
    names.extend((0..50).map(|number| format!("plain {number},m")));
    let configs: Vec<_> = names.iter().map(|name| (name.as_str(), "0110")).collect();
    let sandbox = outcomes("config,model", &configs);
    run(&sandbox, "compare outcomes.csv -o compare.tex").exits(0);
    run(&sandbox, "table results outcomes.csv --columns model -o results.tex").exits(0);
    let mut body = "\\input{compare}\n\n\\input{results}\n\n".to_owned();
    for kind in ["results", "comparisons", "length", "endings-paired", "failure-stages"] {
        body += &(on_example(&format!("table {kind} --format latex")).exits(0).stdout + "\n");
    }
    let preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}";
    sandbox.write("paper.tex", format!("{preamble}\n{body}\\end{{document}}\n"));
    let mut latex = Command::new("pdflatex");
    latex.args(["-halt-on-error", "-interaction=nonstopmode", "paper.tex"]);
    let finished = Finished::of(latex.current_dir(sandbox.path("")));
    assert_eq!(finished.status, 0, "{}", finished.stdout);
}

#[test]
fn a_files_name_never_belies_its_format() {
    let sandbox = outcomes("config", &[("a", "10")]);
    run(&sandbox, "table results outcomes.csv -o results.xlsx").exits(2).says(".parquet");
    run(&sandbox, "table results outcomes.csv -o results.tsv").exits(0);
    assert!(sandbox.read("results.tsv").starts_with("config\tsuccess\t"));
}
