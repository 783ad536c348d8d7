//! One pass of butterflies, forwards or backwards.

// Iterator adaptors are not always inlined into code for another instruction set.
#![allow(clippy::needless_range_loop)]

use std::f64::consts::TAU;

use fearless_simd::{Simd, SimdBase};
use lumex_base::Real;
use num_complex::Complex;

use super::butterfly::butterfly;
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
    roots: [Complex<T>; 7],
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
            7 => $stage.$method::<S, 7>($($argument),*),
            _ => $stage.$method::<S, 8>($($argument),*),
        }
    };
}

impl<T: Real> Stage<T> {
    pub(super) fn new(radix: usize, stride: usize) -> Self {
        assert!(matches!(radix, 2..=5 | 7 | 8));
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

    /// As `undo` for one piece, whose result goes to `sink`: the values at 0, `stride`,
    /// `2·stride` and so on, then the successors of these.
    pub fn undo_into<S: Simd>(&self, simd: S, piece: &[Pair<T, S>], sink: impl Sink<T, S>) {
        for_radix!(self.join_into(simd, piece, sink))
    }

    #[inline(never)]
    fn split<S: Simd, const R: usize>(&self, simd: S, mut values: &mut [Pair<T, S>]) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (stride, roots, twiddles) = self.parts::<R>();
                if stride == 1 {
                    for piece in values.as_chunks_mut::<R>().0 {
                        *piece = butterfly(simd, *piece, &roots);
                    }
                    return;
                }
                while let Some(piece) = values.split_off_mut(..R * stride) {
                    for j in 0..stride {
                        let mut x = [Pair::zero(simd); R];
                        for k in 0..R {
                            // SAFETY: j < stride and k < R.
                            x[k] = unsafe { *piece.get_unchecked(j + k * stride) };
                        }
                        let y = butterfly(simd, x, &roots);
                        for k in 0..R {
                            // SAFETY: as above.
                            unsafe {
                                *piece.get_unchecked_mut(j + k * stride) =
                                    twiddled::<T, S, R>(simd, y[k], twiddles, j, k);
                            }
                        }
                    }
                }
            },
        );
    }

    #[inline(never)]
    fn join<S: Simd, const R: usize>(&self, simd: S, mut values: &mut [Pair<T, S>]) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (stride, roots, twiddles) = self.parts::<R>();
                while let Some(piece) = values.split_off_mut(..R * stride) {
                    for j in 0..stride {
                        // SAFETY: the piece is whole, and j < stride.
                        let x: [_; R] = unsafe { inputs(simd, piece, twiddles, stride, j) };
                        let y = butterfly(simd, x, &roots);
                        for k in 0..R {
                            // SAFETY: as above, and k < R.
                            unsafe { *piece.get_unchecked_mut(j + k * stride) = y[k].exchanged() };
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
                let ((stride, roots, twiddles), mut sink) = (self.parts::<R>(), sink);
                assert!(piece.len() == R * stride);
                for j in 0..stride {
                    // SAFETY: the piece is whole, and j < stride.
                    let x: [_; R] = unsafe { inputs(simd, piece, twiddles, stride, j) };
                    let y = butterfly(simd, x, &roots);
                    // A loop would be too long to unroll, and take the values out of registers.
                    macro_rules! put {
                        ($($k:literal)*) => {$(
                            if let Some(y) = y.get($k) {
                                sink.put(j + $k * stride, y.exchanged());
                            }
                        )*};
                    }
                    put!(0 1 2 3 4 5 6 7);
                }
            },
        );
    }

    /// Copies, which the compiler knows that no store can change.
    #[inline(always)]
    fn parts<const R: usize>(&self) -> (usize, [Complex<T>; 7], &[Complex<T>]) {
        (
            self.stride,
            self.roots,
            &self.twiddles[..self.stride * (R - 1)],
        )
    }
}

/// The value times twiddle `k` of butterfly `j`.
///
/// # Safety
/// There must be twiddles for that butterfly, and `k` be less than `R`.
#[inline(always)]
unsafe fn twiddled<T: Real, S: Simd, const R: usize>(
    simd: S,
    value: Pair<T, S>,
    twiddles: &[Complex<T>],
    j: usize,
    k: usize,
) -> Pair<T, S> {
    if k == 0 {
        return value;
    }
    // SAFETY: the caller's promise.
    let Complex { re, im } = unsafe { *twiddles.get_unchecked(j * (R - 1) + k - 1) };
    value.times(SimdBase::splat(simd, re), SimdBase::splat(simd, im))
}

/// What butterfly `j` takes on the way back, with real and imaginary parts exchanged.
///
/// # Safety
/// The piece and the twiddles must be those of `stride` butterflies, and `j` one of these.
#[inline(always)]
unsafe fn inputs<T: Real, S: Simd, const R: usize>(
    simd: S,
    piece: &[Pair<T, S>],
    twiddles: &[Complex<T>],
    stride: usize,
    j: usize,
) -> [Pair<T, S>; R] {
    let mut x = [Pair::zero(simd); R];
    for k in 0..R {
        // SAFETY: the caller's promise.
        x[k] = unsafe {
            let value = piece.get_unchecked(j + k * stride).exchanged();
            twiddled::<T, S, R>(simd, value, twiddles, j, k)
        };
    }
    x
}
