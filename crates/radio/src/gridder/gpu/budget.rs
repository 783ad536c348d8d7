//! Fitting the work into the device's memory: fewer planes at a time, and then fewer samples.

use std::ops::Range;

use lumex_base::{Error, Real, Result, pieces};

use super::layout::{GROUP, TILE};
use crate::baselines::Baselines;
use crate::gridder::scheme::Scheme;

/// Keeps indices within 32 bits, and launches short.
const MOST_SAMPLES: usize = 1 << 30;
/// Each part repeats every FFT, so smaller ones would take too long.
const FEWEST_SAMPLES: usize = 1 << 12;
/// More would gain nothing.
const MOST_LINE_BYTES: usize = 512 << 20;
const MOST_SHARE_BYTES: usize = 256 << 20;
/// What the transposing kernels take at a time.
const FEWEST_LINES: usize = 32;

/// A rectangle of samples that is also a run of them.
#[derive(Clone)]
pub struct Extent {
    pub rows: Range<usize>,
    pub channels: Range<usize>,
    pub samples: Range<usize>,
}

pub struct Budget {
    /// How many planes are held at a time.
    pub planes: usize,
    /// How many rows of the grid each has at most.
    pub rows: usize,
    /// How many rows of the image are transformed at a time.
    pub lines: usize,
    /// For the shares of crowded tiles.
    pub share_bytes: usize,
    /// A single one stays on the device; several take turns.
    pub parts: Vec<Extent>,
}

/// What each piece of the work takes, in bytes.
struct Sizes {
    plane: usize,
    line: usize,
    fixed: usize,
    sample: usize,
}

const ROW_BYTES: usize = 3 * size_of::<f64>();

impl Sizes {
    fn new<T>(scheme: &Scheme, baselines: &Baselines) -> Self {
        let cell = 2 * size_of::<T>();
        let cells = scheme.most_rows(baselines.extent(0)[1]) * scheme.grid[1];
        let tables = (scheme.tiers() + 2 * scheme.planes) * scheme.bands() * 4;
        Self {
            plane: cells * cell,
            line: scheme.grid[0] * cell,
            fixed: cells / (TILE * TILE) * 8 + tables + baselines.channels() * 8,
            // A corner, an origin, three offsets, a value, a weight, and the sort's counts.
            sample: 8 + 4 + 6 * size_of::<T>() + 1,
        }
    }

    fn least(&self) -> usize {
        let samples = FEWEST_SAMPLES * (self.sample + ROW_BYTES);
        self.fixed + self.plane + FEWEST_LINES * self.line + samples
    }
}

impl Budget {
    /// The least memory that a scheme can run in. An eighth is for the shares, and for cuFFT.
    pub fn least_bytes<T>(scheme: &Scheme, baselines: &Baselines) -> usize {
        Sizes::new::<T>(scheme, baselines).least().div_ceil(7) * 8
    }

    pub fn new<T: Real>(scheme: &Scheme, baselines: &Baselines, available: usize) -> Result<Self> {
        let needed = Self::least_bytes::<T>(scheme, baselines);
        if available < needed {
            return Err(Error::GpuMemory { needed, available });
        }
        let (sizes, height) = (Sizes::new::<T>(scheme, baselines), scheme.field.size[1]);
        let (usable, least) = (available / 8 * 7, sizes.least());
        let least_per_plane = sizes.plane + FEWEST_LINES * sizes.line;
        let (room, wanted_planes) = (usable - sizes.fixed, GROUP.min(scheme.planes));
        let all_samples = baselines.samples() * sizes.sample + baselines.rows() * ROW_BYTES;
        let for_samples = match all_samples + least_per_plane <= room {
            true => all_samples,
            false => (usable - least) / 4 * 3 + FEWEST_SAMPLES * (sizes.sample + ROW_BYTES),
        };
        let planes = ((room - for_samples) / least_per_plane).min(wanted_planes);
        let for_lines = (room - for_samples - planes * sizes.plane).min(MOST_LINE_BYTES);
        let lines = (for_lines / (planes * sizes.line * FEWEST_LINES)).max(1) * FEWEST_LINES;
        let even_lines = height.div_ceil(height.div_ceil(lines));

        let most_samples = MOST_SAMPLES.min(1 << (64 - scheme.key_bits()).min(32));
        let part_rows = (for_samples / (sizes.sample + ROW_BYTES)).min(most_samples);
        let part_samples = for_samples.saturating_sub(baselines.rows() * ROW_BYTES) / sizes.sample;
        Ok(Self {
            planes,
            rows: scheme.most_rows(baselines.extent(0)[1]),
            lines: even_lines.next_multiple_of(FEWEST_LINES).min(height),
            share_bytes: MOST_SHARE_BYTES.min(available / 16),
            parts: cut(baselines, part_rows, part_samples.min(most_samples)),
        })
    }

    /// Makes do with less, once others have taken memory. False if nothing is left to give up.
    pub fn shrink(&mut self) -> bool {
        let could = self.planes > 1 || self.lines > FEWEST_LINES;
        self.planes = self.planes.div_ceil(2);
        self.lines = (self.lines / 2).max(self.lines.min(FEWEST_LINES));
        self.share_bytes /= 2;
        could
    }
}

/// Whole channels if one fits, else pieces of each.
fn cut(baselines: &Baselines, part_rows: usize, part_samples: usize) -> Vec<Extent> {
    let (rows, channels) = (baselines.rows(), baselines.channels());
    let extent = |within: Range<usize>, channels: Range<usize>| Extent {
        samples: channels.start * rows + within.start..(channels.end - 1) * rows + within.end,
        rows: within,
        channels,
    };
    let row_step = if part_samples >= rows {
        rows
    } else {
        part_rows
    }
    .max(1);
    pieces(0..channels, (part_samples / rows.max(1)).max(1))
        .flat_map(|channels| {
            pieces(0..rows, row_step).map(move |rows| extent(rows, channels.clone()))
        })
        .collect()
}
