//! Complex numbers side by side in vectors.

use std::f64::consts::PI;
use std::ops::{Add, Sub};

use fearless_simd::{Simd, SimdBase, SimdFloat};
use lumex_base::{MOST_LANES, Real};

#[inline(always)]
pub const fn lanes<T: Real, S: Simd>() -> usize {
    <T::Vector<S>>::LEN
}

#[inline(always)]
pub fn lanes_of<T: Real, S: Simd>(_: S) -> usize {
    lanes::<T, S>()
}

/// One complex number in each lane.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pair<T: Real, S: Simd> {
    pub re: T::Vector<S>,
    pub im: T::Vector<S>,
}

impl<T: Real, S: Simd> Pair<T, S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        let zero = SimdBase::splat(simd, T::zero());
        Self { re: zero, im: zero }
    }

    /// Views values that start at a cache line.
    #[inline(always)]
    pub fn view(_: S, values: &[T]) -> &[Self] {
        // SAFETY: a vector is its lanes and a token of no size, which the caller has shown.
        let (skipped, pairs, _) = unsafe { values.align_to() };
        assert!(skipped.is_empty());
        pairs
    }

    #[inline(always)]
    pub fn view_mut(_: S, values: &mut [T]) -> &mut [Self] {
        // SAFETY: as for `view`.
        let (skipped, pairs, _) = unsafe { values.align_to_mut() };
        assert!(skipped.is_empty());
        pairs
    }

    /// `exp(−2πi turns)`, for at most half a turn either way.
    #[inline(always)]
    pub fn phasor(simd: S, turns: T::Vector<S>) -> Self {
        // Taylor's series of exp(πi x), whose square this is.
        const SERIES: [f64; 22] = {
            let (mut series, mut k) = ([1.0; 22], 1);
            while k < series.len() {
                series[k] = series[k - 1] * if k % 2 == 0 { -PI } else { PI } / k as f64;
                k += 1;
            }
            series
        };
        let terms = if size_of::<T>() == 4 { 7 } else { 11 };
        let square = turns * turns;
        let mut cos = <T::Vector<S>>::splat(simd, T::from_double(SERIES[2 * terms - 2]));
        let mut sin = <T::Vector<S>>::splat(simd, T::from_double(SERIES[2 * terms - 1]));
        for k in (0..terms - 1).rev() {
            cos = cos.mul_add(square, T::from_double(SERIES[2 * k]));
            sin = sin.mul_add(square, T::from_double(SERIES[2 * k + 1]));
        }
        sin *= turns;
        Self {
            re: (cos - sin) * (cos + sin),
            im: sin * cos * T::from_double(-2.0),
        }
    }

    /// The product with `re + i·im`.
    #[inline(always)]
    pub fn times(self, re: T::Vector<S>, im: T::Vector<S>) -> Self {
        Self {
            re: self.re.mul_sub(re, self.im * im),
            im: self.re.mul_add(im, self.im * re),
        }
    }

    #[inline(always)]
    pub fn scaled(self, factor: T::Vector<S>) -> Self {
        let (re, im) = (self.re * factor, self.im * factor);
        Self { re, im }
    }

    /// `i` times the conjugate. Doing this before and after a transform reverses it.
    #[inline(always)]
    pub fn exchanged(self) -> Self {
        let (re, im) = (self.im, self.re);
        Self { re, im }
    }

    /// `self + factor·other`
    #[inline(always)]
    pub fn plus_scaled(self, factor: T, other: Self) -> Self {
        Self {
            re: other.re.mul_add(factor, self.re),
            im: other.im.mul_add(factor, self.im),
        }
    }

    /// `self − i·other` and `self + i·other`
    #[inline(always)]
    pub fn with_turned(self, other: Self) -> (Self, Self) {
        let (re, im) = (self.re + other.im, self.im - other.re);
        let minus = Self { re, im };
        let (re, im) = (self.re - other.im, self.im + other.re);
        (minus, Self { re, im })
    }

    #[inline(always)]
    pub fn dft4(x: [Self; 4]) -> [Self; 4] {
        let (even, odd) = (x[0] + x[2], x[1] + x[3]);
        let (first, third) = (x[0] - x[2]).with_turned(x[1] - x[3]);
        [even + odd, first, even - odd, third]
    }

    /// Four times the inverse of `dft4`.
    #[inline(always)]
    pub fn inverse_dft4(x: [Self; 4]) -> [Self; 4] {
        let y = Self::dft4(x);
        [y[0], y[3], y[2], y[1]]
    }

    /// Transposes the square that `rows` holds into `columns`.
    #[inline(always)]
    pub fn transpose(rows: &[Self], columns: &mut [Self]) {
        let lanes = lanes::<T, S>();
        let (rows, columns) = (&rows[..lanes], &mut columns[..lanes]);
        let mut square = [rows[0].re; MOST_LANES];
        for k in 0..lanes {
            square[k] = rows[k].re;
        }
        transpose(&mut square);
        for k in 0..lanes {
            (columns[k].re, square[k]) = (square[k], rows[k].im);
        }
        transpose(&mut square);
        for k in 0..lanes {
            columns[k].im = square[k];
        }
    }
}

/// Transposes the square in the first vectors, as many as each has lanes.
#[inline(always)]
pub fn transpose<S: Simd, V: SimdBase<S>>(square: &mut [V; MOST_LANES]) {
    #[cfg(target_arch = "x86_64")]
    if V::LEN == 8 && size_of::<V>() == 32 && square[0].token().level().as_avx2().is_some() {
        // SAFETY: the vectors are 32 bytes of plain numbers, and the processor has AVX.
        return unsafe { transpose_eight(square.as_mut_ptr().cast()) };
    }
    for _ in 0..V::LEN.ilog2() {
        let before = *square;
        for k in 0..V::LEN / 2 {
            (square[2 * k], square[2 * k + 1]) = before[k].interleave(before[k + V::LEN / 2]);
        }
    }
}

/// Interleaving across the halves of AVX registers would take twice as many shuffles.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
unsafe fn transpose_eight(square: *mut [std::arch::x86_64::__m256; 8]) {
    use std::arch::x86_64::{_mm256_permute2f128_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps};
    // SAFETY: the caller has AVX, and eight such vectors.
    unsafe {
        let mut x = square.read_unaligned();
        for k in 0..4 {
            let lower = _mm256_permute2f128_ps::<0x20>(x[k], x[k + 4]);
            (x[k], x[k + 4]) = (lower, _mm256_permute2f128_ps::<0x31>(x[k], x[k + 4]));
        }
        for _ in 0..2 {
            let before = x;
            for (to, from) in [(0, 0), (2, 1), (4, 4), (6, 5)] {
                x[to] = _mm256_unpacklo_ps(before[from], before[from + 2]);
                x[to + 1] = _mm256_unpackhi_ps(before[from], before[from + 2]);
            }
        }
        square.write_unaligned(x);
    }
}

impl<T: Real, S: Simd> Add for Pair<T, S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let (re, im) = (self.re + other.re, self.im + other.im);
        Self { re, im }
    }
}

impl<T: Real, S: Simd> Sub for Pair<T, S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        let (re, im) = (self.re - other.re, self.im - other.im);
        Self { re, im }
    }
}
