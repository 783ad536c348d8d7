//! Taking the best pixel, striking out its neighbours, and so on.
//!
//! Nothing is sorted: each run of 64 pixels has a bit for each that is still a candidate, and only
//! its best waits in a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use lumex_base::{Monitor, Real, Result, memory};
use rayon::prelude::*;

const RUN: usize = u64::BITS as usize;

/// Orders as the value does, and then puts the earlier pixel first.
type Rank = (i64, Reverse<usize>);

fn rank(value: f64, index: usize) -> Rank {
    // Adding zero makes -0 tie with 0.
    let bits = (value + 0.0).to_bits() as i64;
    (
        if bits < 0 { bits ^ i64::MAX } else { bits },
        Reverse(index),
    )
}

struct Candidates<'a, T> {
    values: &'a [T],
    runs: Vec<u64>,
}

impl<'a, T: Real> Candidates<'a, T> {
    fn above(threshold: f64, values: &'a [T]) -> Result<Self> {
        let mut runs: Vec<u64> = memory::zeroed(values.len().div_ceil(RUN))?;
        let push = |bits: u64, value: &T| (bits << 1) | u64::from(value.to_double() > threshold);
        (runs.par_iter_mut().zip(values.par_chunks(RUN)))
            .for_each(|(bits, run)| *bits = run.iter().rev().fold(0, push));
        Ok(Self { values, runs })
    }

    fn contains(&self, index: usize) -> bool {
        (self.runs[index / RUN] >> (index % RUN)) & 1 == 1
    }

    fn best_of(&self, run: usize) -> Option<Rank> {
        let (mut bits, mut best) = (self.runs[run], None);
        while bits != 0 {
            let index = run * RUN + bits.trailing_zeros() as usize;
            best = best.max(Some(rank(self.values[index].to_double(), index)));
            bits &= bits - 1;
        }
        best
    }

    fn strike(&mut self, pixels: Range<usize>) {
        for run in pixels.start / RUN..pixels.end.div_ceil(RUN) {
            let kept_below = pixels.start.saturating_sub(run * RUN);
            let kept_above = ((run + 1) * RUN).saturating_sub(pixels.end);
            self.runs[run] &= !((u64::MAX << kept_below) & (u64::MAX >> kept_above));
        }
    }

    fn strike_disc(&mut self, centre: usize, radius: f64, [width, height]: [usize; 2]) {
        let about = |centre: usize, reach: f64, length: usize| {
            let reach = (reach as usize).min(length);
            centre.saturating_sub(reach)..length.min(centre + reach + 1)
        };
        let [x, y] = [centre % width, centre / width];
        for line in about(y, radius, height) {
            let reach = (radius * radius - (line.abs_diff(y) as f64).powi(2)).sqrt();
            let span = about(x, reach, width);
            self.strike(line * width + span.start..line * width + span.end);
        }
    }
}

/// The indices of at most `most` pixels above `threshold`, best first, no two of them within
/// `radius` pixels.
pub fn best_apart<T: Real>(
    values: &[T],
    size: [usize; 2],
    threshold: f64,
    radius: f64,
    most: usize,
    monitor: &Monitor,
) -> Result<Vec<usize>> {
    let mut candidates = Candidates::above(threshold, values)?;
    let mut waiting = Vec::new();
    memory::reserve(&mut waiting, candidates.runs.len())?;
    for run in 0..candidates.runs.len() {
        monitor.check()?;
        waiting.extend(candidates.best_of(run));
    }
    let (mut waiting, mut taken) = (BinaryHeap::from(waiting), Vec::new());
    while taken.len() < most
        && let Some((_, Reverse(index))) = waiting.pop()
    {
        monitor.check()?;
        if candidates.contains(index) {
            memory::push(&mut taken, index)?;
            candidates.strike_disc(index, radius, size);
        }
        waiting.extend(candidates.best_of(index / RUN));
    }
    Ok(taken)
}
