//! Images as uncompressed float32 TIFF pages.

use std::io::{Seek, Write};

use lumex_base::{
    Array, Element, Elements, Error, Monitor, Result, describe_shape, files, for_class, memory,
};
use tiff::TiffError;
use tiff::encoder::colortype::Gray32Float;
use tiff::encoder::{TiffEncoder, TiffKind};

/// The rows turned from column-major and written at once.
const STRIP_ROWS: usize = 32;
/// More than a page's directory takes, and than a strip's entries in it.
const PAGE_OVERHEAD: usize = 512;
const STRIP_OVERHEAD: usize = 8;

/// Writes one page for each plane of `images`.
pub fn write(name: &str, images: Array, monitor: &Monitor) -> Result<()> {
    let (rows, columns) = (images.length(0), images.length(1));
    if images.elements.is_empty() || u32::try_from(rows.max(columns)).is_err() {
        return Err(Error::bad_size(format!(
            "images must have a page, and 1 to {} rows and columns, but is {}",
            u32::MAX,
            describe_shape(images.shape)
        )));
    }
    let pages = images.elements.len() / (rows * columns);
    let page_bytes =
        4 * rows * columns + rows.div_ceil(STRIP_ROWS) * STRIP_OVERHEAD + PAGE_OVERHEAD;
    let failed = |cause| match cause {
        TiffError::IoError(cause) => files::cannot_write(name, cause),
        cause => files::cannot_write(name, cause),
    };
    monitor.begin(images.elements.len());
    // Fewer programs open BigTIFF, so it is only for files that need its 64-bit offsets.
    files::replace(name, |file| match u32::try_from(pages * page_bytes) {
        Ok(_) => write_pages(
            TiffEncoder::new(file).map_err(failed)?,
            images,
            failed,
            monitor,
        ),
        Err(_) => write_pages(
            TiffEncoder::new_big(file).map_err(failed)?,
            images,
            failed,
            monitor,
        ),
    })
}

fn write_pages<W: Write + Seek, K: TiffKind>(
    mut encoder: TiffEncoder<W, K>,
    images: Array,
    failed: impl Fn(TiffError) -> Error + Copy,
    monitor: &Monitor,
) -> Result<()> {
    let (rows, columns) = (images.length(0), images.length(1));
    let mut strip = memory::zeroed(rows.min(STRIP_ROWS) * columns)?;
    for start in (0..images.elements.len()).step_by(rows * columns) {
        let page = encoder.new_image::<Gray32Float>(columns as u32, rows as u32);
        let mut page = page.map_err(failed)?;
        page.rows_per_strip(STRIP_ROWS as u32).map_err(failed)?;
        for top in (0..rows).step_by(STRIP_ROWS) {
            let strip = &mut strip[..(rows - top).min(STRIP_ROWS) * columns];
            let from_top = images.elements.slice(start + top..start + rows * columns);
            to_row_major(from_top, rows, columns, strip);
            page.write_strip(strip).map_err(failed)?;
            monitor.advance(strip.len())?;
        }
        page.finish().map_err(failed)?;
    }
    Ok(())
}

/// Fills `strip` with the first rows of a plane.
fn to_row_major(plane: Elements, rows: usize, columns: usize, strip: &mut [f32]) {
    for_class!(plane.class(), E => {
        for (column, values) in plane.values::<E>().chunks(rows).enumerate() {
            for (pixel, value) in strip[column..].iter_mut().step_by(columns).zip(values) {
                *pixel = value.to_double() as f32;
            }
        }
    });
}
