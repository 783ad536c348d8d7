//! Whole numbers from 0, kept in the bits of floats, so that one code serves both precisions.

use fearless_simd::{Simd, SimdBase, SimdFloat};
use lumex_base::Real;

pub type Integers<T, S> = <<T as Real>::Vector<S> as SimdFloat<S>>::Bits;

/// 0, 1, 2 and so on.
#[inline(always)]
pub fn lane_numbers<T: Real, S: Simd>(simd: S) -> T::Vector<S> {
    SimdBase::from_fn(simd, |lane| T::from_double(lane as f64))
}

/// Converts in one instruction, for a count below 2³¹.
#[inline(always)]
pub fn number<T: Real>(count: usize) -> T {
    T::from_double(f64::from(count as i32))
}

/// The float from which whole numbers count up in the low bits.
#[inline(always)]
pub fn bias<T: Real>() -> T {
    T::epsilon().recip()
}

/// From floats that are whole and below 2²³.
#[inline(always)]
pub fn integers<T: Real, S: Simd>(simd: S, whole: T::Vector<S>) -> Integers<T, S> {
    let bias = <T::Vector<S>>::splat(simd, bias());
    (whole + bias).to_bits() - bias.to_bits()
}

/// [`Integers`] as floats with the same bits, for storing.
#[inline(always)]
pub fn disguised<T: Real, S: Simd>(integers: Integers<T, S>) -> T::Vector<S> {
    SimdFloat::from_bits(integers)
}

/// One lane of [`disguised`].
#[inline(always)]
pub fn index<T: Real>(disguised: T) -> usize {
    match size_of::<T>() {
        4 => bytemuck::cast::<T, u32>(disguised) as usize,
        _ => bytemuck::cast::<T, u64>(disguised) as usize,
    }
}
