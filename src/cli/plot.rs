//! `trajlab plot`

use std::fs;
use std::io::{self, BufRead, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::input::{InputArgs, Wanted};
use super::select::SelectArgs;
use super::{Status, say};
use crate::analysis::results::tables::Labels;
use crate::files::atomic;
use crate::render::figure::draw::{Look, Width};
use crate::render::figure::kinds::{Drawn, KINDS, Kind};
use crate::render::figure::{Figure, File, Image, stems};

/// One figure of the report. With no KIND, list the kinds
///
/// The figure is written as SVG, as PNG at 300 dots per inch, or as PDF with its fonts embedded,
/// and its data as CSV beside it. Each benchmark or family of comparisons gets a figure of its own,
/// FILE_NAME, and further pages are FILE-p2, FILE-p3 and so on.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, mut_arg("paths", |paths| paths.required(false)))]
pub struct Args {
    #[arg(value_parser = kinds())]
    kind: Option<&'static Kind>,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    select: SelectArgs,

    /// Write to this file, or into this folder [default: standard output, in a pipe]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,

    /// [default: by the file's extension, else svg]
    #[arg(long, help_heading = "Output")]
    format: Option<Image>,

    #[command(flatten)]
    look: LookArgs,
}

const AFTER_HELP: &str = "Columns of the CSV, for survival (docs/report.md has every kind's):
  config, turn (or action), runs, going, share_PHASE for each phase, median_length, success, cost

Examples:
  trajlab plot survival runs/ -o survival.pdf
  trajlab plot survival runs/ --factors '{model}/{budget}/{tier}' --where budget=32k -o 32k.png
  trajlab plot failure-stages runs/ --tasks test.parquet --width one -o stages.svg";

#[derive(clap::Args)]
pub struct LookArgs {
    /// A figure's width in print: one or two columns, or a length such as 5.5in or 84mm
    #[arg(long, value_name = "one|two|LENGTH", default_value = "two", help_heading = "Output")]
    width: Width,

    /// Leave out the line under a figure that says what it rests on
    #[arg(long, help_heading = "Output")]
    no_footer: bool,
}

impl LookArgs {
    pub fn look(&self) -> Look {
        Look { width: self.width, footer: !self.no_footer }
    }
}

fn kinds() -> impl TypedValueParser<Value = &'static Kind> {
    let names = KINDS.iter().map(|kind| PossibleValue::new(kind.name).help(kind.title));
    let find = |name: String| KINDS.iter().find(|kind| kind.name == name).ok_or("no such kind");
    PossibleValuesParser::new(names).try_map(find)
}

pub fn run(args: Args) -> Result<Status> {
    let Some(kind) = args.kind else {
        let list: String = KINDS.iter().map(|k| format!("{:16}{}\n", k.name, k.title)).collect();
        io::stdout().write_all(list.as_bytes())?;
        return Ok(Status::Done);
    };
    ensure!(!args.input.paths.is_empty(), "give a PATH: trajlab plot {} PATH...", kind.name);
    let target = args.output.as_ref().map(|path| Target::new(path, kind.name, args.format));
    let target = target.transpose()?;
    let has_place = target.is_some() || !io::stdout().is_terminal();
    ensure!(has_place, "give -o FILE, as in -o {}.pdf", kind.name);

    let loaded = args.input.load(match kind.labels {
        Labels::Units => Wanted::UNITS,
        Labels::Stages => Wanted::STAGES,
        Labels::None => Wanted::NONE,
    })?;
    let results = args.select.results(&loaded.dataset, &loaded.study)?;
    let Drawn { figures, missing } = kind.draw(&results, args.look.look());
    match (target, &figures[..]) {
        (_, []) => {
            let why = missing.first().map_or("there are no runs".into(), ToString::to_string);
            bail!("there is no {} figure: {why}", kind.name)
        }
        (Some(target), _) => target.save(figures)?,
        (None, [(_, only)]) if only.pages.len() == 1 => {
            let pictures = only.pictures(kind.name, &[args.format.unwrap_or(Image::Svg)])?;
            io::stdout().write_all(&pictures[0].content)?;
        }
        (None, _) => bail!("the figure has several pages or parts: give -o FILE"),
    }
    Ok(Status::from(&loaded.dataset.ledger))
}

/// Where figures go. It is made before any work, so that a wrong name costs nothing.
pub struct Target {
    folder: PathBuf,
    stem: String,
    /// As the user typed it, dot and all.
    extension: String,
    image: Image,
}

impl Target {
    /// `path` is a file, or a folder in which the files are called `name`.
    pub fn new(path: &Path, name: &str, format: Option<Image>) -> Result<Self> {
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            let image = format.unwrap_or(Image::Svg);
            let extension = format!(".{}", image.extension());
            return Ok(Self { folder: path.into(), stem: name.into(), extension, image });
        }
        let image = format
            .or(Image::of_file(path))
            .with_context(|| format!("{} does not end in .svg, .png or .pdf", path.display()))?;
        let text = |part: Option<&std::ffi::OsStr>| part.map(|p| p.to_string_lossy().into_owned());
        Ok(Self {
            folder: path.parent().map(Path::to_owned).unwrap_or_default(),
            stem: text(path.file_stem()).unwrap_or_default(),
            extension: text(path.extension()).map(|end| format!(".{end}")).unwrap_or_default(),
            image,
        })
    }

    /// Writes each figure's pages and data. Several are told apart by what they are about.
    pub fn save(&self, figures: Vec<(String, Figure)>) -> Result<()> {
        let stems = stems(&self.stem, figures.iter().map(|(about, _)| about.as_str()));
        for ((_, figure), stem) in figures.into_iter().zip(stems) {
            let mut files = figure.pictures(&stem, &[self.image])?;
            for file in &mut files {
                let dot = file.name.rfind('.').unwrap_or(file.name.len());
                file.name.replace_range(dot.., &self.extension);
            }
            let mut data = figure.into_csv(&stem)?;
            if self.holds_other_data(&data) {
                data.name = format!("{stem}.figure.csv");
            }
            let mut written = Vec::new();
            for file in files.iter().chain([&data]) {
                let path = self.folder.join(&file.name);
                atomic::write_bytes(&path, &file.content)?;
                written.push(path.display().to_string());
            }
            say(format!("Wrote {}.", written.join(", ")));
        }
        Ok(())
    }

    /// The user named the picture and not the CSV, so a table of theirs must not be replaced.
    fn holds_other_data(&self, data: &File) -> bool {
        let Ok(found) = fs::File::open(self.folder.join(&data.name)) else { return false };
        let header = io::BufReader::new(found).split(b'\n').next().and_then(Result::ok);
        header.as_deref() != data.content.split(|&byte| byte == b'\n').next()
    }
}
