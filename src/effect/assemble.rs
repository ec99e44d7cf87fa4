//! From the events of a finished run to each action's effects.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::session::{Event, Session, Subject};
use super::workspace::{Birth, FileId, Roles, paths};
use super::{ActionEffects, Deed, Edit, Effect, FileRole, Nature, change};

/// Fills in the calls, which are in step with the session's.
pub fn assemble(session: &Session, roles: &Roles, calls: &mut [ActionEffects]) {
    let mut described = FxHashMap::default();
    let mut describe = |file| -> (Arc<str>, (FileRole, f32)) {
        described.entry(file).or_insert_with(|| (roles.path(file).into(), roles.of(file))).clone()
    };
    // The calls that have written each script since it last ran.
    let mut drafts: FxHashMap<FileId, Vec<usize>> = FxHashMap::default();
    // Those that wrote the scripts that are running.
    let mut running = FxHashMap::default();
    for event in &session.events {
        let Subject::File(file) = event.subject else {
            if let (Subject::Name(name), false) = (&event.subject, event.indirect) {
                calls[event.call].effects.push(effect(event, name.clone(), None));
            }
            continue;
        };
        let (path, mut role) = describe(file);
        // An unknown path stands for many files. Only an edit in place shows that one was source.
        if path.contains('$') && event.deed != Deed::Modify {
            role = (FileRole::Scratch, 0.9);
        }
        let mut effect = effect(event, path.clone(), Some(role));
        let is_given = session.files[file].birth == Birth::Given;
        if is_given && role.0 == FileRole::Source {
            effect.nature = change::nature(&event.changes);
        }
        if matches!(event.deed, Deed::Create | Deed::Modify) && role.0 != FileRole::Source {
            drafts.entry(file).or_default().push(event.call);
        }
        if event.deed == Deed::Run {
            running.insert(file, drafts.remove(&file).unwrap_or_default());
        }
        let rewrites_source = role.0 == FileRole::Source && !event.changes.is_empty();
        if let Some(script) = event.script.filter(|_| rewrites_source) {
            for call in
                [drafts.remove(&script), running.remove(&script)].into_iter().flatten().flatten()
            {
                calls[call].effects.push(Effect {
                    deed: Deed::Prepare,
                    indirect: true,
                    ..effect.clone()
                });
            }
        }
        let call = &mut calls[event.call];
        if matches!(event.deed, Deed::Read | Deed::Load)
            && paths::is_definite(&path)
            && !event.indirect
        {
            call.reads.push(path.to_string());
        }
        // A program's output is no edit, unless it takes the place of a file that matters.
        let is_edit = !matches!(event.deed, Deed::Fill | Deed::Delete)
            || is_given
            || session.files[file].birth == Birth::Authored;
        if is_edit && paths::is_definite(&path) {
            let edit = |change| Edit { path: path.to_string(), role: role.0, change };
            call.edits.extend(event.changes.iter().cloned().map(edit));
        }
        call.edits_unnamed |= rewrites_source && !paths::is_definite(&path);
        if !event.indirect || !event.changes.is_empty() {
            call.effects.push(effect);
        }
    }
}

fn effect(event: &Event, subject: Arc<str>, role: Option<(FileRole, f32)>) -> Effect {
    let Event { deed, owner, indirect, certainty, .. } = *event;
    Effect { deed, subject, owner, role, nature: Nature::Substantive, indirect, certainty }
}
