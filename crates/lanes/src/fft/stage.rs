//! One pass of butterflies, forwards or backwards.

use std::f64::consts::TAU;

use fearless_simd::{Simd, SimdBase};
use lumex_base::Real;
use num_complex::Complex;

use crate::Pair;

/// A piece of this many bytes stays in the first cache for all its stages.
const CACHED_BYTES: usize = 24 << 10;

/// Splits each piece of `radix * stride` values into `radix` pieces.
pub struct Stage<T> {
    pub(super) radix: usize,
    pub(super) stride: usize,
    /// `radix − 1` for each butterfly.
    twiddles: Vec<Complex<T>>,
    /// `exp(2πi k / radix)`
    roots: [Complex<T>; 5],
}

/// Takes the values of a line from its last butterflies, while they are in registers.
pub trait Sink<T: Real, S: Simd> {
    fn put(&mut self, index: usize, value: Pair<T, S>);
}

macro_rules! for_radix {
    ($stage:ident.$method:ident($($argument:expr),*)) => {
        match $stage.radix {
            2 => $stage.$method::<S, 2>($($argument),*),
            3 => $stage.$method::<S, 3>($($argument),*),
            4 => $stage.$method::<S, 4>($($argument),*),
            5 => $stage.$method::<S, 5>($($argument),*),
            _ => $stage.$method::<S, 8>($($argument),*),
        }
    };
}

impl<T: Real> Stage<T> {
    pub(super) fn new(radix: usize, stride: usize) -> Self {
        assert!(matches!(radix, 2..=5 | 8));
        let root = |step: usize, steps: usize| {
            let nearest = if 2 * step > steps {
                step as f64 - steps as f64
            } else {
                step as f64
            };
            let (sin, cos) = (TAU * (nearest / steps as f64)).sin_cos();
            Complex::new(T::from_double(cos), T::from_double(sin))
        };
        let steps = (0..stride).flat_map(|j| (1..radix).map(move |k| j * k));
        Self {
            radix,
            stride,
            twiddles: steps
                .map(|step| root(step, radix * stride).conj())
                .collect(),
            roots: std::array::from_fn(|k| root(k, radix)),
        }
    }

    /// The length of the pieces that it splits.
    pub fn span(&self) -> usize {
        self.radix * self.stride
    }

    /// How many values of each of `lines` the later stages should take at a time: whole pieces,
    /// and at least one.
    pub fn cached_length<S: Simd>(&self, lines: usize) -> usize {
        (CACHED_BYTES / lines / size_of::<Pair<T, S>>() / self.stride).max(1) * self.stride
    }

    pub fn run<S: Simd>(&self, simd: S, values: &mut [Pair<T, S>]) {
        for_radix!(self.split(simd, values))
    }

    /// `radix` times the inverse of `run`.
    pub fn undo<S: Simd>(&self, simd: S, values: &mut [Pair<T, S>]) {
        for_radix!(self.join(simd, values))
    }

    /// As `undo` for one piece, whose result goes to `sink`.
    pub fn undo_into<S: Simd>(&self, simd: S, piece: &[Pair<T, S>], sink: impl Sink<T, S>) {
        for_radix!(self.join_into(simd, piece, sink))
    }

    #[inline(never)]
    fn split<S: Simd, const R: usize>(&self, simd: S, values: &mut [Pair<T, S>]) {
        simd.vectorize(
            #[inline(always)]
            || {
                let stride = self.stride;
                if stride == 1 {
                    for piece in values.as_chunks_mut::<R>().0 {
                        *piece = self.butterfly(simd, *piece);
                    }
                    return;
                }
                for piece in values.chunks_exact_mut(R * stride) {
                    for (j, twiddles) in (0..stride).zip(self.twiddles.chunks_exact(R - 1)) {
                        let mut x = [Pair::zero(simd); R];
                        for (k, x) in x.iter_mut().enumerate() {
                            // SAFETY: j < stride and k < R.
                            *x = unsafe { *piece.get_unchecked(j + k * stride) };
                        }
                        for (k, mut y) in self.butterfly(simd, x).into_iter().enumerate() {
                            if k > 0 {
                                let Complex { re, im } = twiddles[k - 1];
                                y = y.times(SimdBase::splat(simd, re), SimdBase::splat(simd, im));
                            }
                            // SAFETY: as above.
                            unsafe { *piece.get_unchecked_mut(j + k * stride) = y };
                        }
                    }
                }
            },
        );
    }

    #[inline(never)]
    fn join<S: Simd, const R: usize>(&self, simd: S, values: &mut [Pair<T, S>]) {
        simd.vectorize(
            #[inline(always)]
            || {
                let stride = self.stride;
                for piece in values.chunks_exact_mut(R * stride) {
                    for (j, twiddles) in (0..stride).zip(self.twiddles.chunks_exact(R - 1)) {
                        // SAFETY: the piece is whole, and j < stride.
                        let y: [_; R] = unsafe { self.joined(simd, piece, j, twiddles) };
                        for (k, y) in y.into_iter().enumerate() {
                            // SAFETY: as above, and k < R.
                            unsafe { *piece.get_unchecked_mut(j + k * stride) = y.exchanged() };
                        }
                    }
                }
            },
        );
    }

    #[inline(never)]
    fn join_into<S: Simd, const R: usize>(
        &self,
        simd: S,
        piece: &[Pair<T, S>],
        sink: impl Sink<T, S>,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (stride, mut sink) = (self.stride, sink);
                assert_eq!(piece.len(), R * stride);
                for (j, twiddles) in (0..stride).zip(self.twiddles.chunks_exact(R - 1)) {
                    // SAFETY: the piece is whole, and j < stride.
                    let y: [_; R] = unsafe { self.joined(simd, piece, j, twiddles) };
                    for (k, y) in y.into_iter().enumerate() {
                        sink.put(j + k * stride, y.exchanged());
                    }
                }
            },
        );
    }

    /// Butterfly `j` backwards, with real and imaginary parts exchanged.
    ///
    /// # Safety
    /// `piece` must hold `R * stride` values, and `j` be less than `stride`.
    #[inline(always)]
    unsafe fn joined<S: Simd, const R: usize>(
        &self,
        simd: S,
        piece: &[Pair<T, S>],
        j: usize,
        twiddles: &[Complex<T>],
    ) -> [Pair<T, S>; R] {
        let mut x = [Pair::zero(simd); R];
        for (k, x) in x.iter_mut().enumerate() {
            // SAFETY: the caller's promise.
            *x = unsafe { piece.get_unchecked(j + k * self.stride) }.exchanged();
            if k > 0 {
                let Complex { re, im } = twiddles[k - 1];
                *x = x.times(SimdBase::splat(simd, re), SimdBase::splat(simd, im));
            }
        }
        self.butterfly(simd, x)
    }

    /// The DFT of `R` values.
    #[inline(always)]
    fn butterfly<S: Simd, const R: usize>(&self, simd: S, x: [Pair<T, S>; R]) -> [Pair<T, S>; R] {
        let (mut y, roots) = (x, &self.roots);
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
                for j in 1..=R / 2 {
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
}
