//! Any view, with or without motion: every voxel has a position of its own, and gathers.

use fearless_simd::{Select, Simd, SimdBase, SimdFloat};
use lumex_base::{MOST_LANES, Real};
use lumex_lanes::lanes;

use super::integers::{disguised, index, integers, lane_numbers, number};
use super::sheets::Sampler;
use super::shifts::Moved;
use super::tile::{LINE, Line, Strip};
use crate::voxel::LEAST_DEPTH;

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
    // A copy cannot alias the sums, so its fields stay in registers.
    let (sampler, blank) = (&{ *sampler }, [T::zero(); LINE]);
    let mut spots = Spots {
        offsets: blank,
        weights: [blank; 2],
        fractions: blank,
    };
    let (lanes, count) = (lanes::<T, S>(), strip.lines.len());
    let (length, deep) = (strip.length.min(LINE), number::<T>(strip.first[1]));
    // Each line is placed while the one before it is sampled, so arithmetic and loads overlap.
    for line in 0..count + 1 {
        let across = number::<T>(strip.first[0] + line);
        let mut point = [<T::Vector<S>>::splat(simd, T::zero()); 3];
        for (value, row) in point.iter_mut().zip(&sampler.matrix) {
            *value = SimdBase::splat(simd, row[1] * across + row[2] * deep + row[3]);
        }
        let mut along = lane_numbers::<T, S>(simd);
        for first in (0..length.div_ceil(lanes)).map(|vector| vector * lanes) {
            if line > 0 {
                let sums = &mut strip.lines[line - 1][first..first + lanes];
                let sum = <T::Vector<S>>::from_slice(simd, sums);
                (sum + spots.sample(simd, sampler, first)).store_slice(sums);
            }
            if line < count {
                let mut point = step::<T, S>(sampler, point, 0, along);
                if let Some(moved) = moved {
                    for axis in 0..3 {
                        let shift = moved.shift(simd, line, axis, first);
                        point = step::<T, S>(sampler, point, axis, shift);
                    }
                }
                spots.place(simd, sampler, first, point);
            }
            along += number::<T>(lanes);
        }
    }
}

/// `(a, b, w)` after so many voxels along one of the tile's axes.
#[inline(always)]
fn step<T: Real, S: Simd>(
    sampler: &Sampler<T>,
    mut point: [T::Vector<S>; 3],
    axis: usize,
    voxels: T::Vector<S>,
) -> [T::Vector<S>; 3] {
    for (value, row) in point.iter_mut().zip(&sampler.matrix) {
        *value = voxels.mul_add(row[axis], *value);
    }
    point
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
        let hits = w.simd_gt(zero + T::from_double(LEAST_DEPTH))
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
        let (lanes, range) = (lanes::<T, S>(), first..first + lanes::<T, S>());
        let near = sampler.values.as_ptr();
        let far = near.wrapping_add(sampler.stride);
        let mut squares = [[[T::zero(); 2]; 2]; MOST_LANES];
        for (square, &offset) in squares.iter_mut().zip(&self.offsets[range.clone()]) {
            let [near, far] = [
                near.wrapping_add(index(offset)),
                far.wrapping_add(index(offset)),
            ];
            // SAFETY: `place` stored a position from 0 to below the sampler's ends, for which its
            // values hold all four neighbours.
            *square = unsafe { [near.cast::<[T; 2]>().read(), far.cast::<[T; 2]>().read()] };
        }
        let mut parts = [<T::Vector<S>>::splat(simd, T::zero()); 4];
        let values = squares.as_flattened().as_flattened();
        for (part, values) in parts.iter_mut().zip(values.chunks_exact(lanes)) {
            *part = SimdBase::from_slice(simd, values);
        }
        let (early, late) = (
            parts[0].deinterleave(parts[1]),
            parts[2].deinterleave(parts[3]),
        );
        let (lower, upper) = (early.0.deinterleave(late.0), early.1.deinterleave(late.1));
        let fractions = <T::Vector<S>>::from_slice(simd, &self.fractions[range.clone()]);
        let left = (upper.0 - lower.0).mul_add(fractions, lower.0);
        let right = (upper.1 - lower.1).mul_add(fractions, lower.1);
        let right = right * <T::Vector<S>>::from_slice(simd, &self.weights[1][range.clone()]);
        left.mul_add(
            <T::Vector<S>>::from_slice(simd, &self.weights[0][range]),
            right,
        )
    }
}
