//! An image that gives each pixel's region, from 1, or 0 for the background.

use std::ops::Range;

use lumex_base::{
    Array, Class, Element, Error, Result, describe_number, describe_shape, for_class, memory,
};

/// Results have a row for every label up to the largest, used or not.
const LARGEST_LABEL: u32 = 1 << 20;

pub struct Labels {
    pub(super) of_pixel: Vec<u32>,
    pub regions: usize,
}

/// Labelled pixels, region after region, and in the image's order within each.
pub(super) struct Groups {
    pub members: Vec<usize>,
    /// Where each region's members begin, and where the last one's end.
    pub bounds: Vec<usize>,
}

impl Labels {
    /// For an image of `size`, which belongs to the argument `owner`.
    pub fn new(labels: Array, size: [usize; 2], owner: &str) -> Result<Self> {
        if labels.shape != size {
            let [size, shape] = [&size[..], labels.shape].map(describe_shape);
            return Err(Error::bad_size(format!(
                "labels must have the rows and columns of {owner}, {size}, but is {shape}"
            )));
        }
        let mut of_pixel = memory::zeroed::<u32>(labels.elements.len())?;
        for_class!(labels.class(), E => {
            for (label, value) in of_pixel.iter_mut().zip(labels.elements.values::<E>()) {
                *label = checked(value.to_double())?;
            }
        });
        // A mask is one region even if it is empty, so that results keep their shape.
        let is_mask = labels.class() == Class::Logical && !of_pixel.is_empty();
        let regions = of_pixel.iter().copied().fold(is_mask.into(), u32::max) as usize;
        Ok(Self { of_pixel, regions })
    }

    /// Members count from the first of `pixels`.
    pub(super) fn grouped(&self, pixels: Range<usize>) -> Result<Groups> {
        let labelled = || {
            let pixels = self.of_pixel[pixels.clone()].iter().enumerate();
            pixels.filter_map(|(pixel, &label)| (label > 0).then_some((pixel, label as usize)))
        };
        // Entry k holds the size of label k, then its next free place, and so at last its end.
        let mut bounds = memory::zeroed::<usize>(self.regions + 1)?;
        labelled().for_each(|(_, label)| bounds[label] += 1);
        let mut total = 0;
        for bound in &mut bounds {
            total += std::mem::replace(bound, total);
        }
        let mut members = memory::zeroed(total)?;
        for (pixel, label) in labelled() {
            members[bounds[label]] = pixel;
            bounds[label] += 1;
        }
        Ok(Groups { members, bounds })
    }
}

fn checked(value: f64) -> Result<u32> {
    match value as u32 {
        label @ ..=LARGEST_LABEL if f64::from(label) == value => Ok(label),
        _ => Err(Error::bad_value(format!(
            "labels must be whole numbers from 0 (the background) to {LARGEST_LABEL}, but holds {}",
            describe_number(value)
        ))),
    }
}
