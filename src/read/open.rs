//! Getting at a file's bytes, within limits.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// The most that one run may take once decompressed. The largest real ones are a fifth of this.
pub const RUN_LIMIT: u64 = 1 << 30;

/// Past this, a run is measured before more of it is kept, so that refusing it takes no memory.
pub const UNMEASURED: u64 = 32 << 20;

const BUFFER: usize = 1 << 16;

/// A file's content as UTF-8 with no byte order mark, decompressed if it is gzip or zstd.
pub struct Stream {
    path: PathBuf,
    source: Source,
    /// How many bytes have been consumed.
    position: u64,
    is_transcoded: bool,
    /// A second reading of the file that goes ahead to measure.
    scout: Option<Box<Stream>>,
}

enum Source {
    Plain { reader: BufReader<File>, size: u64 },
    Decoded(Box<dyn BufRead + Send>),
}

impl Stream {
    pub fn open(path: &Path) -> Result<Self> {
        let mut stream = Self::unpack(path)?;
        match encoding_rs::Encoding::for_bom(stream.peek()?) {
            Some((encoding, mark)) if encoding == encoding_rs::UTF_8 => {
                stream.skip_to(mark as u64)?
            }
            Some((encoding, _)) => {
                let mut bytes = Vec::new();
                stream.read_rest(&mut bytes)?;
                let text = encoding.decode(&bytes).0.into_owned();
                (stream.source, stream.position) =
                    (Source::Decoded(Box::new(Cursor::new(text))), 0);
                (stream.is_transcoded, stream.scout) = (true, None);
            }
            None => {}
        }
        Ok(stream)
    }

    fn unpack(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let mut reader = BufReader::with_capacity(BUFFER, file);
        let decoded = |reader: Box<dyn Read + Send>| {
            Source::Decoded(Box::new(BufReader::with_capacity(BUFFER, reader)))
        };
        let source = match reader.fill_buf()? {
            [0x1f, 0x8b, ..] => decoded(Box::new(flate2::bufread::MultiGzDecoder::new(reader))),
            // The second is the skippable frame with which pzstd starts.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50, 0x2a, 0x4d, 0x18, ..] => {
                decoded(Box::new(zstd::Decoder::with_buffer(reader)?))
            }
            _ => Source::Plain { reader, size },
        };
        Ok(Self { path: path.into(), source, position: 0, is_transcoded: false, scout: None })
    }

    fn reader(&mut self) -> &mut dyn BufRead {
        match &mut self.source {
            Source::Plain { reader, .. } => reader,
            Source::Decoded(reader) => reader,
        }
    }

    /// The next bytes, without consuming them. Empty only at the end.
    pub fn peek(&mut self) -> Result<&[u8]> {
        Ok(self.reader().fill_buf()?)
    }

    /// Appends the next line, with its line end, and gives its length.
    pub fn read_line(&mut self, into: &mut Vec<u8>) -> Result<u64> {
        let start = self.position;
        self.position += self.reader().take(UNMEASURED).read_until(b'\n', into)? as u64;
        if self.position - start == UNMEASURED && !into.ends_with(b"\n") {
            let more = self.measure(UNMEASURED, |ahead| Ok(ahead.skip_until(b'\n')? as u64))?;
            self.read_exactly(more, into)?;
        }
        Ok(self.position - start)
    }

    pub fn read_rest(&mut self, into: &mut Vec<u8>) -> Result<()> {
        let more = match self.source {
            Source::Plain { size, .. } => {
                check_size(size).map(|()| size.saturating_sub(self.position))?
            }
            Source::Decoded(_) => {
                self.position += self.reader().take(UNMEASURED).read_to_end(into)? as u64;
                if self.peek()?.is_empty() {
                    return Ok(());
                }
                self.measure(into.len() as u64, |ahead| io::copy(ahead, &mut io::sink()))?
            }
        };
        self.read_exactly(more, into)
    }

    fn read_exactly(&mut self, length: u64, into: &mut Vec<u8>) -> Result<()> {
        into.reserve_exact(length as usize);
        self.position += self.reader().take(length).read_to_end(into)? as u64;
        Ok(())
    }

    /// How far `pass` goes from here, for a run of which `kept` bytes have been read.
    fn measure(&mut self, kept: u64, pass: fn(&mut dyn BufRead) -> io::Result<u64>) -> Result<u64> {
        let mut scout = match self.scout.take() {
            Some(scout) => scout,
            None if self.is_transcoded => Box::new(Self::open(&self.path)?),
            None => Box::new(Self::unpack(&self.path)?),
        };
        scout.skip_to(self.position)?;
        let length = pass(&mut scout.reader().take(RUN_LIMIT))?;
        scout.position += length;
        self.scout = Some(scout);
        check_size(kept + length).map(|()| length)
    }

    /// How many bytes have been consumed, a byte order mark included.
    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn skip_to(&mut self, position: u64) -> Result<()> {
        let bytes = position.checked_sub(self.position).context("the file has changed")?;
        match &mut self.source {
            Source::Plain { reader, .. } => reader.seek_relative(i64::try_from(bytes)?)?,
            Source::Decoded(reader) => drop(io::copy(&mut reader.take(bytes), &mut io::sink())?),
        }
        self.position = position;
        Ok(())
    }

    /// The content as a file, for a format that is not read from front to back.
    pub fn into_file(self) -> Result<File> {
        let mut file = match self.source {
            Source::Plain { reader, .. } => reader.into_inner(),
            Source::Decoded(reader) => {
                let mut file = tempfile::tempfile()?;
                check_size(io::copy(&mut reader.take(RUN_LIMIT + 1), &mut file)?)?;
                file
            }
        };
        file.rewind()?;
        Ok(file)
    }
}

/// All of a file's content.
pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    ensure!(path.metadata()?.is_file(), "it is not a regular file");
    let mut bytes = Vec::new();
    Stream::open(path)?.read_rest(&mut bytes)?;
    Ok(bytes)
}

pub fn check_size(size: u64) -> Result<()> {
    ensure!(size <= RUN_LIMIT, "it is past the limit of 1 GiB for one run or JSON document");
    Ok(())
}

/// The file of this name in `folder`, compressed or not.
pub fn existing(folder: &Path, name: &str) -> Option<PathBuf> {
    ["", ".gz", ".zst"]
        .into_iter()
        .map(|ending| folder.join(format!("{name}{ending}")))
        .find(|path| path.is_file())
}

/// The entries of a folder that have a number, in its order.
pub fn entries_by(folder: &Path, number: fn(&Path) -> Option<u64>) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut numbered: Vec<_> = paths.filter_map(|path| Some((number(&path)?, path))).collect();
    numbered.sort_unstable();
    numbered.into_iter().map(|(_, path)| path).collect()
}
