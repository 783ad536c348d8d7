//! Where the rows of scores wait for their transform along y.

use fearless_simd::Simd;
use lumex_base::Real;
use lumex_lanes::Pair;
use lumex_lanes::fft::Sink;

/// Keeps as much of a line as fits.
pub struct Results<'a, T: Real, S: Simd> {
    pub values: &'a mut [Pair<T, S>],
    /// Whether they would leave the caches before their use. Then they go straight to memory,
    /// which spares reading what they replace.
    pub is_far: bool,
}

impl<T: Real, S: Simd> Sink<T, S> for Results<'_, T, S> {
    #[inline(always)]
    fn put(&mut self, index: usize, value: Pair<T, S>) {
        match self.values.get_mut(index) {
            // SAFETY: the values stay borrowed until `drop`.
            Some(to) if self.is_far => unsafe { stream(to, value) },
            Some(to) => *to = value,
            None => {}
        }
    }
}

#[cfg(target_arch = "x86_64")]
impl<T: Real, S: Simd> Drop for Results<'_, T, S> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_far {
            // SAFETY: every x86-64 processor has SSE.
            unsafe { std::arch::x86_64::_mm_sfence() };
        }
    }
}

/// # Safety
/// A store fence must come before the next use of `to`.
#[inline(always)]
unsafe fn stream<T: Real, S: Simd>(to: &mut Pair<T, S>, value: Pair<T, S>) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a pair is two aligned vectors, and only AVX and AVX-512 have vectors of these sizes.
    unsafe {
        use std::arch::x86_64::{_mm256_stream_ps, _mm512_stream_ps};
        use std::mem::transmute_copy;
        let (re, im) = ((&raw mut to.re).cast(), (&raw mut to.im).cast());
        match size_of::<T::Vector<S>>() {
            32 => {
                _mm256_stream_ps(re, transmute_copy(&value.re));
                return _mm256_stream_ps(im, transmute_copy(&value.im));
            }
            64 => {
                _mm512_stream_ps(re, transmute_copy(&value.re));
                return _mm512_stream_ps(im, transmute_copy(&value.im));
            }
            _ => {}
        }
    }
    *to = value;
}
