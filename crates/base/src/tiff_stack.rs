//! Writing uncompressed TIFF files of equal grey pages.

use std::io::{Seek, Write};

use tiff::encoder::colortype::ColorType;
use tiff::encoder::{Rational, TiffEncoder, TiffKind, TiffValue};
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

use crate::{Element, Monitor, Result, files, memory};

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
    pub fn write<C: ColorType<Inner: Element>>(
        &self,
        name: &str,
        monitor: &Monitor,
        fill: impl FnMut(usize, usize, &mut [C::Inner]),
    ) -> Result<()>
    where
        [C::Inner]: TiffValue,
    {
        let (width, height) = (self.width as usize, self.height as usize);
        let page_bytes = size_of::<C::Inner>() * width * height
            + height.div_ceil(STRIP_ROWS) * STRIP_OVERHEAD
            + PAGE_OVERHEAD;
        let bytes = self.pages * page_bytes + self.description.map_or(0, str::len);
        monitor.begin(self.pages * width * height);
        // Fewer programs open BigTIFF, so it is only for files that need its 64-bit offsets.
        files::replace(name, |file| match u32::try_from(bytes) {
            Ok(_) => self.write_pages::<C, _, _>(name, TiffEncoder::new(file), monitor, fill),
            Err(_) => self.write_pages::<C, _, _>(name, TiffEncoder::new_big(file), monitor, fill),
        })
    }

    fn write_pages<C: ColorType<Inner: Element>, W: Write + Seek, K: TiffKind>(
        &self,
        name: &str,
        encoder: TiffResult<TiffEncoder<W, K>>,
        monitor: &Monitor,
        mut fill: impl FnMut(usize, usize, &mut [C::Inner]),
    ) -> Result<()>
    where
        [C::Inner]: TiffValue,
    {
        let failed = |cause| match cause {
            TiffError::IoError(cause) => files::cannot_write(name, cause),
            cause => files::cannot_write(name, cause),
        };
        let (width, height) = (self.width as usize, self.height as usize);
        let mut encoder = encoder.map_err(failed)?;
        let mut strip = memory::zeroed(height.min(STRIP_ROWS) * width)?;
        for index in 0..self.pages {
            let mut page = (encoder.new_image::<C>(self.width, self.height)).map_err(failed)?;
            page.rows_per_strip(STRIP_ROWS as u32).map_err(failed)?;
            if let Some(text) = self.description.filter(|_| index == 0) {
                (page.encoder().write_tag(Tag::ImageDescription, text)).map_err(failed)?;
            }
            let resolution = self.resolution.iter().flatten();
            for (tag, value) in [Tag::XResolution, Tag::YResolution].iter().zip(resolution) {
                page.encoder().write_tag(*tag, value).map_err(failed)?;
            }
            for top in (0..height).step_by(STRIP_ROWS) {
                let strip = &mut strip[..(height - top).min(STRIP_ROWS) * width];
                fill(index, top, strip);
                page.write_strip(strip).map_err(failed)?;
                monitor.advance(strip.len())?;
            }
            page.finish().map_err(failed)?;
        }
        Ok(())
    }
}
