//! Images as uncompressed float32 TIFF pages.

use lumex_base::tiff_stack::Stack;
use lumex_base::{Array, Element, Elements, Error, Monitor, Result, describe_shape, for_class};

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
    let stack = Stack {
        width: columns as u32,
        height: rows as u32,
        pages: images.elements.len() / (rows * columns),
        description: None,
        resolution: None,
    };
    stack.write(name, monitor, |page, top, strip| {
        let start = page * rows * columns;
        let from_top = images.elements.slice(start + top..start + rows * columns);
        to_row_major(from_top, rows, columns, strip);
    })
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
