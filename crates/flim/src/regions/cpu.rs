//! The CPU back end: each thread takes a bin, and sums the runs of pixels that share a label.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use lumex_base::{Element, Monitor, Result, for_class, memory};
use rayon::prelude::*;

use super::Labels;
use crate::decays::{Cube, finite_or_zero};

/// Several partial sums let a run's loop be vectorised.
const PARTIAL_SUMS: usize = 8;

struct Run {
    pixels: Range<usize>,
    region: usize,
}

pub fn add_decays(cube: Cube, labels: &Labels, sums: &mut [f64], monitor: &Monitor) -> Result<()> {
    let (runs, pixels) = (runs_of(labels)?, cube.shape.pixels());
    let bins = sums.par_chunks_mut(labels.regions).enumerate();
    bins.try_for_each(|(bin, sums)| {
        let plane = cube.run(bin, 0..pixels);
        for_class!(cube.class(), E => {
            dispatch!(Level::new(), _simd => add_runs(plane.values::<E>(), &runs, sums))
        });
        monitor.advance(pixels)
    })
}

fn runs_of(labels: &Labels) -> Result<Vec<Run>> {
    let (mut runs, mut start) = (Vec::new(), 0);
    for alike in labels.of_pixel.chunk_by(|a, b| a == b) {
        let pixels = start..start + alike.len();
        start = pixels.end;
        if let Some(region) = (alike[0] as usize).checked_sub(1) {
            memory::push(&mut runs, Run { pixels, region })?;
        }
    }
    Ok(runs)
}

#[inline(always)]
fn add_runs<E: Element>(plane: &[E], runs: &[Run], sums: &mut [f64]) {
    for run in runs {
        let (chunks, rest) = plane[run.pixels.clone()].as_chunks::<PARTIAL_SUMS>();
        let mut sum = rest.iter().fold(0.0, |sum, &n| sum + finite_or_zero(n));
        if !chunks.is_empty() {
            let mut partial = [0.0; PARTIAL_SUMS];
            for chunk in chunks {
                for (partial, &count) in partial.iter_mut().zip(chunk) {
                    *partial += finite_or_zero(count);
                }
            }
            sum += partial.iter().sum::<f64>();
        }
        sums[run.region] += sum;
    }
}
