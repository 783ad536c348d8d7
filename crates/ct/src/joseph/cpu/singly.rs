//! Rays of any direction: the weights of a row come from vectors, and its voxels one by one.

use std::ops::Range;

use fearless_simd::prelude::*;
use lumex_base::Real;

use super::layout::Layout;
use super::paths::{Ends, Line, Traced};
use super::row::{Row, TO_LOW_BITS, confine, low_bits, vectors};
use super::stack::Slab;
use super::{SLAB_SLICES, WIDTH};

/// Where a row of rays crosses one slice of `LINES` lines: 1, or 2 for any more.
#[derive(Clone, Copy)]
struct Crossing<T, const LINES: usize> {
    /// The first of each ray's voxels in the slab, for [`low_bits`].
    corners: Row<f64>,
    /// How far along its line each ray is past that voxel.
    fractions: Row<T>,
    weights: [Row<T>; LINES],
    /// For each line and ray, two neighbouring voxels, or what they gain.
    pairs: [[[T; 2]; WIDTH]; LINES],
}

impl<T: Real, const LINES: usize> Crossing<T, LINES> {
    #[inline(always)]
    fn blank() -> Self {
        Self {
            corners: Row::zero(),
            fractions: Row::zero(),
            weights: [Row::zero(); LINES],
            pairs: [[[T::zero(); 2]; WIDTH]; LINES],
        }
    }

    #[inline(always)]
    fn locate<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout,
        rays: Rays,
        slice: usize,
        start: usize,
    ) {
        let (last, strides) = (layout.last(), [1.0, layout.line_length as f64]);
        let mut fractions = [Row::zero(); 2];
        for lane in vectors::<f64, S>() {
            let mut corner = S::f64s::splat(simd, TO_LOW_BITS + start as f64);
            for axis in 0..LINES {
                let coordinate = confine::<S>(rays.0[axis].at(simd, lane, slice), last[axis]);
                let whole = coordinate.floor();
                fractions[axis].set::<S>(lane, coordinate - whole);
                corner = whole.mul_add(strides[axis], corner);
            }
            self.corners.set::<S>(lane, corner);
        }
        self.fractions = fractions[0].rounded();
        self.weights[0] = rays.1.shares(simd, slice).rounded();
        if let [first, second] = &mut self.weights[..] {
            let blends = fractions[1].rounded::<T>();
            for lane in vectors::<T, S>() {
                second.set::<S>(lane, first.get(simd, lane) * blends.get(simd, lane));
                first.set::<S>(lane, first.get(simd, lane) - second.get(simd, lane));
            }
        }
    }

    #[inline(always)]
    fn add_samples<S: Simd>(&self, simd: S, sums: &mut Row<T>) {
        let lanes = <T::Vector<S>>::LEN;
        for lane in vectors::<T, S>() {
            let mut sum = sums.get(simd, lane);
            for line in 0..LINES {
                let pairs = self.pairs[line][lane..lane + lanes].as_flattened();
                let (first, second) = <T::Vector<S>>::from_slice(simd, &pairs[..lanes])
                    .deinterleave(<T::Vector<S>>::from_slice(simd, &pairs[lanes..]));
                let sample = (second - first).mul_add(self.fractions.get(simd, lane), first);
                sum = sample.mul_add(self.weights[line].get(simd, lane), sum);
            }
            sums.set::<S>(lane, sum);
        }
    }

    /// The transpose of [`Self::add_samples`].
    #[inline(always)]
    fn divide<S: Simd>(&mut self, simd: S, values: &Row<T>) {
        let lanes = <T::Vector<S>>::LEN;
        for lane in vectors::<T, S>() {
            for line in 0..LINES {
                let both = values.get(simd, lane) * self.weights[line].get(simd, lane);
                let second = both * self.fractions.get(simd, lane);
                let (low, high) = (both - second).interleave(second);
                let pairs = self.pairs[line][lane..lane + lanes].as_flattened_mut();
                low.store_slice(&mut pairs[..lanes]);
                high.store_slice(&mut pairs[lanes..]);
            }
        }
    }

    #[inline(always)]
    fn pair(&self, lane: usize, line: usize, next_line: usize) -> Range<usize> {
        let start = low_bits(self.corners.0[lane]) + line * next_line;
        start..start + 2
    }
}

type Rays<'a> = (&'a [Line; 2], &'a Ends);

#[inline(always)]
pub fn project<T: Real, S: Simd>(simd: S, slab: Slab<&[T]>, traced: &mut Traced<T>) {
    match slab.layout.next_line {
        0 => gather::<T, S, 1>(simd, slab, traced),
        _ => gather::<T, S, 2>(simd, slab, traced),
    }
}

#[inline(always)]
pub fn backproject<T: Real, S: Simd>(simd: S, batch: &[Traced<T>], slab: &mut Slab<&mut [T]>) {
    match slab.layout.next_line {
        0 => scatter::<T, S, 1>(simd, batch, slab),
        _ => scatter::<T, S, 2>(simd, batch, slab),
    }
}

// Each step is taken for all slices before the next, since a load stalls if it overlaps a store of
// another size or place that has only just been made.
#[inline(always)]
fn gather<T: Real, S: Simd, const LINES: usize>(simd: S, slab: Slab<&[T]>, traced: &mut Traced<T>) {
    let (layout, next_line) = (slab.layout, slab.layout.next_line as u32 as usize);
    let mut crossings = [Crossing::<T, LINES>::blank(); SLAB_SLICES];
    for (rays, sums) in (traced.lines.iter().zip(&traced.ends)).zip(&mut traced.values) {
        let slices = slab.among(&rays.1.slices(simd));
        let crossings = &mut crossings[..slices.len()];
        for (crossing, slice) in crossings.iter_mut().zip(slices) {
            crossing.locate(simd, layout, rays, slice, slab.place(slice).start);
        }
        for crossing in crossings.iter_mut() {
            for lane in 0..WIDTH {
                for line in (0..LINES).rev() {
                    let pair = &slab.values[crossing.pair(lane, line, next_line)];
                    crossing.pairs[line][lane] = *pair.first_chunk().expect("it has two");
                }
            }
        }
        for crossing in crossings {
            crossing.add_samples(simd, sums);
        }
    }
}

#[inline(always)]
fn scatter<T: Real, S: Simd, const LINES: usize>(
    simd: S,
    batch: &[Traced<T>],
    slab: &mut Slab<&mut [T]>,
) {
    let (layout, next_line) = (slab.layout, slab.layout.next_line as u32 as usize);
    let mut crossings = [Crossing::<T, LINES>::blank(); SLAB_SLICES];
    for traced in batch {
        if slab.among(&traced.slices).is_empty() {
            continue;
        }
        for (rays, values) in (traced.lines.iter().zip(&traced.ends)).zip(&traced.values) {
            let slices = slab.among(&rays.1.slices(simd));
            let crossings = &mut crossings[..slices.len()];
            for (crossing, slice) in crossings.iter_mut().zip(slices) {
                crossing.locate(simd, layout, rays, slice, slab.place(slice).start);
                crossing.divide(simd, values);
            }
            let voxels = &mut *slab.values;
            for lane in 0..WIDTH {
                for crossing in crossings.iter() {
                    for line in (0..LINES).rev() {
                        let gains = crossing.pairs[line][lane];
                        let pair = &mut voxels[crossing.pair(lane, line, next_line)];
                        (pair[0], pair[1]) = (pair[0] + gains[0], pair[1] + gains[1]);
                    }
                }
            }
        }
    }
}
