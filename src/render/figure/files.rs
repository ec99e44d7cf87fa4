//! The files of a figure: a picture of each page in each format, and its data.

use std::borrow::Cow;

use anyhow::Result;
use rayon::prelude::*;

use super::{Figure, Image};
use crate::render::table::Format;
use crate::table::{Cell, Table, TableSet};
use crate::text::mask;

/// A file that is still to be written.
pub struct File {
    pub name: String,
    pub content: Vec<u8>,
}

impl Figure {
    /// `STEM.svg`, `STEM-p2.svg` and so on: each page in turn, in each of the formats.
    pub fn pictures(&self, stem: &str, images: &[Image]) -> Result<Vec<File>> {
        let page = |(index, page)| {
            let number = if index == 0 { String::new() } else { format!("-p{}", index + 1) };
            let name = |image: &Image| format!("{stem}{number}.{}", image.extension());
            let files = images.iter().map(name).zip(Image::encode_all(images, page)?);
            Ok(files.map(|(name, content)| File { name, content }).collect())
        };
        let pages: Vec<Vec<File>> =
            self.pages.par_iter().enumerate().map(page).collect::<Result<_>>()?;
        Ok(pages.into_iter().flatten().collect())
    }

    /// `STEM.csv`
    pub fn into_csv(self, stem: &str) -> Result<File> {
        let set = TableSet { data: masked(self.data), shown: Vec::new() };
        table_file(format!("{stem}.csv"), &set, Format::Csv)
    }
}

pub fn table_file(name: String, set: &TableSet, format: Format) -> Result<File> {
    let mut content = Vec::new();
    format.write_set(set, &mut content)?;
    Ok(File { name, content })
}

/// The table with no credential in its text, for a file that will be passed around.
pub fn masked(mut table: Table) -> Table {
    let hide = |text: &mut String| *text = mask(text).into_owned();
    let layout = &mut table.layout;
    let headings = layout.columns.iter_mut().flat_map(|c| [&mut c.key, &mut c.title, &mut c.group]);
    headings.chain(&mut layout.notes).chain([&mut layout.title]).for_each(hide);
    for cell in table.rows.iter_mut().flatten() {
        if let Cell::Text(text) = cell
            && let Cow::Owned(hidden) = mask(text)
        {
            *text = hidden.into();
        }
    }
    table
}

/// A file name for each of several things of one kind, from what each is about. They differ on
/// any file system, and need no quoting in a shell, a link or LaTeX.
pub fn stems<'a>(kind: &str, abouts: impl ExactSizeIterator<Item = &'a str>) -> Vec<String> {
    if abouts.len() == 1 {
        return vec![kind.to_owned()];
    }
    let mut stems: Vec<String> = Vec::new();
    for about in abouts {
        let about = mask(about).to_ascii_lowercase();
        let words = about.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
        let slug = words.collect::<Vec<_>>().join("-");
        // The underscore keeps one kind's names from those of a kind with a longer name.
        let stem = format!("{kind}_{}", &slug[..slug.len().min(70)]);
        let is_free = |name: &String| {
            !name.ends_with('_') && !stems.contains(name) && !looks_like_a_page(name)
        };
        let numbered = (1..).map(|number| format!("{stem}_{number}"));
        stems.extend(std::iter::once(stem.clone()).chain(numbered).find(is_free));
    }
    stems
}

fn looks_like_a_page(stem: &str) -> bool {
    stem.rsplit_once("-p").is_some_and(|(_, number)| number.parse::<u32>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_differ_only_in_what_a_file_name_loses_stay_apart() {
        let abouts = ["SWE-bench", "swe/bench", "日本語", "../swe bench p2"];
        let expected = ["f_swe-bench", "f_swe-bench_1", "f__1", "f_swe-bench-p2_1"];
        assert_eq!(stems("f", abouts.into_iter()), expected);
        assert_eq!(stems("f", ["alone"].into_iter()), ["f"]);
    }
}
