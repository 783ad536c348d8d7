//! The CPU back end: a run of pixels goes through the bins together.

use fearless_simd::{Level, dispatch};
use lumex_base::{Monitor, Real, Result, threads};
use ndarray::{ArrayViewMut2, Axis};

use crate::decays::Cube;

const RUN_LENGTH: usize = 1024;
/// Up to this share of the waiting pulses, the series below is exact in double.
const SERIES_LIMIT: f64 = 0.1;
/// `-ln(1 - x) = 2 atanh(u)` for `u = x / (2 - x)`: its coefficients, from `u¹¹` down to `u`.
const SERIES: [f64; 6] = [2.0 / 11.0, 2.0 / 9.0, 2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0];

pub fn correct<T: Real>(
    cube: Cube,
    pulses: &[f64],
    result: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    let shape = (cube.shape.bins, cube.shape.pixels());
    let mut result = ArrayViewMut2::from_shape(shape, result).expect("a whole cube");
    let runs = result.axis_chunks_iter_mut(Axis(1), RUN_LENGTH).enumerate();
    let mut spares = vec![vec![0.0; 2 * RUN_LENGTH]; rayon::current_num_threads()];
    threads::share(runs, &mut spares, |spare, (run, mut decays)| {
        let pixels = run * RUN_LENGTH..run * RUN_LENGTH + decays.ncols();
        let pulses = &pulses[pixels.clone()];
        let (counts, waiting) = spare[..2 * pixels.len()].split_at_mut(pixels.len());
        waiting.copy_from_slice(pulses);
        for (bin, plane) in decays.rows_mut().into_iter().enumerate() {
            let plane = plane.into_slice().expect("pixels are adjacent");
            dispatch!(Level::new(), _simd => {
                cube.run(bin, pixels.clone()).read_into(counts);
                correct_bin(counts, pulses, waiting, plane);
            });
            monitor.check()?;
        }
        for (pixel, _) in waiting.iter().enumerate().filter(|pair| pair.1.is_nan()) {
            decays.column_mut(pixel).fill(T::nan());
        }
        monitor.advance(decays.len())
    })
}

/// Takes the counts from `waiting`, which becomes NaN for a pixel that cannot be corrected.
#[inline(always)]
fn correct_bin<T: Real>(counts: &[f64], pulses: &[f64], waiting: &mut [f64], result: &mut [T]) {
    let is_large = |count: f64, waiting: f64| count > SERIES_LIMIT * waiting;
    let mut any_large = false;
    for (((result, &count), &waiting), pulses) in
        result.iter_mut().zip(counts).zip(&*waiting).zip(pulses)
    {
        let u = count / (2.0 * waiting - count);
        let series = SERIES.iter().fold(0.0, |sum, term| sum * (u * u) + term);
        *result = T::from_double(pulses * u * series);
        any_large |= is_large(count, waiting);
    }
    if any_large {
        for pixel in (0..counts.len()).filter(|&pixel| is_large(counts[pixel], waiting[pixel])) {
            let share = counts[pixel] / waiting[pixel];
            result[pixel] = T::from_double(-pulses[pixel] * (-share).ln_1p());
        }
    }
    for (waiting, &count) in waiting.iter_mut().zip(counts) {
        let is_valid = (count >= 0.0) & (count < *waiting);
        *waiting = if is_valid { *waiting - count } else { f64::NAN };
    }
}
