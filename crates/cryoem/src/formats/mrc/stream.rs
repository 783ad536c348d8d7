//! A compressed file, read forwards.

use std::io::{self, ErrorKind, Read};

use flate2::read::MultiGzDecoder;
use lumex_base::{Error, Monitor, Result, Section, Source};

use super::PIECE;

/// No deflated byte stands for more than this many.
pub const GREATEST_EXPANSION: u64 = 1032;

pub fn is_compressed(source: &Source) -> Result<bool> {
    // An image may have 0x8b1f columns, but not half a million more.
    Ok(source.bytes(0, source.length().min(3), "its start")? == [0x1f, 0x8b, 8])
}

pub struct Stream<'a> {
    source: &'a Source,
    decoder: MultiGzDecoder<Section<'a>>,
    position: u64,
}

impl<'a> Stream<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self {
            source,
            decoder: MultiGzDecoder::new(source.section(0..source.length())),
            position: 0,
        }
    }

    /// `start` must not lie before the end of the last read.
    pub fn fill(&mut self, start: u64, bytes: &mut [u8], monitor: &Monitor) -> Result<()> {
        while self.position < start {
            monitor.check()?;
            let mut skipped = (&mut self.decoder).take((start - self.position).min(PIECE as u64));
            match io::copy(&mut skipped, &mut io::sink()) {
                Ok(0) => return Err(self.failure(ErrorKind::UnexpectedEof.into())),
                Ok(count) => self.position += count,
                Err(cause) => return Err(self.failure(cause)),
            }
        }
        self.position += bytes.len() as u64;
        (self.decoder.read_exact(bytes)).map_err(|cause| self.failure(cause))
    }

    /// Has the checksum compared, if the data ends here.
    pub fn finish(mut self) -> Result<()> {
        (self.decoder.read(&mut [0]).map(drop)).map_err(|cause| self.failure(cause))
    }

    fn failure(&self, cause: io::Error) -> Error {
        match cause.kind() {
            ErrorKind::UnexpectedEof => self.source.truncated("its compressed data ends early"),
            ErrorKind::InvalidInput | ErrorKind::InvalidData => {
                (self.source).bad(format!("its compressed data is damaged ({cause})"))
            }
            _ => self.source.cannot_read(cause),
        }
    }
}
