//! Inspect's `.eval` logs: a ZIP archive with a header, and a member for each sample.

use std::fs::File;
use std::io::{self, BufReader, Read};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use zip::{CompressionMethod, ZipArchive};

use super::file::{Batch, Content};
use super::formats::{Sink, inspect};
use super::json::Document;
use super::open::{self, Stream};
use super::rows::{Place, Rows};
use super::side;

/// The header is written last. Until then the journal has what was known at the start.
const HEADERS: [&str; 2] = ["header.json", "_journal/start.json"];

type Archive = ZipArchive<BufReader<File>>;

pub fn read(file: Rows, stream: Stream) -> Result<Content> {
    let opened = ZipArchive::new(BufReader::new(stream.into_file()?));
    let header = opened
        .as_ref()
        .ok()
        .and_then(|archive| HEADERS.iter().find_map(|name| archive.index_for_name(name)));
    if header.is_none() && !side::is_named_as_log(file.path) {
        return Ok(side::of_other_file(file.path, &[0]));
    }
    let mut archive = opened.context("the ZIP archive is cut off or damaged")?;
    let header = Member::take(&mut archive, header.context("this ZIP archive is no Inspect log")?)?
        .unpack()?;
    let header = Document::parse(&header).context("in its header")?;
    let is_sample = |name: &[u8]| {
        let is_one = !is_chunked(name) || name.ends_with(b"/sample.json");
        name.starts_with(b"samples/") && name.ends_with(b".json") && is_one
    };
    let mut names: Vec<Vec<u8>> =
        archive.file_names_raw().filter(|name| is_sample(name)).map(Into::into).collect();
    ensure!(!names.is_empty(), inspect::NO_SAMPLES);
    names.sort();
    names.dedup();
    let wanted = names.iter().enumerate().filter(|(index, _)| file.wants(*index));
    let members = wanted.map(|(index, name)| {
        let mut take = || {
            ensure!(!is_chunked(name), "a sample that is stored in chunks is not supported");
            let at = archive.index_for_name_raw(name).context("it is missing")?;
            Member::take(&mut archive, at)
        };
        (index, take())
    });
    members.par_bridge().for_each(|(index, member)| {
        let batch = member.and_then(|member| member.unpack()).and_then(|bytes| {
            let mut sink = Sink::new(file.path);
            sink.add(inspect::sample(header.root(), Document::parse(&bytes)?.root()));
            Ok(Batch::new(sink, inspect::FORMAT.name, &bytes))
        });
        file.hand_over(Place::of_index(index), batch);
    });
    Ok(Content::Logs)
}

/// Whether a member lies in a folder such as `samples/ID_epoch_1/`.
fn is_chunked(name: &[u8]) -> bool {
    memchr::memmem::rfind(name, b"_epoch_").is_some_and(|at| name[at..].contains(&b'/'))
}

/// A member as it is stored, so that any core can decompress it.
struct Member {
    packed: Vec<u8>,
    method: CompressionMethod,
    size: u64,
    checksum: u32,
}

impl Member {
    fn take(archive: &mut Archive, index: usize) -> Result<Self> {
        let mut stored = archive.by_index_raw(index)?;
        let (method, size, checksum) = (stored.compression(), stored.size(), stored.crc32());
        open::check_size(size.max(stored.compressed_size()))?;
        let mut packed = Vec::new();
        stored.read_to_end(&mut packed)?;
        Ok(Self { packed, method, size, checksum })
    }

    fn unpack(self) -> Result<Vec<u8>> {
        let packed = io::Cursor::new(self.packed);
        let reader: Box<dyn Read> = match self.method {
            method if method == CompressionMethod::ZSTD => {
                Box::new(zstd::Decoder::with_buffer(packed)?)
            }
            method if method == CompressionMethod::DEFLATE => {
                Box::new(flate2::bufread::DeflateDecoder::new(packed))
            }
            _ => Box::new(packed),
        };
        let (mut reader, mut bytes) = (flate2::CrcReader::new(reader.take(self.size)), Vec::new());
        reader.read_to_end(&mut bytes)?;
        ensure!(
            reader.crc().sum() == self.checksum,
            "it is damaged, or compressed in an unknown way"
        );
        Ok(bytes)
    }
}
