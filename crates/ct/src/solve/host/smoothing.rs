//! The two steps of denoising, a row along x at a time, in loops that the compiler vectorises.

use std::borrow::Cow;

use lumex_base::{Monitor, Real, Result};
use num_traits::Float;
use rayon::prelude::*;

use super::TASK_LENGTH;
use crate::solve::passes::at_least;
use crate::solve::tv::Smoothing;

/// How far the neighbours along y and z lie from a row's voxels, on the side where `edge` gives
/// the outermost index of an axis; 0 where there is none.
fn neighbours([nx, ny, nz]: [usize; 3], row: usize, edge: fn(usize) -> usize) -> [usize; 2] {
    [
        usize::from(row % ny != edge(ny)) * nx,
        usize::from(row / ny != edge(nz)) * nx * ny,
    ]
}

pub fn smooth<T: Real>(
    smoothing: &Smoothing<Cow<[T]>>,
    dual: [&[T]; 3],
    x: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    let [reach, lowest] = [smoothing.reach, smoothing.lowest].map(T::from_double);
    let (width, slopes) = (smoothing.size[0], smoothing.slopes.map(T::from_double));
    let rows = x
        .par_chunks_mut(width)
        .with_min_len(TASK_LENGTH.div_ceil(width));
    rows.enumerate().try_for_each(|(row, x)| {
        let [back_y, back_z] = neighbours(smoothing.size, row, |_| 0);
        for (part, back_x) in [(0..1, 0), (1..width, 1)] {
            let (first, count) = (row * width + part.start, part.len());
            let (x, back) = (&mut x[part][..count], [back_x, back_y, back_z]);
            let target = &smoothing.target[first..][..count];
            let steps = &smoothing.steps[first..][..count];
            let here = dual.map(|along| &along[first..][..count]);
            let before = [0, 1, 2].map(|axis| &dual[axis][first - back[axis]..][..count]);
            let exists = back.map(|distance| T::from_double(f64::from(distance > 0)));
            for i in 0..count {
                let inflow = |a: usize| slopes[a] * (exists[a] * before[a][i] - here[a][i]);
                let pull = inflow(0) + inflow(1) + inflow(2);
                x[i] = at_least(target[i] - reach * steps[i] * pull, lowest);
            }
        }
        monitor.check()
    })
}

pub fn raise_dual<T: Real>(
    smoothing: &Smoothing<Cow<[T]>>,
    x: &[T],
    dual: [&mut [T]; 3],
    monitor: &Monitor,
) -> Result<()> {
    let [rate, radius] = [smoothing.rate(), smoothing.radius].map(T::from_double);
    let (width, slopes) = (smoothing.size[0], smoothing.slopes.map(T::from_double));
    let [along_x, along_y, along_z] = dual.map(|along| along.par_chunks_mut(width));
    let rows = (along_x, along_y, along_z)
        .into_par_iter()
        .with_min_len(TASK_LENGTH.div_ceil(width));
    rows.enumerate()
        .try_for_each(|(row, (along_x, along_y, along_z))| {
            let [next_y, next_z] = neighbours(smoothing.size, row, |side| side - 1);
            for (part, next_x) in [(0..width - 1, 1), (width - 1..width, 0)] {
                let (first, count) = (row * width + part.start, part.len());
                let offsets = [next_x, next_y, next_z, 0];
                let values = offsets.map(|offset| &x[first + offset..][..count]);
                let steps = offsets.map(|offset| &smoothing.steps[first + offset..][..count]);
                let [a, b, c] = [&mut *along_x, &mut *along_y, &mut *along_z]
                    .map(|along| &mut along[part.start..][..count]);
                for i in 0..count {
                    let longest = at_least(
                        at_least(steps[0][i], steps[1][i]),
                        at_least(steps[2][i], steps[3][i]),
                    );
                    let step = rate / longest;
                    let rise = |axis: usize| step * slopes[axis] * (values[axis][i] - values[3][i]);
                    let raised = [a[i] + rise(0), b[i] + rise(1), c[i] + rise(2)];
                    let norm = Float::sqrt(
                        raised[0] * raised[0] + raised[1] * raised[1] + raised[2] * raised[2],
                    );
                    let shrink = if norm > radius {
                        radius / norm
                    } else {
                        T::one()
                    };
                    (a[i], b[i], c[i]) =
                        (shrink * raised[0], shrink * raised[1], shrink * raised[2]);
                }
            }
            monitor.check()
        })
}
