//! An image in small patches, and which of them are unlike the typical one.

use lumex_base::{Monitor, Result, memory};
use rayon::prelude::*;

use super::images::Image;

const SIDE: usize = 8;
/// Fewer patches along a side, or fewer than twice as many that vary, show nothing typical.
const LEAST_COUNT: usize = 8;
/// If fewer neighbouring pixels differ, the image holds sparse counts, and is flat by chance.
const LEAST_CHANGES: f64 = 0.4;
/// The upper decile of the roughness is within this factor of its upper quartile, in noise.
const MOST_UNEVEN: f64 = 1.25;
/// A patch with less than this share of the typical roughness is blank.
const QUIET: f64 = 0.3;
/// A level is shifted if it is beyond this many roughnesses and this many deviations of levels.
const SHIFT: [f64; 2] = [1.25, 6.0];
/// No particle shifts the level this many times as far.
const FAR: f64 = 4.0;
const DEVIATIONS_PER_MEDIAN: f64 = 1.4826;

/// The level and the roughness are medians over the rows, which a hot pixel does not move.
#[derive(Clone, Copy)]
struct Patch {
    level: f64,
    /// The mean size of the differences between neighbours.
    roughness: f64,
    /// The share of those that are not zero.
    changes: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Typical,
    /// As under a grid bar, or a strong particle.
    Shifted,
    Blank,
}

pub struct Patches {
    pub counts: [usize; 2],
    pub kinds: Vec<Kind>,
    /// The typical level in the image's middle, and its slopes along x and y.
    pub plane: [f64; 3],
}

impl Patches {
    /// `None` if the image is too small, or has no even noise to judge by.
    pub fn of(image: Image, monitor: &Monitor) -> Result<Option<Self>> {
        let counts = image.size.map(|side| side / SIDE);
        if counts.iter().any(|&count| count < LEAST_COUNT) {
            return Ok(None);
        }
        let rows = (0..counts[1]).into_par_iter().map(|row| {
            monitor.check()?;
            measure_row(image, row * image.size[1] / counts[1])
        });
        let patches = rows.collect::<Result<Vec<_>>>()?.concat();
        Ok(Self::judged(&patches, counts, image.size))
    }

    fn judged(patches: &[Patch], counts: [usize; 2], size: [usize; 2]) -> Option<Self> {
        let varied = || patches.iter().filter(|patch| patch.roughness > 0.0);
        let roughness_at = |share| quantile(varied().map(|patch| patch.roughness), share);
        let roughness = roughness_at(0.75)?;
        if varied().count() < 2 * LEAST_COUNT
            || roughness_at(0.9)? > MOST_UNEVEN * roughness
            || quantile(varied().map(|patch| patch.changes), 0.5)? < LEAST_CHANGES
        {
            return None;
        }
        let is_live = |index: &usize| patches[*index].roughness > QUIET * roughness;
        let live = || (0..patches.len()).filter(is_live);
        let place = |index: usize| [index % counts[0], index / counts[0]];
        let slopes = [0, 1].map(|axis| {
            let reach = counts[axis] / 4;
            let stride = reach * [1, counts[0]][axis];
            let pairs =
                live().filter(|&k| place(k)[axis] + reach < counts[axis] && is_live(&(k + stride)));
            let rises = pairs.map(|k| patches[k + stride].level - patches[k].level);
            quantile(rises, 0.5).unwrap_or(0.0) / reach as f64
        });
        let levelled = |index: usize| {
            let [x, y] = [0, 1].map(|k| place(index)[k] as f64 - (counts[k] - 1) as f64 / 2.0);
            patches[index].level - slopes[0] * x - slopes[1] * y
        };
        let level = quantile(live().map(levelled), 0.5)?;
        let shift = |index: usize| (levelled(index) - level).abs();
        let deviation = DEVIATIONS_PER_MEDIAN * quantile(live().map(shift), 0.5)?;
        let limit = (SHIFT[0] * roughness).max(SHIFT[1] * deviation);
        let kind = |index: usize| match shift(index) {
            shift if shift > FAR * limit || !is_live(&index) => Kind::Blank,
            shift if shift > limit => Kind::Shifted,
            _ => Kind::Typical,
        };
        let [along_x, along_y] = [0, 1].map(|k| slopes[k] * counts[k] as f64 / size[k] as f64);
        Some(Self {
            counts,
            kinds: (0..patches.len()).map(kind).collect(),
            plane: [level, along_x, along_y],
        })
    }
}

/// The patches whose first row is `top`, spread evenly over the width.
fn measure_row(image: Image, top: usize) -> Result<Vec<Patch>> {
    let (width, count) = (image.size[0], image.size[0] / SIDE);
    let mut pixels: Vec<f64> = memory::zeroed(SIDE * width)?;
    (image.pixels.slice(top * width..(top + SIDE) * width)).read_into(&mut pixels);
    let measure = |index: usize| {
        let (mut sums, mut steps, mut changes) = ([0.0; SIDE], [0.0; SIDE], 0_u32);
        for y in 0..SIDE {
            let row = &pixels[y * width + index * width / count..][..SIDE];
            sums[y] = row.iter().sum();
            for pair in row.windows(2) {
                steps[y] += (pair[1] - pair[0]).abs();
                changes += u32::from(pair[1] != pair[0]);
            }
        }
        Patch {
            level: median(sums) / SIDE as f64,
            roughness: median(steps) / (SIDE - 1) as f64,
            changes: f64::from(changes) / (SIDE * (SIDE - 1)) as f64,
        }
    };
    Ok((0..count).map(measure).collect())
}

/// Sorts by exchanges, which need no branches.
fn median(mut values: [f64; SIDE]) -> f64 {
    for round in 0..SIDE {
        for [a, b] in values[round % 2..].as_chunks_mut().0 {
            (*a, *b) = (if *a < *b { *a } else { *b }, if *a > *b { *a } else { *b });
        }
    }
    (values[SIDE / 2 - 1] + values[SIDE / 2]) / 2.0
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    let rank = (share * values.len().checked_sub(1)? as f64).round() as usize;
    Some(*values.select_nth_unstable_by(rank, f64::total_cmp).1)
}
