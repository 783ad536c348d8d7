//! The choice of tiles and of their transforms' lengths, by an estimate of the time.
//!
//! It depends on neither the threads nor the machine's caches, so that the scores do not.

use std::ops::Range;

use lumex_base::MOST_LANES;

/// Time for a value to pass a stage of each radix, in units of [`UNIT_SECONDS`].
const STAGE_TIMES: [(usize, f64); 4] = [(3, 0.95), (4, 1.0), (5, 1.35), (8, 1.5)];
/// For each byte of a real number.
const UNIT_SECONDS: f64 = 0.03e-9;
/// Beyond this many bytes, a tile's half-finished scores leave the caches.
pub const CACHED_TILE_BYTES: usize = 3 << 20;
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
        let [across, down] = counts.map(|count| cuts(count.max(1), width, most_tile));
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

    /// One core's time for a pair in all tiles.
    pub fn pair_seconds(&self) -> f64 {
        let [x, y] = self.cuts;
        let lanes = 64 / self.real_bytes;
        let lines = |count: usize| (count.next_multiple_of(lanes) * y.length) as f64;
        let memory = match self.tile_bytes() > CACHED_TILE_BYTES {
            true => 5.0,
            false => 0.0,
        };
        let templates = lines(self.width.div_ceil(2)) * (y.time + 4.0);
        let products = (x.length * (y.length + 2 * lanes)) as f64 * (1.4 * x.time + 1.0);
        let scores = lines(x.step) * (y.time + 3.0 + memory);
        let units = self.tiles() as f64 * (templates + products + scores + 5000.0);
        units * UNIT_SECONDS * self.real_bytes as f64
    }
}

/// The cut for each length worth trying.
fn cuts(count: usize, width: usize, most_tile: usize) -> Vec<Cut> {
    let window = (count + width - 1).min(most_tile.max(width));
    let longest = (window.next_power_of_two()).clamp(MOST_LANES, LONGEST.max(3 * width));
    let lengths = (width.next_multiple_of(MOST_LANES)..=longest).step_by(MOST_LANES);
    let cut = |length: usize| {
        let tiles = count.div_ceil(length.min(window) - width + 1);
        let stage_time = |radix| STAGE_TIMES.iter().find(|(known, _)| *known == radix);
        let times = radices(length)?.into_iter().filter_map(stage_time);
        Some(Cut {
            length,
            step: count.div_ceil(tiles),
            tiles,
            time: times.map(|(_, time)| time).sum(),
        })
    };
    lengths.filter_map(cut).collect()
}

/// The stages for a multiple of 16, unless it has a prime factor above 5. Powers of two come last,
/// so that the mirror image of a vector's frequencies fills another vector; the very last is 4.
pub fn radices(length: usize) -> Option<Vec<usize>> {
    let (mut rest, mut radices) = (length, Vec::new());
    for odd in [5, 3] {
        while rest.is_multiple_of(odd) {
            radices.push(odd);
            rest /= odd;
        }
    }
    while rest.is_power_of_two() && rest > 1 {
        let radix = if matches!(rest, 4 | 16 | 64) { 4 } else { 8 };
        radices.push(radix);
        rest /= radix;
    }
    (rest == 1).then_some(radices)
}
