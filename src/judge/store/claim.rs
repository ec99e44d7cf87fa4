//! Keeping two threads or processes from paying for the same request at once.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Result;

/// A lock on an empty file beside the store. The system lets go of it however the process ends, so
/// that no claim is ever left to expire.
pub struct Claim {
    path: PathBuf,
    _file: File,
}

impl Claim {
    pub(super) fn take(store: &Path, name: &str) -> Result<Self> {
        let mut folder = store.as_os_str().to_owned();
        folder.push("-claims");
        let path = Path::new(&folder).join(name);
        let create = || File::create(&path);
        loop {
            let file = create().or_else(|_| fs::create_dir_all(&folder).and_then(|()| create()))?;
            file.lock()?;
            // The holder that we waited for has removed its file, which a newcomer would not see.
            if is_in_place(&file)? {
                return Ok(Self { path, _file: file });
            }
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if cfg!(unix) {
            // A file that stays behind does no harm.
            let _ = fs::remove_file(&self.path);
        }
    }
}

#[cfg(unix)]
fn is_in_place(file: &File) -> Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) > 0)
}

#[cfg(not(unix))]
fn is_in_place(_file: &File) -> Result<bool> {
    Ok(true)
}
