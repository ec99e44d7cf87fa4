//! The commands that the README, the docs and the help show.
//!
//! A page's `sh` blocks are run in order, in a folder that holds the example. Its `shell` blocks
//! need a key, a browser or a user's own files, so only their options are checked. A `toml` block
//! that starts with `# NAME.toml` is written to that file.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;

use crate::support::{Finished, Sandbox, repository};

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    docs.chain([repository("README.md").into(), repository("data/README.md").into()]).collect()
}

/// Each fenced block's language and text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// Runs a script with the program under test as `trajlab`.
fn bash(sandbox: &Sandbox, script: &str) -> Finished {
    let folder = Path::new(env!("CARGO_BIN_EXE_trajlab")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let mut command = Command::new("bash");
    command.args(["-exo", "pipefail", "-c", script]).current_dir(sandbox.path(""));
    Finished::of(command.env_clear().env("PATH", path).env("HOME", sandbox.path(".home")))
}

/// The program stops at an unknown option before it gets to `--help`.
fn check_options(sandbox: &Sandbox, text: &str) {
    for line in
        text.replace("\\\n", " ").lines().filter(|line| line.trim_start().starts_with("trajlab "))
    {
        let command = [" #", " | ", " > ", " &&"]
            .iter()
            .fold(line, |line, end| line.split(end).next().unwrap());
        bash(sandbox, &format!("CORPUS=c SLURM_ARRAY_TASK_ID=1\n{command} --help")).exits(0);
    }
}

#[cfg(unix)]
#[test]
fn the_commands_in_the_docs_run() {
    pages().par_iter().for_each(|page| {
        let (sandbox, text) = (Sandbox::new(), fs::read_to_string(page).unwrap());
        std::os::unix::fs::symlink(repository("data"), sandbox.path("data")).unwrap();
        if !blocks(&text)
            .any(|(language, block)| language == "sh" && block.contains("trajlab example"))
        {
            sandbox.run(&["example"]).exits(0);
        }
        for (language, block) in blocks(&text) {
            let name = block.lines().next().and_then(|line| line.strip_prefix("# "));
            match (language, name.filter(|name| name.ends_with(".toml"))) {
                ("sh", _) => drop(bash(&sandbox, block).exits(0)),
                ("shell", _) => check_options(&sandbox, block),
                ("toml", Some(name)) => drop(sandbox.write(name, block)),
                _ => {}
            }
        }
    });
}

#[test]
fn the_links_in_the_docs_lead_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://") && !target.is_empty()) {
            assert!(page.with_file_name(target).exists(), "{}: {target}", page.display());
        }
    }
}

#[test]
fn each_commands_help_has_an_example_and_a_place_in_the_man_page() {
    let sandbox = Sandbox::new();
    let (overview, manual) =
        (sandbox.run(&["--help"]).stdout, sandbox.run(&["generate", "man"]).exits(0).stdout);
    let listed =
        overview.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap().lines();
    let names = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    for name in names.filter(|name| *name != "help") {
        let help = sandbox.run(&[name, "--help"]).exits(0).stdout;
        let examples =
            help.split("\nExample").nth(1).unwrap_or_else(|| panic!("{name} has no example"));
        assert!(examples.contains(&format!("trajlab {name} ")), "{name}");
        check_options(&sandbox, examples);
        assert!(manual.contains(&format!("TRAJLAB {}", name.to_uppercase())), "{name}");
    }
    assert!(sandbox.run(&["generate", "bash"]).exits(0).stdout.contains("--taxonomy"));
}
