//! Between the caller's visibilities and the values of the sorted samples, which are mirrored and
//! turned to the field's centre.

use std::f64::consts::TAU;

use fearless_simd::{Simd, SimdBase};
use lumex_base::{MOST_LANES, Real, memory};
use lumex_lanes::{Pair, lanes};
use num_complex::Complex;

use super::sort::Sample;
use super::storage::Scattered;
use crate::gridder::{Problem, Source};

/// How many samples ahead the caller's arrays are asked for.
const AHEAD: usize = 24;

/// `unit_source_nu` is the scheme's.
#[inline(always)]
pub fn import<T: Real, S: Simd>(
    simd: S,
    (problem, unit_source_nu): (&Problem<T>, f64),
    source: Source<T>,
    samples: &[Sample<T>],
    values: &mut [Complex<T>],
) {
    let (vis, is_weighted) = match source {
        Source::Plain(vis) => (vis, false),
        Source::Weighted(vis) => (vis, true),
        Source::UnitSource => {
            let rows = problem.baselines.rows();
            for (sample, value) in samples.iter().zip(values) {
                let [_, _, w] = problem
                    .baselines
                    .at(sample.index % rows, sample.index / rows);
                let turns = w.abs() * unit_source_nu;
                let phasor = Complex::cis(TAU * (turns - turns.round_ties_even()));
                *value = narrow(phasor * weight_of(problem, sample));
            }
            return;
        }
    };
    for (at, (sample, value)) in samples.iter().zip(&mut *values).enumerate() {
        if let Some(later) = samples.get(at + AHEAD) {
            memory::prefetch(vis.as_ptr().wrapping_add(later.index).cast());
            if let (true, Some(weights)) = (is_weighted, &problem.weights) {
                memory::prefetch(weights.as_ptr().wrapping_add(later.index).cast());
            }
        }
        let weight = if is_weighted {
            weight_of(problem, sample)
        } else {
            1.0
        };
        let given = if weight == 0.0 {
            Complex::default()
        } else {
            widen(vis[sample.index])
        };
        *value = narrow(Complex::new(given.re, given.im * sign(sample)) * weight);
    }
    turn(simd, samples, values);
}

/// Spoils the values, which the forward direction has gathered conjugated.
///
/// # Safety
/// No other thread may be doing this for the same samples.
#[inline(always)]
pub unsafe fn export<T: Real, S: Simd>(
    simd: S,
    samples: &[Sample<T>],
    values: &mut [Complex<T>],
    vis: &Scattered<Complex<T>>,
) {
    turn(simd, samples, values);
    for (at, (sample, value)) in samples.iter().zip(values).enumerate() {
        if let Some(later) = samples.get(at + AHEAD) {
            vis.prefetch(later.index);
        }
        let im = value.im * T::from_double(-sign(sample));
        // SAFETY: no two samples have the same index.
        unsafe { vis.write(sample.index, &[Complex::new(value.re, im)]) };
    }
}

/// From what the forward direction has gathered to what the adjoint spreads. Mirroring and turning
/// cancel.
pub fn reweigh<T: Real>(weights: &[f64], values: &mut [Complex<T>]) {
    for (&weight, value) in weights.iter().zip(values) {
        let gathered = if weight == 0.0 {
            Complex::default()
        } else {
            widen(*value)
        };
        *value = narrow(gathered.conj() * weight);
    }
}

#[inline(always)]
pub fn weight_of<T: Real>(problem: &Problem<T>, sample: &Sample<T>) -> f64 {
    let given = (problem.weights.as_ref()).map_or(1.0, |weights| weights[sample.index].to_double());
    given.max(0.0) * problem.weight_scale
}

/// Multiplies each value by `exp(−2πi turns)`.
#[inline(always)]
fn turn<T: Real, S: Simd>(simd: S, samples: &[Sample<T>], values: &mut [Complex<T>]) {
    const STEP: usize = 4 * MOST_LANES;
    let lanes = lanes::<T, S>();
    let [mut turns, mut re, mut im] = [[T::zero(); STEP]; 3];
    for (samples, values) in samples.chunks(STEP).zip(values.chunks_mut(STEP)) {
        for (turns, sample) in turns.iter_mut().zip(samples) {
            *turns = sample.turns;
        }
        for at in (0..STEP).step_by(lanes) {
            let phasor =
                Pair::<T, S>::phasor(simd, SimdBase::from_slice(simd, &turns[at..][..lanes]));
            phasor.re.store_slice(&mut re[at..][..lanes]);
            phasor.im.store_slice(&mut im[at..][..lanes]);
        }
        for ((value, &re), &im) in values.iter_mut().zip(&re).zip(&im) {
            *value *= Complex::new(re, im);
        }
    }
}

#[inline(always)]
fn sign<T>(sample: &Sample<T>) -> f64 {
    f64::from(1 - 2 * i32::from(sample.mirrored))
}

#[inline(always)]
fn widen<T: Real>(value: Complex<T>) -> Complex<f64> {
    Complex::new(value.re.to_double(), value.im.to_double())
}

#[inline(always)]
fn narrow<T: Real>(value: Complex<f64>) -> Complex<T> {
    Complex::new(T::from_double(value.re), T::from_double(value.im))
}
