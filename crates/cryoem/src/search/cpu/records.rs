//! The tally of a short run of pairs in one tile.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{Select, Simd, SimdBase, SimdFloat};
use lumex_base::{Real, memory};
use lumex_lanes::fft::Sink;
use lumex_lanes::{Pair, lanes};

use crate::search::correlation::Pairing;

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

/// Enters the scores of a pair in a strip's records. These lie in the order in which the scores
/// arrive, which makes one stream of them.
pub struct Recorder<'a, T: Real, S: Simd> {
    simd: S,
    rows: usize,
    records: &'a mut [Record<T, S>],
    slots: [T::Vector<S>; 2],
    is_lone: bool,
}

impl<'a, T: Real, S: Simd> Recorder<'a, T, S> {
    pub fn new(simd: S, records: &'a mut [Record<T, S>], pair: usize, pairing: Pairing) -> Self {
        let slot = |half| SimdBase::splat(simd, T::from_double((2 * pair + half) as f64));
        Self {
            simd,
            rows: records.len(),
            records,
            slots: [slot(0), slot(1)],
            is_lone: pairing == Pairing::Lone,
        }
    }
}

impl<T: Real, S: Simd> Sink<T, S> for Recorder<'_, T, S> {
    #[inline(always)]
    fn put(&mut self, index: usize, Pair { re, im }: Pair<T, S>) {
        if index >= self.rows {
            return;
        }
        let Some(record) = self.records.split_off_first_mut() else {
            return;
        };
        let (mut score, mut slot) = (re, self.slots[0]);
        let mut squares = re.mul_add(re, record.squares);
        if !self.is_lone {
            squares = im.mul_add(im, squares);
            (score, slot) = (re.max(im), im.simd_gt(re).select(self.slots[1], slot));
        }
        // Slots only grow. A plain choice would become a masked store, which is slow on AMD.
        let zero = SimdBase::splat(self.simd, T::zero());
        *record = Record {
            best: score.max(record.best),
            slot: (score.simd_gt(record.best).select(slot, zero)).max(record.slot),
            squares,
        };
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
    /// Adds what lies within it of a tile's records, in whose strips the rows have these places.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        records: &[Record<T, S>],
        places: &[usize],
        [across, down]: &[Range<usize>; 2],
        first_slot: u32,
    ) {
        let (lanes, length) = (lanes::<T, S>(), self.best.len() / self.rows.len());
        let strips = across.len().div_ceil(lanes);
        for y in self.rows.start.max(down.start)..self.rows.end.min(down.end) {
            let (start, place) = ((y - self.rows.start) * length, places[y - down.start]);
            for strip in 0..strips {
                let (index, x) = (strip * places.len() + place, across.start + strip * lanes);
                let later = records.as_ptr().wrapping_add(index + 8 * places.len());
                for line in 0..size_of::<Record<T, S>>() / 64 + 1 {
                    memory::prefetch(later.cast::<u8>().wrapping_add(64 * line));
                }
                if strip + 1 < strips {
                    self.enter(start + x, lanes, &records[index], first_slot);
                } else {
                    self.enter(start + x, across.end - x, &records[index], first_slot);
                }
            }
        }
    }

    #[inline(always)]
    fn enter<S: Simd>(&mut self, start: usize, count: usize, record: &Record<T, S>, first: u32) {
        // Adding this leaves a whole number in the last bits.
        const SHIFTER: f64 = (1_u64 << 52) as f64;
        let (best, slot) = (
            &mut self.best[start..][..count],
            &mut self.slot[start..][..count],
        );
        let squares = &mut self.squares[start..][..count];
        for lane in 0..count {
            squares[lane] += record.squares[lane].to_double();
        }
        for lane in 0..count {
            let own = first + (record.slot[lane].to_double() + SHIFTER).to_bits() as u32;
            let is_better = record.best[lane] > best[lane];
            slot[lane] = select_unpredictable(is_better, own, slot[lane]);
            best[lane] = select_unpredictable(is_better, record.best[lane], best[lane]);
        }
    }
}
