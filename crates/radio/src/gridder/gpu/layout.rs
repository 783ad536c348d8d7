//! Tiles, bands, groups and tiers, as `placement.cuh` describes them.

use std::ops::Range;

use lumex_gpu::Ptr;

use crate::gridder::scheme::Scheme;

pub const TILE: usize = 8;
pub const GROUP: usize = 8;
/// A cell's index has 16 bits.
pub const LONGEST_GRID_SIDE: usize = 1 << 16;

/// The kernel of this name that computes in `T`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Layout {
    grid: [i32; 2],
    support: i32,
    depth: i32,
}

impl From<&Scheme> for Layout {
    fn from(scheme: &Scheme) -> Self {
        Self {
            grid: scheme.grid.map(|cells| cells as i32),
            support: scheme.window.support as i32,
            depth: scheme.depth as i32,
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Baselines {
    pub uvw: Ptr<f64>,
    pub scales: Ptr<f64>,
    pub rows: u32,
    pub samples: u32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Sorted<T> {
    pub corners: Ptr<u64>,
    pub offsets: Ptr<T>,
    pub origins: Ptr<u32>,
    pub band_starts: Ptr<u32>,
    pub count: usize,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pass {
    pub slots: Ptr<i32>,
    pub bands: Ptr<i32>,
    pub slot_count: u32,
    pub first_plane: u32,
    pub planes: u32,
}

impl Pass {
    /// The rows of the grid that each plane holds.
    pub fn rows(&self) -> usize {
        self.slot_count as usize * TILE
    }
}

impl Scheme {
    pub(super) fn bands(&self) -> usize {
        self.grid[0] / TILE
    }

    /// How many tiles a sample can reach along an axis.
    pub(super) fn reach(&self) -> usize {
        (self.window.support - 1).div_ceil(TILE) + 1
    }

    /// How many tiers there are.
    pub(super) fn tiers(&self) -> usize {
        self.tiers_reaching(0..self.planes).end
    }

    pub(super) fn tiers_reaching(&self, planes: Range<usize>) -> Range<usize> {
        let tier = |plane| plane / GROUP + (plane + self.depth - 1) / GROUP;
        let first = (planes.start + 1).saturating_sub(self.depth);
        tier(first)..tier((planes.end - 1).min(self.planes - self.depth)) + 1
    }

    /// The bits of a sort key.
    pub(super) fn key_bits(&self) -> u32 {
        bits_to_count(self.tiers() * self.grid[0] * self.grid[1])
    }

    /// A bound on the rows of the grid that any pass holds, from the longest |u|.
    pub(super) fn most_rows(&self, longest_u: f64) -> usize {
        let width = 2.0 * longest_u * self.field.pixel[0] * self.grid[0] as f64;
        let bands = (width / TILE as f64).min(self.bands() as f64) as usize + self.reach() + 2;
        bands.min(self.bands()) * TILE
    }
}

/// The bits that hold every number below `count`.
pub fn bits_to_count(count: usize) -> u32 {
    count.next_power_of_two().ilog2()
}
