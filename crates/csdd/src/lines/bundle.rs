//! Moving a bundle of lines between an array and rows of vectors, one line to a lane.

use fearless_simd::{Simd, SimdBase};
use lumex_base::{MOST_LANES, Real};
use ndarray::{ArrayView2, ArrayViewMut2};

/// Vectors side by side in a bundle: whole cache lines, for arrays that are read with a stride.
pub const WIDTH: usize = 4;

/// One sample of each line.
pub type Row<T, S> = [<T as Real>::Vector<S>; WIDTH];

#[inline(always)]
pub const fn lanes<T: Real, S: Simd>() -> usize {
    <T::Vector<S>>::LEN
}

/// Transposes the square in the first vectors, as many as each has lanes.
#[inline(always)]
fn transpose<S: Simd, V: SimdBase<S>>(square: &mut [V; MOST_LANES]) {
    for _ in 0..V::LEN.ilog2() {
        let before = *square;
        for k in 0..V::LEN / 2 {
            (square[2 * k], square[2 * k + 1]) = before[k].interleave(before[k + V::LEN / 2]);
        }
    }
}

/// Reads `lines` (line × sample) into `rows`. Spare lanes keep what they held.
#[inline(always)]
pub fn gather<T: Real, S: Simd>(simd: S, lines: ArrayView2<T>, rows: &mut [Row<T, S>]) {
    let lanes = lanes::<T, S>();
    if lines.nrows() == WIDTH * lanes && lines.strides()[0] == 1 {
        for (row, samples) in rows.iter_mut().zip(lines.columns()) {
            let samples = &samples.to_slice().expect("the stride is 1")[..WIDTH * lanes];
            for (vector, samples) in row.iter_mut().zip(samples.chunks_exact(lanes)) {
                *vector = SimdBase::from_slice(simd, samples);
            }
        }
        return;
    }
    for (slot, group) in lines.axis_chunks_iter(ndarray::Axis(0), lanes).enumerate() {
        let mut done = 0;
        if group.nrows() == lanes && group.strides()[1] == 1 {
            let mut slices: [&[T]; MOST_LANES] = Default::default();
            for (slice, line) in slices.iter_mut().zip(group.into_outer_iter()) {
                *slice = line.to_slice().expect("the stride is 1");
            }
            for block in rows.chunks_exact_mut(lanes) {
                let mut square = [block[0][slot]; MOST_LANES];
                for k in 0..lanes {
                    square[k] = SimdBase::from_slice(simd, &slices[k][done..done + lanes]);
                }
                transpose(&mut square);
                for k in 0..lanes {
                    block[k][slot] = square[k];
                }
                done += lanes;
            }
        }
        for (lane, line) in group.outer_iter().enumerate() {
            for (sample, row) in rows.iter_mut().enumerate().skip(done) {
                row[slot][lane] = line[sample];
            }
        }
    }
}

/// The reverse of [`gather`].
#[inline(always)]
pub fn scatter<T: Real, S: Simd>(rows: &[Row<T, S>], mut lines: ArrayViewMut2<T>) {
    let lanes = lanes::<T, S>();
    if lines.nrows() == WIDTH * lanes && lines.strides()[0] == 1 {
        for (row, samples) in rows.iter().zip(lines.columns_mut()) {
            let samples = &mut samples.into_slice().expect("the stride is 1")[..WIDTH * lanes];
            for (vector, samples) in row.iter().zip(samples.chunks_exact_mut(lanes)) {
                vector.store_slice(samples);
            }
        }
        return;
    }
    for (slot, mut group) in lines
        .axis_chunks_iter_mut(ndarray::Axis(0), lanes)
        .enumerate()
    {
        let mut done = 0;
        if group.nrows() == lanes && group.strides()[1] == 1 {
            let mut slices: [&mut [T]; MOST_LANES] = Default::default();
            for (slice, line) in slices.iter_mut().zip(group.outer_iter_mut()) {
                *slice = line.into_slice().expect("the stride is 1");
            }
            for block in rows.chunks_exact(lanes) {
                let mut square = [block[0][slot]; MOST_LANES];
                for k in 0..lanes {
                    square[k] = block[k][slot];
                }
                transpose(&mut square);
                for k in 0..lanes {
                    square[k].store_slice(&mut slices[k][done..done + lanes]);
                }
                done += lanes;
            }
        }
        for (lane, mut line) in group.outer_iter_mut().enumerate() {
            for (sample, row) in rows.iter().enumerate().skip(done) {
                line[sample] = row[slot][lane];
            }
        }
    }
}
