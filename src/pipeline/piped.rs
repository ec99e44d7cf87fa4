//! Logs that come through a pipe. They are kept in a temporary file, so they can be read twice.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::read::Reading;

#[derive(Default)]
pub struct Piped {
    /// The PATHs, with a file in the place of each pipe.
    pub paths: Vec<PathBuf>,
    folders: Vec<TempDir>,
}

impl Piped {
    pub fn spool(paths: &[PathBuf]) -> Result<Self> {
        let mut piped = Self::default();
        for path in paths {
            let is_pipe = fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir());
            let mut source: Box<dyn io::Read> = match path.to_str() {
                Some("-") => Box::new(io::stdin()),
                _ if is_pipe => {
                    Box::new(File::open(path).with_context(|| path.display().to_string())?)
                }
                _ => {
                    piped.paths.push(path.clone());
                    continue;
                }
            };
            let folder = tempfile::tempdir()?;
            // Deep enough that the search for verdicts around a job stays in our own folder.
            let file = folder.path().join("piped/piped/stdin/stdin");
            fs::create_dir_all(folder.path().join("piped/piped/stdin"))?;
            io::copy(&mut source, &mut File::create(&file)?)
                .with_context(|| format!("cannot read {}", path.display()))?;
            piped.paths.push(file);
            piped.folders.push(folder);
        }
        Ok(piped)
    }

    /// Shows each temporary file as `-`.
    pub fn rename<T>(&self, reading: &mut Reading<T>) {
        let is_ours = |path: &&PathBuf| self.folders.iter().any(|folder| path.starts_with(folder));
        for file in self.paths.iter().filter(is_ours) {
            let name = file.display().to_string();
            for (info, _) in reading.runs.iter_mut().filter(|(info, _)| info.origin.path == *file) {
                info.source = info.source.replace(&name, "-");
                info.job = Path::new("stdin").into();
            }
            for remark in reading.ledger.failures.iter_mut().chain(&mut reading.ledger.warnings) {
                remark.source = remark.source.replace(&name, "-");
            }
        }
    }
}
