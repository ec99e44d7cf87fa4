//! Getting at a file's bytes, within limits.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Result, ensure};

/// The most that one run may take once decompressed. The largest real ones are a fifth of this.
pub const RUN_LIMIT: u64 = 1 << 30;

const BUFFER: usize = 1 << 16;

/// A file's content, decompressed if it is gzip or zstd.
pub enum Stream {
    Plain { reader: BufReader<File>, size: u64 },
    Packed(Box<dyn BufRead + Send>),
}

impl Stream {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let mut reader = BufReader::with_capacity(BUFFER, file);
        let unpacked: Box<dyn Read + Send> = match reader.fill_buf()? {
            [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(reader)),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Box::new(zstd::Decoder::with_buffer(reader)?),
            _ => return Ok(Self::Plain { reader, size }),
        };
        Ok(Self::Packed(Box::new(BufReader::with_capacity(BUFFER, unpacked))))
    }

    fn reader(&mut self) -> &mut dyn BufRead {
        match self {
            Self::Plain { reader, .. } => reader,
            Self::Packed(reader) => reader,
        }
    }

    /// The next bytes, without consuming them. Empty only at the end.
    pub fn peek(&mut self) -> Result<&[u8]> {
        Ok(self.reader().fill_buf()?)
    }

    /// Appends the next line, with its line end, and gives its length.
    pub fn read_line(&mut self, into: &mut Vec<u8>) -> Result<u64> {
        let length = self.reader().take(RUN_LIMIT + 1).read_until(b'\n', into)? as u64;
        check_size(length)?;
        Ok(length)
    }

    pub fn read_rest(&mut self, into: &mut Vec<u8>) -> Result<()> {
        if let Self::Plain { size, .. } = *self {
            check_size(size)?;
            into.reserve((size as usize + 1).saturating_sub(into.len()));
        }
        self.reader().take(RUN_LIMIT + 1).read_to_end(into)?;
        check_size(into.len() as u64)
    }

    pub fn skip(&mut self, bytes: u64) -> Result<()> {
        match self {
            Self::Plain { reader, .. } => reader.seek(SeekFrom::Current(i64::try_from(bytes)?))?,
            Self::Packed(reader) => io::copy(&mut reader.take(bytes), &mut io::sink())?,
        };
        Ok(())
    }
}

/// All of a file's content.
pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    Stream::open(path)?.read_rest(&mut bytes)?;
    Ok(bytes)
}

pub fn check_size(size: u64) -> Result<()> {
    ensure!(size <= RUN_LIMIT, "it is past the limit of 1 GiB for one run or JSON document");
    Ok(())
}
