//! The shortest transforms.

use fearless_simd::Simd;
use lumex_base::Real;
use num_complex::Complex;

use crate::Pair;

/// The DFT of `R` values, given `exp(2πi k / R)`.
#[inline(always)]
pub fn butterfly<T: Real, S: Simd, const R: usize>(
    simd: S,
    x: [Pair<T, S>; R],
    roots: &[Complex<T>; 7],
) -> [Pair<T, S>; R] {
    let mut y = x;
    match R {
        2 => (y[0], y[1]) = (x[0] + x[1], x[0] - x[1]),
        4 => [y[0], y[1], y[2], y[3]] = Pair::dft4([x[0], x[1], x[2], x[3]]),
        8 => {
            let even = Pair::dft4([x[0], x[2], x[4], x[6]]);
            let odd = Pair::dft4([x[1], x[3], x[5], x[7]]);
            let (first, third) = (odd[1].with_turned(odd[1]).0, odd[3].with_turned(odd[3]).1);
            let half = roots[1].re;
            (y[0], y[4]) = (even[0] + odd[0], even[0] - odd[0]);
            (y[2], y[6]) = even[2].with_turned(odd[2]);
            y[1] = even[1].plus_scaled(half, first);
            y[5] = even[1].plus_scaled(-half, first);
            y[3] = even[3].plus_scaled(-half, third);
            y[7] = even[3].plus_scaled(half, third);
        }
        _ => {
            let mut folded = x;
            for j in 1..R / 2 + 1 {
                (folded[j], folded[R - j]) = (x[j] + x[R - j], x[j] - x[R - j]);
                y[0] = y[0] + folded[j];
            }
            for k in 1..R / 2 + 1 {
                let (mut even, mut odd) = (x[0], Pair::zero(simd));
                for j in 1..R / 2 + 1 {
                    even = even.plus_scaled(roots[j * k % R].re, folded[j]);
                    odd = odd.plus_scaled(roots[j * k % R].im, folded[R - j]);
                }
                (y[k], y[R - k]) = even.with_turned(odd);
            }
        }
    }
    y
}
