//! The choice of tiles and of their transforms' lengths, by an estimate of the time.
//!
//! It depends on neither the threads nor the machine's caches, so that the scores do not.

use std::ops::Range;

use fearless_simd::Simd;
use lumex_base::{MOST_LANES, Real};
use lumex_lanes::fft::Fft;

/// Time for a value to pass a stage of each radix, in units of [`UNIT_SECONDS`].
const STAGE_TIMES: [(usize, f64); 6] =
    [(2, 0.7), (3, 0.95), (4, 1.0), (5, 1.35), (7, 1.9), (8, 1.5)];
/// For each byte of a real number.
const UNIT_SECONDS: f64 = 0.033e-9;
/// Between these sizes, a tile's half-finished scores leave a core's own cache. What that then adds
/// for each value is about 7 units on one core and 30 on 16.
const SPILLING_BYTES: [f64; 2] = [0.7e6, 1.8e6];
const SPILL_TIME: f64 = 20.0;
/// Beyond this many bytes, they leave a core's share of the last cache too.
const CACHED_TILE_BYTES: usize = 3 << 20;
/// Larger tiles save little, and take much memory. Very wide templates get them nevertheless.
const LONGEST: usize = 6144;

/// How one axis is cut.
#[derive(Debug, Clone, Copy)]
pub struct Cut {
    /// Of the transform.
    pub length: usize,
    /// The centres in a tile; the last may have fewer.
    pub step: usize,
    pub tiles: usize,
    /// For a value to pass all stages.
    time: f64,
}

#[derive(Debug, Clone, Copy)]
pub struct Plan {
    pub cuts: [Cut; 2],
    pub counts: [usize; 2],
    pub width: usize,
    real_bytes: usize,
}

impl Plan {
    pub fn new<T>(counts: [usize; 2], width: usize, most_tile: usize) -> Self {
        // Along y, the frequencies must fill whole vectors.
        let across = cuts(counts[0].max(1), width, most_tile, 4);
        let down = cuts(counts[1].max(1), width, most_tile, MOST_LANES);
        let plans = across.iter().flat_map(|&x| {
            down.iter().map(move |&y| Self {
                cuts: [x, y],
                counts,
                width,
                real_bytes: size_of::<T>(),
            })
        });
        plans
            .min_by(|a, b| a.pair_seconds().total_cmp(&b.pair_seconds()))
            .expect("the longest length holds a template")
    }

    pub fn tiles(&self) -> usize {
        self.cuts[0].tiles * self.cuts[1].tiles
    }

    /// A tile's centres, counted from the first of all.
    pub fn centres(&self, tile: usize) -> [Range<usize>; 2] {
        let place = [tile % self.cuts[0].tiles, tile / self.cuts[0].tiles];
        [0, 1].map(|axis| {
            let step = self.cuts[axis].step;
            place[axis] * step..self.counts[axis].min((place[axis] + 1) * step)
        })
    }

    /// The size of a pair's scores in one tile, between the two transforms.
    pub fn tile_bytes(&self) -> usize {
        2 * self.real_bytes * self.cuts[0].step.next_multiple_of(MOST_LANES) * self.cuts[1].length
    }

    /// About what a team needs for this many pairs at a time.
    pub fn team_bytes(&self, pairs: usize) -> usize {
        let [x, y] = self.cuts;
        let spectra = 2 * self.real_bytes * y.length * (x.length + pairs * self.width);
        spectra + (pairs + 1) * self.tile_bytes()
    }

    /// Whether a tile's scores leave the caches.
    pub fn is_large(&self) -> bool {
        self.tile_bytes() > CACHED_TILE_BYTES
    }

    /// One core's time for a pair in all tiles.
    pub fn pair_seconds(&self) -> f64 {
        let [x, y] = self.cuts;
        let lanes = 64 / self.real_bytes;
        let lines = |count: usize| (count.next_multiple_of(lanes) * y.length) as f64;
        let [near, far] = SPILLING_BYTES;
        let memory =
            SPILL_TIME * ((self.tile_bytes() as f64 - near) / (far - near)).clamp(0.0, 1.0);
        let templates = lines(self.width.div_ceil(2)) * (y.time + 4.0);
        let products = (x.length * (y.length + 2 * lanes)) as f64 * (1.4 * x.time + 1.0);
        let scores = lines(x.step) * (y.time + 3.0 + memory);
        let units = self.tiles() as f64 * (templates + products + scores + 5000.0);
        units * UNIT_SECONDS * self.real_bytes as f64
    }
}

/// The cut for each length worth trying among the multiples.
fn cuts(count: usize, width: usize, most_tile: usize, multiple: usize) -> Vec<Cut> {
    let window = (count + width - 1).min(most_tile.max(width));
    let longest = (window.next_power_of_two()).clamp(MOST_LANES, LONGEST.max(3 * width));
    let lengths = (width.next_multiple_of(multiple).max(MOST_LANES)..=longest).step_by(multiple);
    let cut = |length: usize| {
        let tiles = count.div_ceil(length.min(window) - width + 1);
        let stage_time = |radix| STAGE_TIMES.iter().find(|(known, _)| *known == radix);
        let times = radices(length, true)?.into_iter().filter_map(stage_time);
        Some(Cut {
            length,
            step: count.div_ceil(tiles),
            tiles,
            time: times.map(|(_, time)| time).sum(),
        })
    };
    lengths.filter_map(cut).collect()
}

/// The transform of one of the plan's lengths.
pub fn transform<T: Real, S: Simd>(length: usize) -> Fft<T> {
    // Only AVX-512 has the registers for a butterfly of eight.
    let radices = radices(length, size_of::<T::Vector<S>>() == 64);
    Fft::with_radices(&radices.expect("the plan has tried this length"))
}

/// The stages for a multiple of 4, unless it has a prime factor above 7. Powers of two come last,
/// so that the mirror image of a vector's frequencies fills another vector; the very last is 4.
fn radices(length: usize, prefers_eight: bool) -> Option<Vec<usize>> {
    let (mut rest, mut radices) = (length, Vec::new());
    for odd in [7, 5, 3] {
        while rest.is_multiple_of(odd) {
            radices.push(odd);
            rest /= odd;
        }
    }
    while rest.is_power_of_two() && rest > 1 {
        let is_eight = rest.ilog2() % 2 == 1 || prefers_eight && rest > 64;
        let radix = if rest == 8 {
            2
        } else if is_eight {
            8
        } else {
            4
        };
        radices.push(radix);
        rest /= radix;
    }
    (rest == 1).then_some(radices)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_size_is_much_slower_for_each_pixel_than_its_neighbours() {
        for (width, sides) in [
            (53, 96..400),
            (191, 2000..2100),
            (511, 4050..4150),
            (511, 6100..6200),
        ] {
            let times = sides.map(|side: usize| {
                let plan = Plan::new::<f32>([side - width + 1; 2], width, usize::MAX);
                plan.pair_seconds() / side.pow(2) as f64
            });
            for pair in times.collect::<Vec<_>>().windows(2) {
                assert!(
                    (pair[0] / pair[1]).max(pair[1] / pair[0]) < 1.5,
                    "{width}: {pair:?}"
                );
            }
        }
    }

    #[test]
    fn tiles_keep_to_their_limit_and_cover_each_centre_once() {
        for most_tile in [21, 22, 32, 33, 100, 5000] {
            let plan = Plan::new::<f32>([150, 37], 21, most_tile);
            let mut visits = [[0; 150]; 37];
            for [across, down] in (0..plan.tiles()).map(|tile| plan.centres(tile)) {
                for (part, cut) in [&across, &down].into_iter().zip(plan.cuts) {
                    assert!((21..=most_tile.min(cut.length)).contains(&(part.len() + 20)));
                }
                for row in &mut visits[down] {
                    row[across.clone()].iter_mut().for_each(|count| *count += 1);
                }
            }
            assert_eq!(visits, [[1; 150]; 37]);
        }
    }
}
