//! The legacy sum on the CPU, one plane at a time.

use lumex_base::{Array, ElementsMut, Monitor, Result, memory};
use rayon::prelude::*;

use crate::bins::BinnedImage;
use crate::filter::{self, Filter};

const TASK_LENGTH: usize = 1 << 15;

pub fn add_responses(
    laplacian: &Filter,
    image: &BinnedImage,
    sums: &mut [f64],
    monitor: &Monitor,
) -> Result<()> {
    add_responses_by(image, sums, |plane, response| {
        filter::cpu::apply::<f64>(laplacian, plane, response, monitor)
    })
}

/// `respond` applies the Laplacian to one plane.
pub fn add_responses_by(
    image: &BinnedImage,
    sums: &mut [f64],
    respond: impl Fn(Array, &mut ElementsMut) -> Result<()>,
) -> Result<()> {
    let (shape, channel) = ([image.height, image.width], &image.channels[0]);
    let mut plane = memory::zeroed::<f64>(sums.len())?;
    let mut response = memory::zeroed::<f64>(sums.len())?;
    for level in &channel.levels {
        let pixels = plane
            .par_iter_mut()
            .zip(&channel.bins)
            .with_min_len(TASK_LENGTH);
        pixels.for_each(|(value, &bin)| *value = f64::from(bin <= level.bin));
        respond(
            Array::new(&shape, &plane),
            &mut ElementsMut::new(&mut response),
        )?;
        let pixels = sums.par_iter_mut().zip(&response).with_min_len(TASK_LENGTH);
        pixels.for_each(|(sum, response)| *sum += f64::from(level.repeats) * response.abs());
    }
    Ok(())
}
