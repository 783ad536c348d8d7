//! Any view, with or without motion: every voxel has a position of its own, and gathers.

use fearless_simd::{Select, Simd, SimdBase, SimdFloat};
use lumex_base::{MOST_LANES, Real};
use lumex_lanes::lanes;

use super::integers::{disguised, index, integers, lane_numbers, number};
use super::sheets::Sampler;
use super::shifts::Moved;
use super::tile::{LINE, Line, Strip};

/// Where the voxels of a line fall. One that misses the panel has zeros throughout.
#[repr(C, align(64))]
struct Spots<T> {
    /// Of the first of four neighbours, [`disguised`].
    offsets: Line<T>,
    /// For the left and the right column.
    weights: [Line<T>; 2],
    /// From the lower row to the upper.
    fractions: Line<T>,
}

#[inline(always)]
pub fn add<T: Real, S: Simd>(
    simd: S,
    sampler: &Sampler<T>,
    moved: Option<Moved<T>>,
    strip: &mut Strip<T>,
) {
    let blank = [T::zero(); LINE];
    let mut spots = Spots {
        offsets: blank,
        weights: [blank; 2],
        fractions: blank,
    };
    let (lanes, number) = (lanes::<T, S>(), number::<T>);
    let (vectors, zero) = (
        strip.length.min(LINE).div_ceil(lanes),
        <T::Vector<S>>::splat(simd, T::zero()),
    );
    for (line, sums) in strip.lines.iter_mut().enumerate() {
        let [across, deep] = [number(strip.first[0] + line), number(strip.first[1])];
        let start = |row: [T; 4]| row[1] * across + row[2] * deep + row[3];
        let [a, b, w] = sampler.matrix;
        let starts = [zero + start(a), zero + start(b), zero + start(w)];
        let mut along = lane_numbers::<T, S>(simd);
        for vector in 0..vectors {
            let mut point = starts;
            for (value, row) in point.iter_mut().zip(&sampler.matrix) {
                *value = along.mul_add(row[0], *value);
            }
            if let Some(moved) = moved {
                for axis in 0..3 {
                    let shift = moved.shift(simd, line, axis, vector * lanes);
                    for (value, row) in point.iter_mut().zip(&sampler.matrix) {
                        *value = shift.mul_add(row[axis], *value);
                    }
                }
            }
            spots.place(simd, sampler, vector * lanes, point);
            along += number(lanes);
        }
        for (vector, sums) in sums.chunks_exact_mut(lanes).take(vectors).enumerate() {
            let sum = <T::Vector<S>>::from_slice(simd, sums);
            (sum + spots.sample(simd, sampler, vector * lanes)).store_slice(sums);
        }
    }
}

impl<T: Real> Spots<T> {
    #[inline(always)]
    fn place<S: Simd>(
        &mut self,
        simd: S,
        sampler: &Sampler<T>,
        first: usize,
        [a, b, w]: [T::Vector<S>; 3],
    ) {
        let zero = <T::Vector<S>>::splat(simd, T::zero());
        let one = <T::Vector<S>>::splat(simd, T::one());
        let scale = one / w;
        let (u, v) = (a * scale, b * scale);
        // NaN fails these too.
        let hits = w.simd_gt(zero)
            & (u.simd_gt(zero) & u.simd_lt(sampler.ends[0]))
            & (v.simd_gt(zero) & v.simd_lt(sampler.ends[1]));
        let (u, v) = (hits.select(u, zero), hits.select(v, zero));
        let weight = hits.select(
            if sampler.is_weighted {
                scale * scale
            } else {
                one
            },
            zero,
        );
        let (column, row, range) = (u.floor(), v.floor(), first..first + lanes::<T, S>());
        let stride = SimdBase::splat(simd, number(sampler.stride));
        let offsets = integers::<T, S>(simd, column) * integers::<T, S>(simd, stride)
            + integers::<T, S>(simd, row);
        let right = weight * (u - column);
        disguised::<T, S>(offsets).store_slice(&mut self.offsets[range.clone()]);
        (weight - right).store_slice(&mut self.weights[0][range.clone()]);
        right.store_slice(&mut self.weights[1][range.clone()]);
        (v - row).store_slice(&mut self.fractions[range]);
    }

    #[inline(always)]
    fn sample<S: Simd>(&self, simd: S, sampler: &Sampler<T>, first: usize) -> T::Vector<S> {
        let lanes = lanes::<T, S>();
        let range = first..first + lanes;
        let fractions = <T::Vector<S>>::from_slice(simd, &self.fractions[range.clone()]);
        let mut sum = <T::Vector<S>>::splat(simd, T::zero());
        for (side, weights) in self.weights.iter().enumerate() {
            let column = sampler.values[side * sampler.stride..].as_ptr();
            let mut pairs = [[T::zero(); 2]; MOST_LANES];
            for (pair, &offset) in pairs.iter_mut().zip(&self.offsets[range.clone()]) {
                // SAFETY: `place` stored a position from 0 to below the sampler's ends, for which
                // its values hold all four neighbours.
                *pair = unsafe { column.add(index(offset)).cast::<[T; 2]>().read() };
            }
            let pairs = pairs.as_flattened();
            let early = <T::Vector<S>>::from_slice(simd, &pairs[..lanes]);
            let (lower, upper) =
                early.deinterleave(<T::Vector<S>>::from_slice(simd, &pairs[lanes..2 * lanes]));
            let weights = <T::Vector<S>>::from_slice(simd, &weights[range.clone()]);
            sum = (upper - lower)
                .mul_add(fractions, lower)
                .mul_add(weights, sum);
        }
        sum
    }
}
