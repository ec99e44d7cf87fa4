//! The edits and reads that other modules take from a trace.

use super::*;
use crate::run::Turn;

fn last_action(commands: &[&str]) -> ActionEffects {
    let turn = |command: &&str| Turn { actions: vec![Action::shell(*command)], ..Turn::default() };
    let turns = commands.iter().map(turn).collect();
    let run = Run { turns, cwd: Some("/repo".into()), ..Run::default() };
    trace(&run, &ToolMap::default()).turns.pop().unwrap().actions.remove(0)
}

fn edits(commands: &[&str]) -> Vec<(String, Change)> {
    last_action(commands).edits.into_iter().map(|edit| (edit.path, edit.change)).collect()
}

fn replaced(path: &str, old: &str, new: &str) -> (String, Change) {
    (path.into(), Change::Replace { old: old.into(), new: new.into() })
}

#[test]
fn paths_are_relative_to_the_repository() {
    let action = last_action(&["cd shop", "cd views && cat ../a.py /repo/b.py /etc/hosts | wc"]);
    assert_eq!(action.program, "cat");
    assert_eq!(action.reads, ["shop/a.py", "b.py", "/etc/hosts"]);
}

#[test]
fn changes_are_followed_through_temporary_files_and_loops() {
    let moved = edits(&["sed s/x/y/ a.py > /tmp/t", "mv /tmp/t a.py"]);
    assert_eq!(moved, [replaced("a.py", "x", "y")]);
    let looped = edits(&["for f in a b; do sed -i s/x/$f/ $f.py; done"]);
    assert_eq!(looped, [replaced("a.py", "x", "a"), replaced("b.py", "x", "b")]);
    let restored = edits(&["cp a.py a.bak", "sed -i 3d a.py", "cp a.bak a.py"]);
    assert_eq!(restored, [("a.py".into(), Change::Restore)]);
    assert!(last_action(&["find . -name '*.py' | xargs sed -i s/x/y/"]).edits_unnamed);
}

#[test]
fn a_scripts_replacements_are_those_of_its_latest_text() {
    let script = "cat > fix.py <<'E'
import os, re
def change(path, old, new):
    with open(os.path.join('shop', path)) as f:
        text = f.read()
    open(f'shop/{path}', 'w').write(re.sub(old, new, text))
change('a.py', 'x', 'y')
change('b.py', 'p' + 'q', 'first')
E";
    let expected = [replaced("shop/a.py", "x", "y"), replaced("shop/b.py", "pq", "second")];
    assert_eq!(edits(&[script, "sed -i s/first/second/ fix.py", "python fix.py"]), expected);
}

#[test]
fn spliced_text_and_lines_are_kept() {
    let splice = "python -c \"s = open('a.py').read(); i = s.index('def f')
open('a.py', 'w').write(s[:i] + 'new' + s[i + 9:])\"";
    assert_eq!(edits(&[splice]), [replaced("a.py", "def f", "new")]);
    let lines = "python -c \"l = open('a.py').readlines(); l[4:6] = ['x']
open('a.py', 'w').writelines(l)\"";
    let change = Change::Lines { first: 5, removed: 2, new: "x".into() };
    assert_eq!(edits(&[lines]), [("a.py".into(), change)]);
}
