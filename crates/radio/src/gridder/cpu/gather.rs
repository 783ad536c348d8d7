//! From a block's sheets to its samples.

use fearless_simd::{Simd, SimdBase, SimdFloat};
use lumex_base::{MOST_LANES, Real, Result};
use lumex_lanes::lanes;
use num_complex::Complex;

use super::sort::{Sample, TILE};
use super::stencil::{BATCH, ROUND, Visit, Weights, for_vectors};

impl<T: Real> Visit<'_, T> {
    /// Adds to the values.
    pub fn gather<S: Simd>(
        self,
        simd: S,
        samples: &[Sample<T>],
        values: &mut [Complex<T>],
        sheets: &[T],
    ) -> Result<()> {
        for (samples, values) in samples.chunks(ROUND).zip(values.chunks_mut(ROUND)) {
            self.monitor.check()?;
            for_vectors!(self.gather_round(simd, samples, values, sheets));
        }
        Ok(())
    }

    #[inline(never)]
    fn gather_round<S: Simd, const K: usize>(
        self,
        simd: S,
        samples: &[Sample<T>],
        values: &mut [Complex<T>],
        sheets: &[T],
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut batch = [Weights::<T, S, K>::zero(simd); BATCH];
                for (samples, values) in samples.chunks(BATCH).zip(values.chunks_mut(BATCH)) {
                    for (weights, sample) in batch.iter_mut().zip(samples) {
                        self.stencil.evaluate(simd, sample, [T::one(); 2], weights);
                    }
                    for ((weights, sample), value) in batch.iter().zip(samples).zip(values) {
                        *value += self.gather_one(simd, sample, weights, sheets);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn gather_one<S: Simd, const K: usize>(
        self,
        simd: S,
        sample: &Sample<T>,
        weights: &Weights<T, S, K>,
        sheets: &[T],
    ) -> Complex<T> {
        let (lanes, support) = (lanes::<T, S>(), self.stencil.support);
        let stride = 2 * TILE + K * lanes;
        let (planes, mut start, column) = self.place(sample, stride);
        let zero = <T::Vector<S>>::splat(simd, T::zero());
        let mut total = zero;
        for &[_, along_w] in &weights.across()[planes] {
            let mut sums = [zero; K];
            let rows = sheets[start..][..support * stride].chunks_exact(stride);
            for (row, &[along_v, _]) in rows.zip(weights.across()) {
                for (sum, cells) in sums
                    .iter_mut()
                    .zip(row[column..][..K * lanes].chunks_exact(lanes))
                {
                    *sum = <T::Vector<S>>::from_slice(simd, cells).mul_add(along_v, *sum);
                }
            }
            let mut sum = sums[0] * weights.along_u[0];
            for (part, &along_u) in sums[1..].iter().zip(&weights.along_u[1..]) {
                sum = part.mul_add(along_u, sum);
            }
            total = sum.mul_add(along_w, total);
            start += self.sheet.rows * stride;
        }
        let mut parts = [T::zero(); MOST_LANES];
        total.store_slice(&mut parts[..lanes]);
        for level in (1..lanes.ilog2()).rev() {
            for lane in 0..1 << level {
                parts[lane] += parts[lane + (1 << level)];
            }
        }
        Complex::new(parts[0], parts[1])
    }
}
