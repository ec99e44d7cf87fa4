//! The report: one page that holds everything, and each figure and table as files beside it.

mod account;
mod agreement;
mod block;
mod contents;
mod folder;
mod page;

use std::path::Path;

use anyhow::Result;

use self::block::{Block, Piece};
use super::figure::draw::Look;
use super::figure::{File, Image};
use crate::analysis::results::Results;
use crate::files::labels::Validation;

pub const PAGE: &str = "index.html";

pub struct Options {
    /// A name for what was read, for the title of a study that has none. May be empty.
    pub input: String,
    pub look: Look,
    /// The formats of the files in `figures/`.
    pub images: Vec<Image>,
}

struct Section {
    title: String,
    pieces: Vec<Piece>,
}

/// How much a report holds.
pub struct Written {
    pub figures: usize,
    pub tables: usize,
}

/// Writes the report into `folder`.
pub fn write(
    folder: &Path,
    results: &Results,
    options: &Options,
    validation: Validation,
) -> Result<Written> {
    let (mut sections, left_out) = contents::sections(results, options)?;
    let agreement = agreement::section(validation, options)?;
    sections.extend([agreement, left_out, account::section(results.dataset)?]);
    sections.retain(|section| !section.pieces.is_empty());
    let html = page::html(results, &options.input, &sections)?;

    let pieces = || sections.iter().flat_map(|section| &section.pieces);
    let written = Written {
        figures: pieces().filter(|piece| matches!(piece.block, Block::Figure { .. })).count(),
        tables: pieces().filter(|piece| matches!(piece.block, Block::Tables { .. })).count(),
    };
    let pieces = sections.into_iter().flat_map(|section| section.pieces);
    let page = File { name: PAGE.to_owned(), content: html.into_bytes() };
    folder::write(folder, &pieces.flat_map(|piece| piece.files).chain([page]).collect::<Vec<_>>())?;
    Ok(written)
}
