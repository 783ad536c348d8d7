//! Writing uncompressed TIFF files of equal grey pages. All pixels come first, in one run, as
//! ImageJ expects of a stack.

use std::io::{Seek, Write};

use tiff::encoder::{DirectoryEncoder, Rational, TiffEncoder, TiffKind};
use tiff::tags::{CompressionMethod, PhotometricInterpretation, ResolutionUnit, SampleFormat, Tag};
use tiff::{TiffError, TiffResult};

use crate::{Class, Element, Monitor, Result, files, memory};

/// The rows asked for and written at once.
const STRIP_ROWS: usize = 32;
/// More than a page's directory takes, and than a strip's entries in it.
const PAGE_OVERHEAD: usize = 512;
const STRIP_OVERHEAD: usize = 8;

pub struct Stack<'a> {
    pub width: u32,
    pub height: u32,
    pub pages: usize,
    /// ASCII text for the first page.
    pub description: Option<&'a str>,
    /// Pixels across and down in a unit of length that the description names.
    pub resolution: Option<[Rational; 2]>,
}

impl Stack<'_> {
    /// `fill` gets a page, one of its rows, and room for whole rows from that one on.
    pub fn write<E: Element>(
        &self,
        name: &str,
        monitor: &Monitor,
        mut fill: impl FnMut(usize, usize, &mut [E]),
    ) -> Result<()> {
        let (width, height) = (self.width as usize, self.height as usize);
        let mut strip = memory::zeroed::<E>(height.min(STRIP_ROWS) * width)?;
        let mut write_pixels = |put: &mut dyn FnMut(&[u8]) -> Result<()>| {
            for page in 0..self.pages {
                for top in (0..height).step_by(STRIP_ROWS) {
                    let strip = &mut strip[..(height - top).min(STRIP_ROWS) * width];
                    fill(page, top, strip);
                    put(bytemuck::cast_slice(strip))?;
                    monitor.advance(strip.len())?;
                }
            }
            Ok(())
        };
        let page_bytes = size_of::<E>() * width * height
            + height.div_ceil(STRIP_ROWS) * STRIP_OVERHEAD
            + PAGE_OVERHEAD;
        let bytes = self.pages * page_bytes + self.description.map_or(0, str::len);
        monitor.begin(self.pages * width * height);
        // Fewer programs open BigTIFF, so it is only for files that need its 64-bit offsets.
        files::replace(name, |file| match u32::try_from(bytes) {
            Ok(_) => self.encode(name, TiffEncoder::new(file), E::CLASS, &mut write_pixels),
            Err(_) => self.encode(
                name,
                TiffEncoder::new_big(file),
                E::CLASS,
                &mut write_pixels,
            ),
        })
    }

    fn encode<W: Write + Seek, K: TiffKind>(
        &self,
        name: &str,
        encoder: TiffResult<TiffEncoder<W, K>>,
        class: Class,
        write_pixels: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        let failed = |cause| match cause {
            TiffError::IoError(cause) => files::cannot_write(name, cause),
            cause => files::cannot_write(name, cause),
        };
        let mut encoder = encoder.map_err(failed)?;
        let mut first = encoder.image_directory().map_err(failed)?;
        let start = first.write_data(&[0_u8; 0][..]).map_err(failed)?;
        write_pixels(&mut |strip| first.write_data(strip).map(drop).map_err(failed))?;
        self.describe(first, class, start, 0).map_err(failed)?;
        for page in 1..self.pages {
            let directory = encoder.image_directory().map_err(failed)?;
            (self.describe(directory, class, start, page)).map_err(failed)?;
        }
        Ok(())
    }

    /// `start` is where the first page's pixels are.
    fn describe<W: Write + Seek, K: TiffKind>(
        &self,
        mut directory: DirectoryEncoder<W, K>,
        class: Class,
        start: u64,
        page: usize,
    ) -> TiffResult<()> {
        let (height, row_bytes) = (self.height as usize, self.width as usize * class.size());
        let (mut starts, mut lengths) = (Vec::new(), Vec::new());
        for top in (0..height).step_by(STRIP_ROWS) {
            let (row, rows) = (page * height + top, (height - top).min(STRIP_ROWS));
            starts.push(K::convert_offset(start + (row * row_bytes) as u64)?);
            lengths.push(K::convert_offset((rows * row_bytes) as u64)?);
        }
        if let Some(text) = self.description.filter(|_| page == 0) {
            pad_to_word(&mut directory)?;
            directory.write_tag(Tag::ImageDescription, text)?;
        }
        pad_to_word(&mut directory)?;
        let format = match class {
            _ if class.is_float() => SampleFormat::IEEEFP,
            Class::Int8 | Class::Int16 | Class::Int32 | Class::Int64 => SampleFormat::Int,
            _ => SampleFormat::Uint,
        };
        let unknown = || [(); 2].map(|()| Rational { n: 1, d: 1 });
        let [across, down] = self.resolution.clone().unwrap_or_else(unknown);
        let grey = PhotometricInterpretation::BlackIsZero;
        directory.write_tag(Tag::ImageWidth, self.width)?;
        directory.write_tag(Tag::ImageLength, self.height)?;
        directory.write_tag(Tag::BitsPerSample, 8 * class.size() as u16)?;
        directory.write_tag(Tag::SampleFormat, format.to_u16())?;
        directory.write_tag(Tag::SamplesPerPixel, 1_u16)?;
        directory.write_tag(Tag::PhotometricInterpretation, grey.to_u16())?;
        directory.write_tag(Tag::Compression, CompressionMethod::None.to_u16())?;
        directory.write_tag(Tag::RowsPerStrip, STRIP_ROWS as u32)?;
        directory.write_tag(Tag::StripOffsets, K::convert_slice(&starts))?;
        directory.write_tag(Tag::StripByteCounts, K::convert_slice(&lengths))?;
        directory.write_tag(Tag::XResolution, across)?;
        directory.write_tag(Tag::YResolution, down)?;
        directory.write_tag(Tag::ResolutionUnit, ResolutionUnit::None.to_u16())?;
        directory.finish()
    }
}

/// Directories and their values must start at even offsets, which the encoder leaves to us.
fn pad_to_word<W: Write + Seek, K: TiffKind>(out: &mut DirectoryEncoder<W, K>) -> TiffResult<()> {
    let offset = out.write_data(&[0_u8; 0][..])?;
    out.write_data(&[0_u8][..offset as usize % 2]).map(drop)
}
