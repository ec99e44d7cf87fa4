//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Writes `path` through `fill`, making its folder if need be. If anything fails, what was at
/// `path` stays as it was.
pub fn write(path: &Path, fill: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>) -> Result<()> {
    replace(path, false, fill).with_context(|| format!("cannot write {}", path.display()))
}

/// As [`write`], and returns only once the file would outlast a loss of power.
pub fn write_durably(
    path: &Path,
    fill: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
) -> Result<()> {
    replace(path, true, fill).with_context(|| format!("cannot write {}", path.display()))
}

pub fn write_bytes(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write(path, |out| Ok(out.write_all(bytes.as_ref())?))
}

fn replace(
    path: &Path,
    durably: bool,
    fill: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
) -> Result<()> {
    let fill = |file: &File| -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        fill(&mut out)?;
        Ok(out.flush()?)
    };
    let existing = fs::metadata(path).ok();
    // A device or a pipe, such as /dev/null, must be written to and not replaced.
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        return fill(&File::create(path)?);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;
    // Made as any new file is, since a temporary one would be readable by its owner alone.
    let draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    if let Some(found) = existing {
        draft.as_file().set_permissions(found.permissions())?;
    }
    fill(draft.as_file())?;
    if durably {
        draft.as_file().sync_all()?;
    }
    draft.persist(&path).map_err(|error| error.error)?;
    if durably && cfg!(unix) {
        File::open(folder)?.sync_all()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("runs.csv");
        write_bytes(&path, "old").unwrap();
        let failed = write(&path, |out| {
            out.write_all(b"new")?;
            anyhow::bail!("stopped")
        });
        assert!(failed.is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
