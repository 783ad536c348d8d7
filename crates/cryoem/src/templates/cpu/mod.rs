//! Templates and projections on the CPU.

mod interpolation;
mod lines;
mod slicer;
mod spectrum;

use std::f64::consts::TAU;

use fearless_simd::{Level, Simd, SimdBase, SimdFloat, dispatch};
use lumex_base::{Error, MOST_LANES, Monitor, Real, Result};
use lumex_lanes::{Pair, lanes_of};
use num_complex::Complex;

use self::slicer::Slicer;
use super::sampling::{Sampling, Slice};
use super::shaping::{Factor, Shaping};
use super::{Pose, Recipe};

pub struct Maker<'a, T> {
    slicer: Slicer<'a, T>,
    shaping: Shaping<T>,
}

impl<'a, T: Real> Maker<'a, T> {
    /// For a map, this starts the monitor's count anew.
    pub fn new(recipe: &'a Recipe, monitor: &Monitor) -> Result<Self> {
        let sampling = recipe.sampling(monitor)?;
        let shaping = Shaping::new(recipe, &sampling, monitor)?;
        Self::planned(sampling, shaping, monitor)
    }

    pub(super) fn planned(
        sampling: Sampling<'a>,
        shaping: Shaping<T>,
        monitor: &Monitor,
    ) -> Result<Self> {
        let box_size = sampling.box_size;
        let slicer = Slicer::new(sampling, monitor).map_err(|error| naming_box(error, box_size))?;
        Ok(Self { slicer, shaping })
    }

    /// Writes `width²` values for each pose, on all threads.
    pub fn make(&mut self, poses: &[Pose], templates: &mut [T], monitor: &Monitor) -> Result<()> {
        let (shaping, level) = (&self.shaping, Level::new());
        assert!(templates.len() >= poses.len() * shaping.width.pow(2));
        self.slicer.images(
            poses,
            |sampling, pose| sampling.slice(pose),
            (templates, shaping.width),
            |sampling, slice, values| {
                flatten(shaping, sampling.box_size, values);
                let offset = T::from_double(slice.defocus_offset);
                dispatch!(level, simd => filter(simd, &shaping.factors, offset, values));
            },
            |image| {
                normalise(shaping, image);
                monitor.check()
            },
        )
    }
}

/// However small a map is, it is padded to twice the box: with less, interpolation would leave
/// copies of it inside the box.
pub(super) fn naming_box(error: Error, box_size: usize) -> Error {
    let Error::OutOfMemory { bytes } = error else {
        return error;
    };
    let message = format!(
        "could not get {} MiB of memory for the map's spectrum, which grows with the cube of Box, \
         here {box_size} pixels; give a smaller Box, a coarser Resolution or 'Precision', 'single'",
        bytes.div_ceil(1 << 20)
    );
    Error::rejected("outOfMemory", message)
}

/// Writes the whole box for each item, and counts it.
pub(super) fn project<T: Real, P: Sync>(
    sampling: Sampling,
    items: &[P],
    slice_of: impl Fn(&Sampling, &P) -> Slice + Sync,
    images: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    let (size, unit) = (sampling.box_size, sampling.unit);
    let mut slicer = Slicer::new(sampling, monitor)?;
    let scale = unit / (size * size) as f64;
    monitor.begin(items.len());
    slicer.images(items, slice_of, (images, size), shift, |image| {
        for pixel in image {
            *pixel = T::from_double(pixel.to_double() * scale);
        }
        monitor.advance(1)
    })
}

fn shift<T: Real>(sampling: &Sampling, slice: &Slice, values: &mut [Complex<T>]) {
    if slice.ramp == [0.0; 2] {
        return;
    }
    let size = sampling.box_size as isize;
    let [across, down] = slice.ramp.map(|turns| {
        let phasors = (-size..size).map(|k| Complex::cis(TAU * turns * k as f64));
        let narrow = |z: Complex<f64>| Complex::new(T::from_double(z.re), T::from_double(z.im));
        phasors.map(narrow).collect::<Vec<_>>()
    });
    sampling.frequencies().for_each(|(place, [kx, ky])| {
        values[place] = values[place] * across[(kx + size) as usize] * down[(ky + size) as usize];
    });
}

fn flatten<T: Real>(shaping: &Shaping<T>, size: usize, values: &mut [Complex<T>]) {
    for shell in &shaping.shells {
        let members = &shaping.members[shell.start as usize..shell.end as usize];
        let places = || members.iter().map(|&place| place as usize);
        // Beyond the first column, a frequency also stands for its opposite.
        let weight = |place| if place < size { 1.0 } else { 2.0 };
        let powers = places().map(|place| weight(place) * values[place].norm_sqr().to_double());
        let power = powers.sum::<f64>() / f64::from(shell.count);
        let factor = T::from_double(flattening(power, shaping.floor));
        places().for_each(|place| values[place] = values[place].scale(factor));
    }
}

fn flattening(power: f64, floor: f64) -> f64 {
    if power > 0.0 {
        inverse_root(power) / (1.0 + (floor / power).powi(2))
    } else {
        0.0
    }
}

fn inverse_root(power: f64) -> f64 {
    if power > 0.0 {
        power.sqrt().recip()
    } else {
        0.0
    }
}

#[inline(always)]
fn filter<T: Real, S: Simd>(simd: S, factors: &[Factor<T>], offset: T, values: &mut [Complex<T>]) {
    let lanes = lanes_of::<T, S>(simd);
    for (values, factors) in values.chunks_mut(lanes).zip(factors.chunks(lanes)) {
        let mut turns = [T::zero(); MOST_LANES];
        for (turns, factor) in turns.iter_mut().zip(factors) {
            *turns = factor[1] + offset * factor[2];
        }
        let turns = T::Vector::<S>::from_slice(simd, &turns[..lanes]);
        let sines = Pair::<T, S>::phasor(simd, turns.round_ties_even() - turns).im;
        for ((value, factor), &sine) in values.iter_mut().zip(factors).zip(sines.as_slice()) {
            *value = value.scale(factor[0] * sine);
        }
    }
}

/// The sum of `term` over two slices, in double and in a fixed order that vectorises.
fn total<T: Real>(a: &[T], b: &[T], term: impl Fn(f64, f64) -> f64) -> f64 {
    let mut sums = [0.0; 8];
    let mut add = |a: &[T], b: &[T]| {
        for ((sum, a), b) in sums.iter_mut().zip(a).zip(b) {
            *sum += term(a.to_double(), b.to_double());
        }
    };
    let ((a_runs, a_rest), (b_runs, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    a_runs.iter().zip(b_runs).for_each(|(a, b)| add(a, b));
    add(a_rest, b_rest);
    sums.iter().sum()
}

fn normalise<T: Real>(shaping: &Shaping<T>, image: &mut [T]) {
    let (mask, width, last) = (&shaping.mask, shaping.width, shaping.width - 1);
    let sum = if shaping.levels_under_mask {
        total(image, mask, |pixel, mask| pixel * mask)
    } else {
        let sides = |i| [i, i * width + last, last * width + i + 1, (i + 1) * width];
        let border = (0..last).flat_map(sides);
        border.map(|place| image[place].to_double()).sum()
    };
    let level = sum / shaping.level_weight;
    let energy = total(image, mask, |pixel, mask| (mask * (pixel - level)).powi(2));
    let scale = inverse_root(energy);
    for (pixel, mask) in image.iter_mut().zip(mask) {
        *pixel = T::from_double((pixel.to_double() - level) * mask.to_double() * scale);
    }
}
