//! Writing a report's files into a folder that may hold an earlier report, and other things.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use crate::files::atomic;
use crate::render::figure::File;

/// Lists what a report wrote: after a line with the version, each file's hash and name.
const MANIFEST: &str = ".trajlab-report";
const VERSION: &str = "trajlab report 1";

type Listing = BTreeSet<(String, String)>;

/// Writes `files`, and removes those of an earlier report that are not among them. A file that no
/// report wrote is neither replaced nor removed, and one that was edited since is not removed.
pub fn write(folder: &Path, files: &[File]) -> Result<()> {
    let earlier = listed(folder);
    let ours = |name: &str| earlier.iter().any(|(_, listed)| listed == name);
    for file in files.iter().filter(|file| !ours(&file.name)) {
        let path = folder.join(&file.name);
        if fs::read(&path).is_ok_and(|found| found != file.content) {
            bail!(
                "{} is not from an earlier report, and would be replaced: move it, or give -o \
                 another folder",
                path.display()
            );
        }
    }
    let now: Listing = files.iter().map(|file| (hash(&file.content), file.name.clone())).collect();
    // Both are listed meanwhile, so that a report that is cut short leaves nothing unclaimed.
    list(folder, &(&earlier | &now))?;
    files.par_iter().try_for_each(|f| atomic::write_bytes(&folder.join(&f.name), &f.content))?;
    for (written, name) in &earlier {
        let (path, stale) = (folder.join(name), files.iter().all(|file| file.name != *name));
        if stale && fs::read(&path).is_ok_and(|found| hash(&found) == *written) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
    }
    list(folder, &now)
}

fn hash(content: &[u8]) -> String {
    blake3::hash(content).to_hex()[..16].to_owned()
}

fn listed(folder: &Path) -> Listing {
    let text = fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default();
    let inside =
        |name: &str| Path::new(name).components().all(|c| matches!(c, Component::Normal(_)));
    let entries = text.lines().skip(1).filter_map(|line| line.split_once(' '));
    entries
        .filter(|(_, name)| inside(name))
        .map(|(hash, name)| (hash.into(), name.into()))
        .collect()
}

fn list(folder: &Path, listing: &Listing) -> Result<()> {
    let lines: String = listing.iter().map(|(hash, name)| format!("{hash} {name}\n")).collect();
    atomic::write_bytes(&folder.join(MANIFEST), format!("{VERSION}\n{lines}"))
}
