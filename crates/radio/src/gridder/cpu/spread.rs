//! From a block's samples to its sheets.
//!
//! Sums have levels, so that rounding stays small however many samples share a cell: a batch in
//! registers, a round in the sheets, a block in double, and then the few blocks of a tile.

use fearless_simd::{ExtractToken, Simd, SimdBase, SimdFloat};
use lumex_base::{Real, Result, memory};
use lumex_lanes::lanes;
use num_complex::Complex;

use super::sort::{Sample, TILE};
use super::stencil::{BATCH, ROUND, Visit, Weights, for_vectors};

impl<T: Real> Visit<'_, T> {
    /// Overwrites the sheets. `sums` is scratch space of their length, if the samples need it.
    pub fn spread<S: Simd>(
        self,
        simd: S,
        samples: &[Sample<T>],
        values: &[Complex<T>],
        sheets: &mut [T],
        sums: &mut Vec<f64>,
    ) -> Result<()> {
        sheets.fill(T::zero());
        let rounds = samples.len().div_ceil(ROUND);
        if rounds > 1 {
            sums.clear();
            memory::reserve(sums, sheets.len())?;
            sums.resize(sheets.len(), 0.0);
        }
        for (round, (samples, values)) in
            samples.chunks(ROUND).zip(values.chunks(ROUND)).enumerate()
        {
            self.monitor.check()?;
            for_vectors!(self.spread_round(simd, samples, values, sheets));
            if rounds > 1 {
                let kept = if round + 1 == rounds { 1.0 } else { 0.0 };
                simd.vectorize(
                    #[inline(always)]
                    || {
                        for (sum, value) in sums.iter_mut().zip(&mut *sheets) {
                            *sum += value.to_double();
                            *value = T::from_double(kept * *sum);
                        }
                    },
                );
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn spread_round<S: Simd, const K: usize>(
        self,
        simd: S,
        samples: &[Sample<T>],
        values: &[Complex<T>],
        sheets: &mut [T],
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut batch = [Weights::<T, S, K>::zero(simd); BATCH];
                for (samples, values) in samples.chunks(BATCH).zip(values.chunks(BATCH)) {
                    for ((weights, sample), value) in batch.iter_mut().zip(samples).zip(values) {
                        self.stencil
                            .evaluate(simd, sample, [value.re, value.im], weights);
                    }
                    let mut done = 0;
                    for run in samples.chunk_by(|a, b| (a.cell, a.plane) == (b.cell, b.plane)) {
                        match &batch[done..][..run.len()] {
                            [only] => self.spread_one(&run[0], only, sheets),
                            many => self.spread_many(simd, &run[0], many, sheets),
                        }
                        done += run.len();
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn spread_one<S: Simd, const K: usize>(
        self,
        sample: &Sample<T>,
        weights: &Weights<T, S, K>,
        sheets: &mut [T],
    ) {
        let (lanes, support) = (lanes::<T, S>(), self.stencil.support);
        let stride = 2 * TILE + K * lanes;
        let (planes, mut start, column) = self.place(sample, stride);
        for plane in planes {
            let line = weights.line(plane);
            let rows = sheets[start..][..support * stride].chunks_exact_mut(stride);
            for (row, &[along_v, _]) in rows.zip(weights.across()) {
                for (cells, part) in row[column..][..K * lanes]
                    .chunks_exact_mut(lanes)
                    .zip(&line)
                {
                    let before = <T::Vector<S>>::from_slice(part.token(), cells);
                    part.mul_add(along_v, before).store_slice(cells);
                }
            }
            start += self.sheet.rows * stride;
        }
    }

    /// For samples that reach the same cells.
    #[inline(always)]
    fn spread_many<S: Simd, const K: usize>(
        self,
        simd: S,
        sample: &Sample<T>,
        run: &[Weights<T, S, K>],
        sheets: &mut [T],
    ) {
        let (lanes, support) = (lanes::<T, S>(), self.stencil.support);
        let stride = 2 * TILE + K * lanes;
        // As many rows as the registers hold, and as divide those that have weights.
        let height = 1 << (8 / K).max(1).ilog2().min((K * lanes / 2).trailing_zeros());
        let (planes, mut start, column) = self.place(sample, stride);
        for plane in planes {
            let rows = &mut sheets[start..][..support * stride];
            for (band, rows) in (0..K * lanes / 2 / height).zip(rows.chunks_mut(height * stride)) {
                let mut sums = [[<T::Vector<S>>::splat(simd, T::zero()); K]; 8];
                for weights in run {
                    let (line, across) = (weights.line(plane), &weights.across()[band * height..]);
                    for row in 0..height {
                        for k in 0..K {
                            sums[row][k] = match height {
                                1 => weights.along_u[k].mul_add(
                                    across[row][0] * weights.across()[plane][1],
                                    sums[row][k],
                                ),
                                _ => line[k].mul_add(across[row][0], sums[row][k]),
                            };
                        }
                    }
                }
                for (row, sums) in sums[..height].iter().enumerate() {
                    if let Some(row) = rows.get_mut(row * stride..(row + 1) * stride) {
                        for (cells, &sum) in
                            row[column..][..K * lanes].chunks_exact_mut(lanes).zip(sums)
                        {
                            (sum + <T::Vector<S>>::from_slice(simd, cells)).store_slice(cells);
                        }
                    }
                }
            }
            start += self.sheet.rows * stride;
        }
    }
}
