//! A page as an SVG, PNG or PDF file.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, anyhow};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, fontdb::Database};

use super::draw::{Font, Page};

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

    /// The page in each of the formats. Its text is laid out once for all that need that.
    pub fn encode_all(images: &[Self], page: &Page) -> Result<Vec<Vec<u8>>> {
        let needs_layout = images.iter().any(|&image| image != Self::Svg);
        let tree = needs_layout.then(|| typeset(page)).transpose()?;
        let encode = |image: &Self| match (image, &tree) {
            (Self::Png, Some(tree)) => png(tree),
            (Self::Pdf, Some(tree)) => pdf(tree, Font::has_glyphs(&page.svg)),
            _ => Ok(page.svg.clone().into_bytes()),
        };
        images.iter().map(encode).collect()
    }
}

static BUILT_IN_FONT: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_font_source(usvg::fontdb::Source::Binary(Arc::new(dejavu::sans::regular())));
    Arc::new(fonts)
});

/// The built-in font comes first, so that the system's supply only the glyphs that it lacks.
static ALL_FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::clone(&BUILT_IN_FONT);
    fonts.load_system_fonts();
    Arc::new(fonts)
});

/// The page with its text laid out, one unit to the point.
fn typeset(page: &Page) -> Result<usvg::Tree> {
    let fonts = if Font::has_glyphs(&page.svg) { &BUILT_IN_FONT } else { &ALL_FONTS };
    let options = usvg::Options { dpi: 72.0, fontdb: Arc::clone(fonts), ..Default::default() };
    Ok(usvg::Tree::from_str(&page.svg, &options)?)
}

/// svg2pdf writes several fonts, or several opacities, in an order that changes from run to run.
/// So figures have one of each, and a page that needs a second font gets its glyphs as outlines.
fn pdf(tree: &usvg::Tree, has_one_font: bool) -> Result<Vec<u8>> {
    let options = svg2pdf::ConversionOptions { embed_text: has_one_font, ..Default::default() };
    svg2pdf::to_pdf(tree, options, Default::default())
        .map_err(|error| anyhow!("cannot make a PDF: {error}"))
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
