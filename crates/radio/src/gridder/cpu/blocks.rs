//! The grid, kept only where there are samples and for one group of planes at a time.
//!
//! A block is some of a tile's samples, with a private copy of the cells that they reach: a sheet
//! for each plane. So no two threads ever add to one cell, however the samples crowd.

use std::ops::Range;

use lumex_base::{Real, Result, memory, pieces};

use super::sort::{Run, TILE};
use crate::gridder::scheme::Scheme;

/// Groups have fewer planes rather than more bytes than this, down to one plane.
const MOST_BYTES: usize = 3 << 30;
/// And more planes rather than fewer bytes than this.
const LEAST_BYTES: usize = 8 << 20;
/// More would gain little, and a crowded block passes over all its sheets again and again.
const MOST_PLANES: usize = 32;
/// A tile has at most this many blocks, since their sheets are added in the working precision.
const MOST_BLOCKS: usize = 48;
const LEAST_BLOCK_SAMPLES: usize = 4096;

/// The shape of a tile with the margin that its samples reach into. Its values are complex, with
/// their parts side by side and u fastest.
#[derive(Clone, Copy)]
pub struct Sheet {
    pub rows: usize,
    /// The vectors that hold one row of a sample's cells. Each row has that many as its margin.
    pub vectors: usize,
    pub lanes: usize,
}

impl Sheet {
    pub fn new(support: usize, lanes: usize) -> Self {
        let needed = (2 * support).div_ceil(lanes);
        Self {
            rows: TILE + support - 1,
            vectors: if needed > 8 { 16 } else { needed },
            lanes,
        }
    }

    /// In real values.
    #[inline(always)]
    pub fn stride(self) -> usize {
        2 * TILE + self.vectors * self.lanes
    }

    #[inline(always)]
    pub fn length(self) -> usize {
        self.rows * self.stride()
    }
}

pub struct Block {
    pub column: usize,
    pub row: usize,
    pub samples: Range<usize>,
    pub planes: Range<usize>,
    /// How many sheets the group's earlier blocks have.
    pub first_sheet: usize,
}

pub struct Group {
    pub planes: Range<usize>,
    /// In the order of their samples.
    pub blocks: Vec<Block>,
    pub sheets: usize,
}

/// The groups that have any samples.
pub fn groups<T: Real>(
    samples: usize,
    runs: &[Run],
    scheme: &Scheme,
    sheet: Sheet,
) -> Result<Vec<Group>> {
    let is_same_tile = |a: &Run, b: &Run| (a.column, a.row) == (b.column, b.row);
    let plane_bytes = runs.chunk_by(is_same_tile).count() * sheet.length() * size_of::<T>();
    let size = planes_in_group(samples, plane_bytes.max(1), scheme);
    let mut groups: Vec<_> = (0..scheme.planes)
        .step_by(size)
        .map(|first| Group {
            planes: first..scheme.planes.min(first + size),
            blocks: Vec::new(),
            sheets: 0,
        })
        .collect();
    for tile in runs.chunk_by(is_same_tile) {
        let reached =
            tile[0].plane / size..(tile[tile.len() - 1].plane + scheme.depth).div_ceil(size);
        for group in &mut groups[reached] {
            let first = tile.partition_point(|run| run.plane + scheme.depth <= group.planes.start);
            let end = tile.partition_point(|run| run.plane < group.planes.end);
            if first < end {
                group.add(&tile[first..end], samples, scheme.depth)?;
            }
        }
    }
    groups.retain(|group| group.sheets > 0);
    Ok(groups)
}

/// Balances fresh memory against evaluating a sample's window again in each group that it reaches.
fn planes_in_group(samples: usize, plane_bytes: usize, scheme: &Scheme) -> usize {
    /// Memory that takes as long to get as that evaluation.
    const BYTES_FOR_A_VISIT: f64 = 40.0;
    let ratio = BYTES_FOR_A_VISIT * (samples * (scheme.depth - 1)) as f64 / plane_bytes as f64;
    let balanced = ratio.sqrt().ceil() as usize;
    // Most samples have a small w. Those in the first planes then need just one visit.
    let wanted = if 4 * balanced > 3 * scheme.depth {
        balanced.max(scheme.depth)
    } else {
        balanced
    };
    let allowed = wanted.clamp(LEAST_BYTES / plane_bytes, MOST_BYTES / plane_bytes);
    allowed.clamp(1, MOST_PLANES)
}

impl Group {
    /// Adds the blocks for these runs of one tile.
    fn add(&mut self, runs: &[Run], samples: usize, depth: usize) -> Result<()> {
        let all = runs[0].samples.start..runs[runs.len() - 1].samples.end;
        let wanted = all.len() / LEAST_BLOCK_SAMPLES.max(samples / 2048);
        let length = all.len().div_ceil(wanted.clamp(1, MOST_BLOCKS));
        for Range { start, end } in pieces(all.clone(), length) {
            let plane_of = |index| runs[runs.partition_point(|run| run.samples.end <= index)].plane;
            let planes = plane_of(start).max(self.planes.start)
                ..(plane_of(end - 1) + depth).min(self.planes.end);
            let first_sheet = self.sheets;
            self.sheets += planes.len();
            let block = Block {
                column: runs[0].column,
                row: runs[0].row,
                samples: start..end,
                planes,
                first_sheet,
            };
            memory::push(&mut self.blocks, block)?;
        }
        Ok(())
    }

    /// The blocks of each column that has any.
    pub fn columns(&self) -> Vec<&[Block]> {
        self.blocks.chunk_by(|a, b| a.column == b.column).collect()
    }
}
