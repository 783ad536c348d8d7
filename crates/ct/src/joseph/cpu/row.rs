//! Rows of values, one for each column of a piece, and the vectors that cover them.

use fearless_simd::prelude::*;
use lumex_base::Real;

use super::WIDTH;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row<T>(pub [T; WIDTH]);

pub const LANE_NUMBERS: Row<f64> = Row([
    0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.,
]);

impl<T: Real> Row<T> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self([T::zero(); WIDTH])
    }

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, lane: usize) -> T::Vector<S> {
        SimdBase::from_slice(simd, &self.0[lane..lane + <T::Vector<S>>::LEN])
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, lane: usize, vector: T::Vector<S>) {
        vector.store_slice(&mut self.0[lane..lane + <T::Vector<S>>::LEN]);
    }
}

impl Row<f64> {
    #[inline(always)]
    pub fn rounded<T: Real>(&self) -> Row<T> {
        let mut row = Row::zero();
        for lane in 0..WIDTH {
            row.0[lane] = T::from_double(self.0[lane]);
        }
        row
    }
}

/// The first lane of each vector in a row.
#[inline(always)]
pub fn vectors<T: Real, S: Simd>() -> impl Iterator<Item = usize> {
    (0..WIDTH / <T::Vector<S>>::LEN).map(|number| number * <T::Vector<S>>::LEN)
}

/// Added to a whole number, this leaves the number in the low bits of the sum.
pub const TO_LOW_BITS: f64 = (1_u64 << 52) as f64;

/// The number that [`TO_LOW_BITS`] put there. Unlike a cast, this has no range to check.
#[inline(always)]
pub fn low_bits(value: f64) -> usize {
    (value.to_bits() & ((1 << 52) - 1)) as usize
}

/// A coordinate within `0..=last`; 0 for NaN.
#[inline(always)]
pub fn confine<S: Simd>(coordinate: S::f64s, last: f64) -> S::f64s {
    let zero = S::f64s::splat(coordinate.token(), 0.0);
    coordinate.simd_gt(zero).select(coordinate, zero).min(last)
}

/// Transposes each square of the rows' first vectors.
#[inline(always)]
pub fn transpose_squares<T: Real, S: Simd>(simd: S, rows: &mut [Row<T>]) {
    let lanes = <T::Vector<S>>::LEN;
    for rows in rows.chunks_exact_mut(lanes) {
        let mut square = [rows[0].get(simd, 0); WIDTH];
        for k in 0..lanes {
            square[k] = rows[k].get(simd, 0);
        }
        lumex_lanes::transpose(&mut square);
        for k in 0..lanes {
            rows[k].set::<S>(0, square[k]);
        }
    }
}
