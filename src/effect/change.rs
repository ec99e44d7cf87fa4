//! What an edit did to its file.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Nature;

/// How lines that only print for debugging begin.
const PRINTS: &str = "print( pprint( sys.stderr.write( traceback.print_ breakpoint( console.log( \
    console.error( fmt.Print fmt.Fprint log.Print println!( eprintln!( dbg!( System.out.print \
    System.err.print printf( fprintf(stderr std::cerr std::cout var_dump( puts(";

/// What an edit did to its file, as far as the call shows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    /// The file was made or replaced, with this text if it is known.
    Whole(Option<Arc<str>>),
    Append(Arc<str>),
    /// Text, or for `sed` and its kin a pattern, was replaced.
    Replace {
        old: Arc<str>,
        new: Arc<str>,
    },
    /// The `removed` lines from line `first` on were replaced. An insertion removes none.
    Lines {
        first: u32,
        removed: u32,
        new: Arc<str>,
    },
    /// This file's hunks of a patch were applied.
    Hunks(Arc<str>),
    /// The last edit was taken back.
    Undo,
    /// The file was put back as it was before the run.
    Restore,
    Delete,
    /// Part of the file changed, in a way that the call does not show.
    Unknown,
}

impl Change {
    /// The text that went into part of a file. For hunks, with their context and signs.
    pub(super) fn written(&self) -> &str {
        match self {
            Self::Append(new) | Self::Hunks(new) => new,
            Self::Replace { new, .. } | Self::Lines { new, .. } => new,
            _ => "",
        }
    }

    fn nature(&self) -> Nature {
        match self {
            Self::Undo | Self::Restore => Nature::TakesBack,
            Self::Replace { old, new } => compare(old.lines(), new.lines()),
            Self::Lines { removed: 1.., new, .. } if !new.is_empty() => Nature::Substantive,
            Self::Lines { new, .. } | Self::Append(new) => compare("".lines(), new.lines()),
            Self::Hunks(hunks) => {
                let signed = |sign| hunks.lines().filter_map(move |line| line.strip_prefix(sign));
                compare(signed('-'), signed('+'))
            }
            Self::Whole(_) | Self::Delete | Self::Unknown => Nature::Substantive,
        }
    }
}

/// The nature that all the changes share.
pub fn nature(changes: &[Change]) -> Nature {
    let natures = changes.iter().map(Change::nature);
    natures.reduce(|a, b| if a == b { a } else { Nature::Substantive }).unwrap_or_default()
}

fn compare<'a>(old: impl Iterator<Item = &'a str>, new: impl Iterator<Item = &'a str>) -> Nature {
    fn significant<'a>(lines: impl Iterator<Item = &'a str>) -> FxHashSet<&'a str> {
        lines.map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("# ")).collect()
    }
    let prints = |line: &&str| PRINTS.split(' ').any(|start| line.starts_with(start));
    let serves_prints =
        |line: &&str| prints(line) || matches!(*line, "import sys" | "import traceback");
    let (old, new) = (significant(old), significant(new));
    let mut added = new.difference(&old);
    if added.clone().next().is_none() {
        Nature::TakesBack
    } else if old.difference(&new).all(prints)
        && added.clone().any(prints)
        && added.all(serves_prints)
    {
        Nature::AddsPrints
    } else {
        Nature::Substantive
    }
}
