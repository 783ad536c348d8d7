//! The CPU back end. It has no branch on the data, so its speed does not depend on the light.

use std::ops::Range;

use fearless_simd::{Level, Select, Simd, SimdBase, SimdMask, dispatch};
use lumex_base::{Monitor, Result, memory};
use rayon::prelude::*;

use super::discriminator::MOST_THRESHOLDS;
use super::{Discriminator, Piece, Scan};

/// The samples of one task.
const TASK_LENGTH: usize = 1 << 18;
/// A row is read in whole steps of this many samples.
const STEP: usize = 128;
/// As many rows as the 16-bit sums hold.
const MOST_ROWS: usize = i16::MAX as usize / MOST_THRESHOLDS;

/// Adds the photons of a piece to `counts`, which is in scan order.
pub fn add(
    scan: Scan,
    discriminator: &Discriminator,
    piece: Piece,
    counts: &mut [u32],
    monitor: &Monitor,
) -> Result<()> {
    let (per_pixel, fold) = (scan.per_pixel, scan.shape.bins);
    let end = piece.first + piece.samples.len();
    let pixels = piece.first / per_pixel..end.div_ceil(per_pixel);
    let counts = &mut counts[pixels.start * fold..pixels.end * fold];
    let samples_of = |pixel: usize| {
        let start = piece.first.max(pixel * per_pixel);
        start - piece.first..end.min((pixel + 1) * per_pixel) - piece.first
    };
    let new_folder = || Folder::new(discriminator, piece, fold);

    if per_pixel <= 4 * TASK_LENGTH {
        let batch = TASK_LENGTH.div_ceil(per_pixel);
        let tasks = counts.par_chunks_mut(batch * fold).enumerate();
        return tasks.try_for_each_init(new_folder, |folder, (task, decays)| {
            for (index, decay) in decays.chunks_mut(fold).enumerate() {
                folder.add(samples_of(pixels.start + task * batch + index), decay);
            }
            monitor.advance(piece.samples.len().min(decays.len() / fold * per_pixel))
        });
    }
    // A pixel this long, such as a point measurement, is shared among the threads.
    for (pixel, decay) in pixels.zip(counts.chunks_mut(fold)) {
        let range = samples_of(pixel);
        let starts = range.clone().into_par_iter().step_by(TASK_LENGTH);
        let new_part = || (new_folder(), vec![0; fold]);
        let parts = starts.try_fold(new_part, |(mut folder, mut part), start| {
            let task = start..range.end.min(start + TASK_LENGTH);
            monitor.advance(task.len())?;
            folder.add(task, &mut part);
            Ok((folder, part))
        });
        for (_, part) in parts.collect::<Result<Vec<_>>>()? {
            decay.iter_mut().zip(part).for_each(|(sum, n)| *sum += n);
        }
    }
    Ok(())
}

/// Folds ranges of one piece into decays.
struct Folder<'a> {
    instructions: Level,
    discriminator: Discriminator,
    piece: Piece<'a>,
    /// A multiple of the fold.
    row: usize,
    sums: Vec<i16>,
}

impl<'a> Folder<'a> {
    fn new(discriminator: &Discriminator, piece: Piece<'a>, fold: usize) -> Self {
        // Folds are laid side by side until they nearly fill their steps.
        let fills = |row: &usize| 10 * row >= 9 * row.next_multiple_of(STEP);
        let row = (fold..).step_by(fold).find(fills).expect("long rows do");
        Self {
            instructions: Level::new(),
            discriminator: *discriminator,
            piece,
            row,
            sums: vec![0; row.next_multiple_of(STEP)],
        }
    }

    fn add(&mut self, range: Range<usize>, decay: &mut [u32]) {
        // Vectors read one sample back, and past the end of a row.
        let safe_end = self.piece.samples.len().saturating_sub(STEP);
        let start = range.start.max(1).min(range.end);
        let end = range.end.min(safe_end).max(start);
        for index in (range.start..start).chain(end..range.end) {
            let one = self.piece.part(index..index + 1);
            let samples = [one.before, Some(one.samples[0]), one.after];
            decay[one.first % decay.len()] += self.discriminator.photons(samples);
        }

        let mut next = start;
        while next < end {
            let length = self.row.min(end - next);
            let rows = ((end - next) / length).min(MOST_ROWS);
            let sums = &mut self.sums[..length.next_multiple_of(STEP)];
            let samples = bytemuck::cast_slice(&self.piece.samples[next - 1..]);
            let rule = &self.discriminator;
            dispatch!(self.instructions, simd => match rule.count {
                1 => sum_rows::<_, 1>(simd, rule, samples, [length, rows], sums),
                2..=3 => sum_rows::<_, 3>(simd, rule, samples, [length, rows], sums),
                4..=5 => sum_rows::<_, 5>(simd, rule, samples, [length, rows], sums),
                6..=8 => sum_rows::<_, 8>(simd, rule, samples, [length, rows], sums),
                _ => sum_rows::<_, MOST_THRESHOLDS>(simd, rule, samples, [length, rows], sums),
            });
            let (mut bin, mut rest) = ((self.piece.first + next) % decay.len(), &sums[..length]);
            while !rest.is_empty() {
                let run;
                (run, rest) = rest.split_at(rest.len().min(decay.len() - bin));
                (decay[bin..].iter_mut().zip(run)).for_each(|(count, &sum)| *count += sum as u32);
                bin = 0;
            }
            next += rows * length;
        }
    }
}

/// Sums the photons of `rows` rows of `length` samples, which begin at `samples[1]`. The sums past
/// `length` mean nothing.
#[inline(always)]
fn sum_rows<S: Simd, const BARS: usize>(
    simd: S,
    discriminator: &Discriminator,
    samples: &[i16],
    [length, rows]: [usize; 2],
    sums: &mut [i16],
) {
    let lanes = S::i16s::LEN;
    let flip = S::i16s::splat(simd, discriminator.flip as i16);
    let lowest = S::i16s::splat(simd, i16::MIN);
    let mut bars = [lowest; BARS];
    for (vector, &bar) in bars.iter_mut().zip(&discriminator.bars) {
        *vector = S::i16s::splat(simd, bar);
    }
    // Hidden from the compiler, so that AVX-512 adds it under a mask in one instruction.
    let one = S::i16s::splat(simd, std::hint::black_box(1));
    sums.fill(0);
    for row in 0..rows {
        for (step, sums) in sums.as_chunks_mut::<STEP>().0.iter_mut().enumerate() {
            let samples = &samples[row * length + step * STEP..][..STEP + 2];
            memory::stream_ahead(samples.as_ptr().cast());
            for vector in 0..STEP / lanes {
                let first = vector * lanes;
                let before = S::i16s::from_slice(simd, &samples[first..][..lanes]) ^ flip;
                let level = S::i16s::from_slice(simd, &samples[first + 1..][..lanes]) ^ flip;
                let after = S::i16s::from_slice(simd, &samples[first + 2..][..lanes]) ^ flip;
                let is_peak = level.simd_gt(before) & !after.simd_gt(level);
                let height = is_peak.select(level, lowest);
                let sum = &mut sums[first..][..lanes];
                let mut total = S::i16s::from_slice(simd, sum);
                for bar in bars {
                    total = match lanes {
                        32 => height.simd_gt(bar).select(total + one, total),
                        _ => total - height.simd_gt(bar).to_vector(),
                    };
                }
                total.store_slice(sum);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use lumex_base::Class;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::{Polarity, Thresholds};
    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_instruction_set_follows_the_rule(
            samples in prop::collection::vec(0..40_u16, 1..900),
            thresholds in prop::collection::vec(1.0..39.0, 1..=MOST_THRESHOLDS),
            fold in 1..200_usize,
            first in 0..300_usize,
        ) {
            let at = |i: usize| samples.get(i).map_or(f64::INFINITY, |&x| f64::from(x));
            let mut expected = vec![0; fold];
            for i in (0..samples.len()).filter(|&i| at(i) < at(i.wrapping_sub(1)) && at(i) <= at(i + 1)) {
                expected[(first + i) % fold] += thresholds.iter().filter(|&&t| at(i) <= t).count() as u32;
            }
            let rule = Thresholds::new(thresholds, Polarity::Negative)?.discriminator(Class::Uint16)?;
            let piece = Piece { samples: &samples, first, before: None, after: None };
            for instructions in [Level::baseline(), Level::new()] {
                let mut decay = vec![0; fold];
                let mut folder = Folder { instructions, ..Folder::new(&rule, piece, fold) };
                folder.add(0..samples.len(), &mut decay);
                prop_assert_eq!(&decay, &expected);
            }
        }
    }
}
