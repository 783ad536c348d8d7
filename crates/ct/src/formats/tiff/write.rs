//! Writing one page for each slice, in the image's own class.

use lumex_base::tiff_stack::Stack;
use lumex_base::{Class, Element, Error, Monitor, Result, describe_shape};
use tiff::encoder::TiffValue;
use tiff::encoder::colortype::{self as grey, ColorType};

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
    let write = match image.elements.class() {
        Class::Double => write_as::<grey::Gray64Float>,
        Class::Single => write_as::<grey::Gray32Float>,
        Class::Int8 => write_as::<grey::GrayI8>,
        Class::Uint8 | Class::Logical => write_as::<grey::Gray8>,
        Class::Int16 => write_as::<grey::GrayI16>,
        Class::Uint16 => write_as::<grey::Gray16>,
        Class::Int32 => write_as::<grey::GrayI32>,
        Class::Uint32 => write_as::<grey::Gray32>,
        Class::Int64 => write_as::<grey::GrayI64>,
        Class::Uint64 => write_as::<grey::Gray64>,
    };
    write(name, image, monitor)
}

fn write_as<C: ColorType<Inner: Element>>(name: &str, image: Image, monitor: &Monitor) -> Result<()>
where
    [C::Inner]: TiffValue,
{
    let [width, height, pages] = image.grid.size;
    let description = Description::text_for(&image.grid);
    let stack = Stack {
        width: width as u32,
        height: height as u32,
        pages,
        description: Some(&description),
        resolution: Some([0, 1].map(|axis| resolution(image.grid.spacing[axis]))),
    };
    let values = image.elements.values();
    stack.write::<C>(name, monitor, |page, top, strip| {
        strip.copy_from_slice(&values[(page * height + top) * width..][..strip.len()]);
    })
}
