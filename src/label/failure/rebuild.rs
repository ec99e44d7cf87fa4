//! Working out what a run changed from its own edits, where no patch was recorded.

use std::collections::BTreeMap;

use super::calls::{Call, same_file};
use super::changes::FileChange;
use super::draft::Draft;
use super::hunk::{self, Hunk};
use super::listing::Listing;
use super::syntax::Syntax;
use super::{fuzzy, views};
use crate::effect::patch::{self, Kind};
use crate::effect::paths::{self, UNKNOWN};
use crate::effect::{Change, FileRole};

/// What a shell prints when an edit did not happen. Its exit status cannot tell, as that is the
/// last command's.
const REFUSALS: [&str; 9] = [
    "apply_patch: command not found",
    "applypatch: command not found",
    "patch does not apply",
    "corrupt patch",
    "No valid patches",
    "unrecognized input",
    "malformed patch",
    "Only garbage was found",
    "sed: -e expression",
];

/// An edit that still stands at the end of the run, and the index of its call.
type Standing<'a> = (usize, &'a Change);

/// The source files that differ at the end of the run.
pub fn changes<'a>(calls: &[Call<'a>], gold: &[FileChange<'a>]) -> Vec<FileChange<'a>> {
    let mut files: BTreeMap<&str, Vec<Standing>> = BTreeMap::new();
    for (index, call) in calls.iter().enumerate().filter(|(_, call)| !was_refused(call)) {
        // Any of the gold patch's files may be among those that the call changes without naming.
        for file in gold.iter().filter(|_| call.effects.edits_unnamed) {
            files.entry(file.path).or_default().push((index, &Change::Unknown));
        }
        for edit in &call.effects.edits {
            let in_gold = gold.iter().find(|gold| same_file(&edit.path, gold.path));
            if in_gold.is_none() && edit.role != FileRole::Source {
                continue;
            }
            let edits = files.entry(in_gold.map_or(&edit.path, |gold| gold.path)).or_default();
            match edit.change {
                Change::Undo => {
                    let last = edits.last().map(|&(call, _)| call);
                    edits.retain(|&(call, _)| Some(call) != last);
                }
                Change::Restore => edits.clear(),
                _ => edits.push((index, &edit.change)),
            }
        }
    }
    let rebuilt = files.into_iter().filter_map(|(path, edits)| {
        let &(last, _) = edits.last()?;
        let gold = gold.iter().find(|gold| gold.path == path);
        let file =
            shown_diff(path, &calls[last..]).unwrap_or_else(|| replay(path, &edits, calls, gold));
        let is_undone =
            file.body.is_empty() && file.unclear.is_empty() && file.kind == Kind::Update;
        (!is_undone).then_some(file)
    });
    rebuilt.collect()
}

fn was_refused(call: &Call) -> bool {
    !call.effects.edits.is_empty()
        && ((call.is_literal() && call.action.failed == Some(true))
            || REFUSALS.iter().any(|refusal| call.result().contains(refusal)))
}

/// The file's part of the last whole `git diff` that the calls printed.
fn shown_diff<'a>(path: &str, calls: &[Call<'a>]) -> Option<FileChange<'a>> {
    let results = calls.iter().rev().filter(|call| call.texts().any(|text| text.contains("diff")));
    results.map(Call::result).filter(|result| result.contains("diff --git ")).find_map(|result| {
        let section = patch::sections(result).into_iter().find(|section| section.path == path)?;
        let is_cut = ["truncated", "elided"].iter().any(|word| section.body.contains(word));
        (!is_cut).then(|| section.into())
    })
}

fn replay<'a>(
    path: &'a str,
    edits: &[Standing],
    calls: &[Call],
    gold: Option<&FileChange>,
) -> FileChange<'a> {
    let gold = gold.map(|gold| hunk::parse(&gold.body)).unwrap_or_default();
    let (last, last_change) = edits[edits.len() - 1];
    let mut listing = Listing::default();
    for hunk in &gold {
        listing.add_hunk(hunk);
    }
    listing.add_views(views::of_file(path, &calls[..=last]));
    let (mut draft, syntax) = (Draft::new(&listing), Syntax::of(path));
    let mut unclear = Vec::new();
    for of_call in edits.chunk_by(|a, b| a.0 == b.0) {
        let call = of_call[0].0;
        let fits = of_call.iter().map(|(_, change)| apply(&mut draft, change, &calls[call]));
        let fits: Vec<Fit> = fits.collect();
        if fits.iter().all(|&fit| fit == Fit::Exact) {
            continue;
        }
        let script = script(&calls[..=call]);
        if fits.iter().all(|&fit| fit == Fit::None) {
            let script = script.replace(path, "");
            draft.touch(&fuzzy::quoted(listing.lines.values().copied(), &script, syntax));
            let is_old = |line: &str| listing.lines.values().any(|old| old.trim() == line.trim());
            let added = gold.iter().flat_map(Hunk::added);
            let defined = added.filter(|line| syntax.definition(line).is_some() && !is_old(line));
            for line in fuzzy::quoted(defined, &script, syntax) {
                draft.replace_unseen("", line, "");
            }
        }
        unclear.push(script);
    }
    let kind = if *last_change == Change::Delete { Kind::Delete } else { Kind::Update };
    FileChange { path, old_path: path, kind, body: draft.hunks().into(), is_rebuilt: true, unclear }
}

/// How well an edit could be applied again.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    Exact,
    /// It has a place, but its text may be off.
    Rough,
    None,
}

fn apply(draft: &mut Draft, change: &Change, call: &Call) -> Fit {
    let is_tool = call.is_literal();
    match change {
        // A script replaces so short a text only in lines that it has picked out in another way.
        Change::Replace { old, .. } if old.trim().len() < if is_tool { 1 } else { 4 } => {
            return Fit::None;
        }
        Change::Replace { old, new } if draft.replace(old, new) => {}
        Change::Replace { old, new } if is_tool => draft.replace_unseen(old, new, ""),
        Change::Replace { old, new } if draft.replace_pattern(old, new) => return Fit::Rough,
        Change::Lines { first, removed, new } => draft.replace_lines(*first, *removed, new),
        Change::Hunks(hunks) => {
            for Hunk { old, new, heading, .. } in hunk::parse(hunks) {
                let (old, new) = (old.join("\n"), new.join("\n"));
                if old.trim().is_empty() || !draft.replace(&old, &new) {
                    draft.replace_unseen(&old, &new, heading);
                }
            }
        }
        // A script that cuts a file and joins the pieces again can look like one that appends.
        Change::Append(new) if !new.trim().is_empty() && !new.contains(UNKNOWN) => {
            draft.replace_unseen("", new, "");
        }
        Change::Whole(Some(text)) if !text.contains(UNKNOWN) => draft.replace_all(text),
        Change::Delete => draft.replace_all(""),
        _ => return Fit::None,
    }
    if is_tool { Fit::Exact } else { Fit::Rough }
}

/// The text of the last call, and of the files that it names and that earlier calls wrote.
fn script(calls: &[Call]) -> String {
    let Some((call, earlier)) = calls.split_last() else { return String::new() };
    let mut script = call.texts().collect::<Vec<_>>().join("\n");
    let written = earlier.iter().flat_map(|call| &call.effects.edits).filter_map(|edit| {
        let Change::Whole(Some(text)) = &edit.change else { return None };
        let name = paths::name(&edit.path);
        (edit.role != FileRole::Source && script.contains(name)).then_some((name, &**text))
    });
    let latest: BTreeMap<&str, &str> = written.collect();
    script.extend(latest.into_values().flat_map(|text| ["\n", text]));
    script
}
