//! The quick case: a line of voxels projects onto evenly spaced rows between two columns. A vector
//! of voxels then blends a short window of both columns, and permutes it instead of gathering.

use fearless_simd::{Level, Select, Simd, SimdBase, SimdFloat};
use lumex_base::{MOST_LANES, Real};
use lumex_lanes::lanes;

use super::integers::{Integers, disguised, index, integers, lane_numbers};
use super::sheets::Sampler;
use super::tile::Strip;

/// The most vectors in a window, which allows for about four rows to a voxel.
pub const MOST_WINDOWS: usize = 4;
/// Rows that a window needs beyond the span of its voxels: two neighbours, and rounding.
const SPARE_ROWS: f64 = 2.05;

pub fn suits<T: Real>(level: Level, sampler: &Sampler<T>) -> bool {
    let [a, b, w] = sampler.matrix.map(|row| row[0]);
    can_pick::<T>(level) && a == T::zero() && w == T::zero() && b >= T::zero()
}

/// Where each line of a strip falls.
struct Shadows<T> {
    /// Of the left column, [`disguised`]; 0 along with both weights if the line misses the panel.
    offsets: [T; MOST_LANES],
    weights: [[T; MOST_LANES]; 2],
    first_rows: [T; MOST_LANES],
    steps: [T; MOST_LANES],
}

/// Returns false, having done nothing, if the voxels lie too many rows apart.
#[inline(always)]
pub fn add<T: Real, S: Simd>(simd: S, sampler: &Sampler<T>, strip: &mut Strip<T>) -> bool {
    let (lanes, shadows) = (lanes::<T, S>(), Shadows::new(simd, sampler, strip));
    let mut widest = <T::Vector<S>>::splat(simd, T::zero());
    for steps in shadows.steps.chunks_exact(lanes) {
        widest = widest.max(<T::Vector<S>>::from_slice(simd, steps));
    }
    let rows = widest.reduce_max().to_double() * (lanes - 1) as f64 + SPARE_ROWS;
    match rows / lanes as f64 {
        ..=1.0 => add_lines::<T, S, 1>(simd, sampler, &shadows, strip),
        ..=2.0 => add_lines::<T, S, 2>(simd, sampler, &shadows, strip),
        ..=3.0 => add_lines::<T, S, 3>(simd, sampler, &shadows, strip),
        ..=4.0 => add_lines::<T, S, MOST_WINDOWS>(simd, sampler, &shadows, strip),
        _ => return false,
    }
    true
}

impl<T: Real> Shadows<T> {
    #[inline(always)]
    fn new<S: Simd>(simd: S, sampler: &Sampler<T>, strip: &Strip<T>) -> Self {
        let blank = [T::zero(); MOST_LANES];
        let mut shadows = Self {
            offsets: blank,
            weights: [blank; 2],
            first_rows: blank,
            steps: blank,
        };
        let (lanes, number) = (lanes::<T, S>(), |count: usize| {
            T::from_double(count as i32 as f64)
        });
        let zero = <T::Vector<S>>::splat(simd, T::zero());
        let (one, stride) = (
            zero + T::one(),
            integers::<T, S>(simd, zero + number(sampler.stride)),
        );
        let ([a, b, w], deep) = (sampler.matrix, number(strip.first[1]));
        for start in (0..MOST_LANES).step_by(lanes) {
            let across = lane_numbers::<T, S>(simd) + number(strip.first[0] + start);
            let depth = across.mul_add(w[1], w[2] * deep + w[3]);
            let scale = one / depth;
            let u = across.mul_add(a[1], a[2] * deep + a[3]) * scale;
            let (v, step) = (
                across.mul_add(b[1], b[2] * deep + b[3]) * scale,
                scale * b[0],
            );
            let hits = depth.simd_gt(zero)
                & (u.simd_gt(zero) & u.simd_lt(sampler.ends[0]))
                & (step.mul_add(number(strip.length), v).simd_gt(zero)
                    & v.simd_lt(sampler.ends[1]));
            let u = hits.select(u, zero);
            let weight = hits.select(
                if sampler.is_weighted {
                    scale * scale
                } else {
                    one
                },
                zero,
            );
            let (column, range) = (u.floor(), start..start + lanes);
            let (offsets, right) = (
                integers::<T, S>(simd, column) * stride,
                weight * (u - column),
            );
            disguised::<T, S>(offsets).store_slice(&mut shadows.offsets[range.clone()]);
            (weight - right).store_slice(&mut shadows.weights[0][range.clone()]);
            right.store_slice(&mut shadows.weights[1][range.clone()]);
            v.store_slice(&mut shadows.first_rows[range.clone()]);
            hits.select(step, zero)
                .store_slice(&mut shadows.steps[range]);
        }
        shadows
    }
}

/// With windows of `N` vectors.
#[inline(always)]
fn add_lines<T: Real, S: Simd, const N: usize>(
    simd: S,
    sampler: &Sampler<T>,
    shadows: &Shadows<T>,
    strip: &mut Strip<T>,
) {
    let (lanes, stride) = (lanes::<T, S>(), sampler.stride);
    let zero = <T::Vector<S>>::splat(simd, T::zero());
    let (end, one) = (
        zero + sampler.ends[1],
        integers::<T, S>(simd, zero + T::one()),
    );
    let (vectors, reach) = (strip.length.div_ceil(lanes), stride + N * lanes);
    for (line, sums) in (0..MOST_LANES).zip(strip.lines.iter_mut()) {
        let [left, right] = [shadows.weights[0][line], shadows.weights[1][line]];
        if left + right == T::zero() {
            continue;
        }
        let columns = &sampler.values[index(shadows.offsets[line])..];
        let (near, far) = (&columns[..reach], &columns[stride..][..reach]);
        let mut along = lane_numbers::<T, S>(simd);
        for sums in sums.chunks_exact_mut(lanes).take(vectors) {
            let v = along.mul_add(shadows.steps[line], shadows.first_rows[line]);
            let v = v.max(zero).min(end);
            let row = v.floor();
            let rows = integers::<T, S>(simd, row);
            let first = index(disguised::<T, S>(rows)[0]).min(stride);
            let mut window = [zero; N];
            for (k, part) in window.iter_mut().enumerate() {
                let near = <T::Vector<S>>::from_slice(simd, &near[first + k * lanes..][..lanes]);
                let far = <T::Vector<S>>::from_slice(simd, &far[first + k * lanes..][..lanes]);
                *part = near.mul_add(left, far * right);
            }
            let places = rows - rows[0];
            let lower = pick_among::<T, S, N>(simd, &window, places);
            let upper = pick_among::<T, S, N>(simd, &window, places + one);
            let sum = <T::Vector<S>>::from_slice(simd, sums);
            (sum + (upper - lower).mul_add(v - row, lower)).store_slice(sums);
            along += T::from_double(lanes as f64);
        }
    }
}

#[inline(always)]
fn pick_among<T: Real, S: Simd, const N: usize>(
    simd: S,
    window: &[T::Vector<S>; N],
    places: Integers<T, S>,
) -> T::Vector<S> {
    let early = pick::<T, S>(simd, window[0], window[1.min(N - 1)], places);
    if N <= 2 {
        return early;
    }
    let middle = SimdBase::splat(simd, T::from_double(2.0 * lanes::<T, S>() as f64));
    let late = pick::<T, S>(simd, window[2.min(N - 1)], window[N - 1], places);
    places
        .simd_lt(integers::<T, S>(simd, middle))
        .select(early, late)
}

#[cfg(target_arch = "x86_64")]
fn can_pick<T>(level: Level) -> bool {
    level.as_avx512().is_some() || (level.as_avx2().is_some() && size_of::<T>() == 4)
}

#[cfg(not(target_arch = "x86_64"))]
fn can_pick<T>(_: Level) -> bool {
    false
}

/// The lanes at these places in `low` and then `high`. Places wrap around.
#[inline(always)]
fn pick<T: Real, S: Simd>(
    simd: S,
    low: T::Vector<S>,
    high: T::Vector<S>,
    places: Integers<T, S>,
) -> T::Vector<S> {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the token proves the instruction set, and each vector is copied to or from the type
    // of register that it fills.
    unsafe {
        use std::arch::x86_64::*;
        use std::mem::transmute_copy as copy;
        match (simd.level(), size_of::<T>()) {
            (Level::Avx512(_), 4) => {
                return copy(&_mm512_permutex2var_ps(
                    copy(&low),
                    copy(&places),
                    copy(&high),
                ));
            }
            (Level::Avx512(_), _) => {
                return copy(&_mm512_permutex2var_pd(
                    copy(&low),
                    copy(&places),
                    copy(&high),
                ));
            }
            (Level::Avx2(_), 4) => {
                let low = _mm256_permutevar8x32_ps(copy(&low), copy(&places));
                let high = _mm256_permutevar8x32_ps(copy(&high), copy(&places));
                return copy(&_mm256_blendv_ps(low, high, copy(&(places << 28))));
            }
            _ => {}
        }
    }
    let (lanes, places) = (lanes::<T, S>(), disguised::<T, S>(places));
    SimdBase::from_fn(simd, |lane| {
        let place = index(places[lane]);
        [low, high][place / lanes % 2][place % lanes]
    })
}
