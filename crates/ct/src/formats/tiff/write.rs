//! Writing one page for each slice, in the image's own class.

use lumex_base::tiff_stack::Stack;
use lumex_base::{Error, Monitor, Result, describe_shape, for_class};

use super::calibration::{Description, resolution};
use crate::formats::Image;
use crate::formats::listing::MOST_SLICES;

pub fn write(name: &str, image: Image, monitor: &Monitor) -> Result<()> {
    let [width, height, pages] = image.grid.size;
    if image.channels * image.frames > 1 || pages > MOST_SLICES {
        return Err(Error::bad_size(format!(
            "im.data must have three dimensions and {MOST_SLICES} slices at most for a TIFF file, \
             but is {}; an .mha file can hold it",
            describe_shape(&[width, height, pages, image.channels * image.frames])
        )));
    }
    let description = Description::text_for(&image.grid);
    let stack = Stack {
        width: width as u32,
        height: height as u32,
        pages,
        description: Some(&description),
        resolution: Some([0, 1].map(|axis| resolution(image.grid.spacing[axis]))),
    };
    for_class!(image.elements.class(), E => {
        let values = image.elements.values::<E>();
        stack.write(name, monitor, |page, top, strip| {
            strip.copy_from_slice(&values[(page * height + top) * width..][..strip.len()]);
        })
    })
}
