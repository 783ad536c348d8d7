//! Rays of any direction: the weights of a row come from vectors, and its voxels one by one.

use fearless_simd::prelude::*;
use lumex_base::Real;

use super::WIDTH;
use super::paths::{Ends, Line, Traced};
use super::row::{Row, TO_LOW_BITS, confine, low_bits, vectors};
use super::stack::{Layout, Slab};

/// Where a row of rays crosses one slice.
struct Crossings<T> {
    /// The first of each ray's four voxels, for [`low_bits`].
    corners: Row<f64>,
    /// How far past it the ray is, along each of [`Layout::across`].
    fractions: [Row<T>; 2],
    shares: Row<T>,
}

impl<T: Real> Crossings<T> {
    #[inline(always)]
    fn new<S: Simd, const LINES: usize>(
        simd: S,
        layout: &Layout,
        (lines, ends): (&[Line; 2], &Ends),
        slice: usize,
    ) -> Self {
        let (mut corners, mut fractions) = (Row::zero(), [Row::zero(); 2]);
        let (last, strides) = (layout.last(), [1.0, layout.line_length as f64]);
        for lane in vectors::<f64, S>() {
            let mut corner = S::f64s::splat(simd, TO_LOW_BITS);
            for axis in 0..LINES {
                let coordinate = confine::<S>(lines[axis].at(simd, lane, slice), last[axis]);
                let whole = coordinate.floor();
                fractions[axis].set::<S>(lane, coordinate - whole);
                corner = whole.mul_add(strides[axis], corner);
            }
            corners.set::<S>(lane, corner);
        }
        Self {
            corners,
            fractions: [fractions[0].rounded(), fractions[1].rounded()],
            shares: ends.shares(simd, slice).rounded(),
        }
    }

    /// The weight of each line: a slice of one line has all of it in the first.
    #[inline(always)]
    fn line_weights<S: Simd>(&self, simd: S, lane: usize) -> [T::Vector<S>; 2] {
        let share = self.shares.get(simd, lane);
        let second = share * self.fractions[1].get(simd, lane);
        [share - second, second]
    }
}

/// For each ray, two neighbouring voxels of a line.
type Pairs<T> = [[T; 2]; WIDTH];

#[inline(always)]
pub fn project<T: Real, S: Simd>(simd: S, slab: Slab<&[T]>, traced: &mut Traced<T>) {
    match slab.layout.next_line {
        0 => gather::<T, S, 1>(simd, slab, traced),
        _ => gather::<T, S, 2>(simd, slab, traced),
    }
}

#[inline(always)]
pub fn backproject<T: Real, S: Simd>(simd: S, traced: &Traced<T>, slab: &mut Slab<&mut [T]>) {
    match slab.layout.next_line {
        0 => scatter::<T, S, 1>(simd, traced, slab),
        _ => scatter::<T, S, 2>(simd, traced, slab),
    }
}

#[inline(always)]
fn gather<T: Real, S: Simd, const LINES: usize>(simd: S, slab: Slab<&[T]>, traced: &mut Traced<T>) {
    let (layout, lanes) = (slab.layout, <T::Vector<S>>::LEN);
    for (rays, sums) in (traced.lines.iter().zip(&traced.ends)).zip(&mut traced.values) {
        for slice in slab.among(&rays.1.slices(simd)) {
            let crossings = Crossings::<T>::new::<S, LINES>(simd, layout, rays, slice);
            let voxels = &slab.values[slab.place(slice)];
            let mut pairs: [Pairs<T>; LINES] = [[[T::zero(); 2]; WIDTH]; LINES];
            for (line, pairs) in pairs.iter_mut().enumerate() {
                let voxels = &voxels[line * layout.next_line..];
                for (pair, &corner) in pairs.iter_mut().zip(&crossings.corners.0) {
                    *pair = *voxels[low_bits(corner)..low_bits(corner) + 2]
                        .first_chunk()
                        .expect("two were cut");
                }
            }
            for lane in vectors::<T, S>() {
                let (fraction, mut sum) =
                    (crossings.fractions[0].get(simd, lane), sums.get(simd, lane));
                for (pairs, &weight) in pairs.iter().zip(&crossings.line_weights(simd, lane)) {
                    let (low, high) = pairs[lane..lane + lanes].as_flattened().split_at(lanes);
                    let (first, second) = <T::Vector<S>>::from_slice(simd, low)
                        .deinterleave(<T::Vector<S>>::from_slice(simd, high));
                    sum = (second - first)
                        .mul_add(fraction, first)
                        .mul_add(weight, sum);
                }
                sums.set::<S>(lane, sum);
            }
        }
    }
}

#[inline(always)]
fn scatter<T: Real, S: Simd, const LINES: usize>(
    simd: S,
    traced: &Traced<T>,
    slab: &mut Slab<&mut [T]>,
) {
    let (layout, lanes) = (slab.layout, <T::Vector<S>>::LEN);
    if slab.among(&traced.slices).is_empty() {
        return;
    }
    for (rays, values) in (traced.lines.iter().zip(&traced.ends)).zip(&traced.values) {
        for slice in slab.among(&rays.1.slices(simd)) {
            let crossings = Crossings::<T>::new::<S, LINES>(simd, layout, rays, slice);
            let mut pairs: [Pairs<T>; LINES] = [[[T::zero(); 2]; WIDTH]; LINES];
            for lane in vectors::<T, S>() {
                for (pairs, &weight) in pairs.iter_mut().zip(&crossings.line_weights(simd, lane)) {
                    let both = values.get(simd, lane) * weight;
                    let second = both * crossings.fractions[0].get(simd, lane);
                    let (low, high) = (both - second).interleave(second);
                    let pairs = pairs[lane..lane + lanes].as_flattened_mut();
                    low.store_slice(&mut pairs[..lanes]);
                    high.store_slice(&mut pairs[lanes..]);
                }
            }
            let place = slab.place(slice);
            for (line, pairs) in pairs.iter().enumerate() {
                let voxels = &mut slab.values[place.start + line * layout.next_line..place.end];
                for (pair, &corner) in pairs.iter().zip(&crossings.corners.0) {
                    let voxels = &mut voxels[low_bits(corner)..low_bits(corner) + 2];
                    (voxels[0], voxels[1]) = (voxels[0] + pair[0], voxels[1] + pair[1]);
                }
            }
        }
    }
}
