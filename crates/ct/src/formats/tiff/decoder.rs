//! The `tiff` crate's decoder, started at any page, and its errors.

use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom};

use lumex_base::{Error, Monitor, Result, Source};
use tiff::TiffError;
use tiff::decoder::Limits;

use crate::formats::bytes::{Cursor, PIECE};

pub type Decoder<'a> = tiff::decoder::Decoder<BufReader<Patched<'a>>>;

/// A file with other bytes in place of its first.
pub struct Patched<'a> {
    file: Cursor,
    opening: Vec<u8>,
    monitor: Option<&'a Monitor>,
}

impl Read for Patched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.monitor.map_or(Ok(()), Monitor::check)).map_err(io::Error::other)?;
        let (start, wanted) = (self.file.position as usize, buffer.len().min(PIECE));
        let count = self.file.read(&mut buffer[..wanted])?;
        let patch = self.opening.iter().skip(start);
        (buffer.iter_mut().zip(patch)).for_each(|(byte, patch)| *byte = *patch);
        Ok(count)
    }
}

impl Seek for Patched<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(step) => self.file.position.saturating_add_signed(step),
            SeekFrom::End(step) => self.file.source.length().saturating_add_signed(step),
        };
        Ok(self.file.position)
    }
}

fn start<'a>(
    source: &Source,
    number: usize,
    opening: Vec<u8>,
    monitor: Option<&'a Monitor>,
) -> Result<Decoder<'a>> {
    let file = Patched {
        file: Cursor::new(source, 0),
        opening,
        monitor,
    };
    let mut limits = Limits::default();
    // Strips are streamed, so their size needs no limit.
    limits.intermediate_buffer_size = usize::MAX;
    match Decoder::new(BufReader::new(file)) {
        Ok(decoder) => Ok(decoder.with_limits(limits)),
        Err(cause) => Err(failure(source, number, cause)),
    }
}

pub fn at_first_page(source: &Source) -> Result<Decoder<'static>> {
    start(source, 1, Vec::new(), None)
}

/// The decoder can only walk from page to page, so it is shown a header that points to this one.
pub fn at_directory<'a>(
    source: &Source,
    number: usize,
    directory: u64,
    monitor: &'a Monitor,
) -> Result<Decoder<'a>> {
    let mut opening = source.bytes(0, 8, "its header")?;
    let width = if opening[2..4].contains(&43) { 8 } else { 4 };
    opening.truncate(width);
    match opening[0] {
        b'M' => opening.extend(&directory.to_be_bytes()[8 - width..]),
        _ => opening.extend(&directory.to_le_bytes()[..width]),
    }
    start(source, number, opening, Some(monitor))
}

/// What went wrong in the page of this number.
pub fn failure(source: &Source, number: usize, cause: TiffError) -> Error {
    let in_page = |cause: &dyn ToString| format!("page {number}: {:.200}", cause.to_string());
    match cause {
        TiffError::IoError(cause) if cause.raw_os_error().is_some() => source.cannot_read(cause),
        TiffError::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => {
            source.truncated(format!("page {number} is incomplete"))
        }
        TiffError::IoError(cause) => match cause.downcast() {
            Ok(interruption) => interruption,
            Err(cause) => source.bad(in_page(&cause)),
        },
        TiffError::UnsupportedError(cause) => source.unsupported(in_page(&cause)),
        TiffError::LimitsExceeded => source.too_large(in_page(&"a tag has too many values")),
        cause => source.bad(in_page(&cause)),
    }
}
