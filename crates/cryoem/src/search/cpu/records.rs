//! The tally of a short run of pairs in one tile.

use std::ops::Range;

use fearless_simd::{Select, Simd, SimdBase, SimdFloat};
use lumex_base::Real;
use lumex_lanes::fft::Sink;
use lumex_lanes::{Pair, lanes};

/// For a vector's worth of neighbours in x.
#[derive(Clone, Copy)]
pub struct Record<T: Real, S: Simd> {
    best: T::Vector<S>,
    /// Counted from the start of the run.
    slot: T::Vector<S>,
    squares: T::Vector<S>,
}

impl<T: Real, S: Simd> Record<T, S> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        let zero = SimdBase::splat(simd, T::zero());
        Self {
            best: SimdBase::splat(simd, T::neg_infinity()),
            slot: zero,
            squares: zero,
        }
    }
}

/// Enters the scores of a pair in a strip's records.
pub struct Recorder<'a, T: Real, S: Simd, const BOTH: bool> {
    pub simd: S,
    pub records: &'a mut [Record<T, S>],
    pub slot: T,
}

impl<T: Real, S: Simd, const BOTH: bool> Sink<T, S> for Recorder<'_, T, S, BOTH> {
    #[inline(always)]
    fn put(&mut self, index: usize, Pair { re, im }: Pair<T, S>) {
        let Some(record) = self.records.get_mut(index) else {
            return;
        };
        let (mut score, mut slot) = (re, T::Vector::<S>::splat(self.simd, self.slot));
        record.squares = re.mul_add(re, record.squares);
        if BOTH {
            record.squares = im.mul_add(im, record.squares);
            (score, slot) = (re.max(im), im.simd_gt(re).select(slot + T::one(), slot));
        }
        record.slot = score.simd_gt(record.best).select(slot, record.slot);
        record.best = score.max(record.best);
    }
}

/// Whole rows of a [`Tally`](super::Tally).
pub struct Band<'a, T> {
    pub rows: Range<usize>,
    pub best: &'a mut [T],
    pub slot: &'a mut [u32],
    pub squares: &'a mut [f64],
}

impl<T: Real> Band<'_, T> {
    /// Adds what lies within it of a tile's records, whose strips are `pitch` apart.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        records: &[Record<T, S>],
        pitch: usize,
        [across, down]: &[Range<usize>; 2],
        first_slot: u32,
    ) {
        let (lanes, length) = (lanes::<T, S>(), self.best.len() / self.rows.len());
        for (strip, x) in records.chunks(pitch).zip(across.clone().step_by(lanes)) {
            for y in self.rows.start.max(down.start)..self.rows.end.min(down.end) {
                let (record, start) = (&strip[y - down.start], (y - self.rows.start) * length + x);
                let part = start..start + lanes.min(across.end - x);
                let (best, slot) = (&mut self.best[part.clone()], &mut self.slot[part.clone()]);
                for (lane, squares) in self.squares[part].iter_mut().enumerate() {
                    *squares += record.squares[lane].to_double();
                    if record.best[lane] > best[lane] {
                        best[lane] = record.best[lane];
                        slot[lane] = first_slot + record.slot[lane].to_double() as u32;
                    }
                }
            }
        }
    }
}
