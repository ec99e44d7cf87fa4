//! A page as an SVG, PNG or PDF file.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, anyhow};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, fontdb::Database};

use super::draw::Page;

const PNG_DOTS_PER_INCH: f32 = 300.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Image {
    Svg,
    Png,
    Pdf,
}

impl Image {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Png => "png",
            Self::Pdf => "pdf",
        }
    }

    /// The format that a file's extension names.
    pub fn of_file(path: &Path) -> Option<Self> {
        clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok()
    }

    pub fn encode(self, page: &Page) -> Result<Vec<u8>> {
        match self {
            Self::Svg => Ok(page.0.clone().into_bytes()),
            Self::Png => png(&typeset(page)?),
            Self::Pdf => svg2pdf::to_pdf(&typeset(page)?, Default::default(), Default::default())
                .map_err(|error| anyhow!("cannot make a PDF: {error}")),
        }
    }
}

static BUILT_IN_FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    for data in [dejavu::sans::regular(), dejavu::sans::bold()] {
        fonts.load_font_source(usvg::fontdb::Source::Binary(Arc::new(data)));
    }
    Arc::new(fonts)
});

/// The built-in fonts come first, so that the system's supply only the glyphs that they lack.
static ALL_FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::clone(&BUILT_IN_FONTS);
    fonts.load_system_fonts();
    Arc::new(fonts)
});

/// The page with its text laid out, one unit to the point.
fn typeset(page: &Page) -> Result<usvg::Tree> {
    let fonts = if super::draw::Font::has_glyphs(&page.0) { &BUILT_IN_FONTS } else { &ALL_FONTS };
    let options = usvg::Options { dpi: 72.0, fontdb: Arc::clone(fonts), ..Default::default() };
    Ok(usvg::Tree::from_str(&page.0, &options)?)
}

fn png(tree: &usvg::Tree) -> Result<Vec<u8>> {
    let scale = PNG_DOTS_PER_INCH / 72.0;
    let dots = |points: f32| (points * scale).floor() as u32;
    let mut picture = Pixmap::new(dots(tree.size().width()), dots(tree.size().height()))
        .context("the figure is too large for a PNG")?;
    resvg::render(tree, Transform::from_scale(scale, scale), &mut picture.as_mut());
    Ok(with_resolution(picture.encode_png()?))
}

/// Adds the chunk from which LaTeX and word processors take a picture's size in print.
fn with_resolution(mut png: Vec<u8>) -> Vec<u8> {
    const END_OF_HEADER: usize = 33;
    let per_metre = ((PNG_DOTS_PER_INCH / 0.0254).round() as u32).to_be_bytes();
    let content = [&b"pHYs"[..], &per_metre, &per_metre, &[1]].concat();
    let mut checksum = flate2::Crc::new();
    checksum.update(&content);
    let chunk = [&9u32.to_be_bytes()[..], &content, &checksum.sum().to_be_bytes()].concat();
    png.splice(END_OF_HEADER..END_OF_HEADER, chunk);
    png
}
