//! Commands that are broken, huge or nested without end.

use super::rows;
use crate::support::shell_log;

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), middle.to_owned(), close.repeat(depth)].concat()
}

/// Each command's label and confidence.
fn labelled(commands: &[String]) -> Vec<(String, f64)> {
    let commands: Vec<_> = commands.iter().map(String::as_str).collect();
    let rows = rows(shell_log(&commands), &["--taxonomy", "terminal"]);
    rows.iter().map(|row| (row["label"].clone(), row["confidence"].parse().unwrap())).collect()
}

#[test]
fn deep_shell_keeps_its_label_with_less_confidence() {
    let commands = [
        nested("( ", "pytest", " )", 20_000),
        nested("case a in a) ", "pytest", "\nesac", 60),
        nested("if true; then ", "pytest", "; fi", 5000),
        "for x in; done; pytest )".to_owned(),
    ];
    for (label, confidence) in labelled(&commands) {
        assert!(label == "T" && confidence < 0.7, "{label} {confidence}");
    }
}

#[test]
fn endless_work_is_cut_short() {
    let python = |code: String| format!("python - <<'E'\n{code}\nE");
    let commands = [
        nested("echo $(", "ls", ")", 20_000),
        nested("sudo ", "ls", "", 20_000),
        format!("a=aaaa; {} echo $a", "a=$a$a; ".repeat(200)),
        nested("for i in a b c d e f g h i j k l m n o p; do ", "touch $i; rm $i", "; done", 8),
        "echo 'sh a.sh; sh a.sh; sh a.sh' > a.sh; sh a.sh".to_owned(),
        python(nested("[", "1", "]", 50_000) + " = 1\nwrite"),
        python(nested("", "write", "+1", 100_000)),
        python(nested("-", "write", "", 2900)),
        python(format!("s = 'write'\n{}", "s = s + s\n".repeat(200))),
        python("def f(a):\n open(a)\n f(a + 'x'); f(a + 'y')\nf('/data/a')".to_owned()),
        format!("cat > big.py <<'E'\n{}E\npython big.py", "f.write('row')\n".repeat(700_000)),
    ];
    let labels: String = labelled(&commands).into_iter().map(|(label, _)| label).collect();
    assert_eq!(labels, "GGGCCXXXXIC");
}

#[test]
fn any_mix_of_shell_fragments_gets_a_label() {
    let pieces: Vec<_> =
        "sed -i|git|-C|checkout|python|-c|-m|find|-exec|cp|mv|cat|tee|é|/|..|a.py|\
                          '|\"|$(|)|<<E|\nE\n|>|>>|;|&&|for|in|do|done|{|}|npm|run|edit|1:9|xargs|\
                          tar|curl|-o|patch|perl|-e|bash|vim|--|-|cd|rm|mkdir|$x|x=|open(|''"
            .split('|')
            .collect();
    let mut random = fastrand::Rng::with_seed(4);
    let mut command = || {
        let words = (0..random.usize(1..9)).map(|_| pieces[random.usize(..pieces.len())]);
        words.collect::<Vec<_>>().join(" ")
    };
    let commands: Vec<_> = (0..5000).map(|_| command()).collect();
    let labels = labelled(&commands);
    assert_eq!(labels.len(), commands.len());
    assert!(labels.iter().all(|(label, sure)| label.len() == 1 && (0.0..1.0).contains(sure)));
}
