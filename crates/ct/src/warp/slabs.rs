//! Cutting a warp to fit the GPU. A window of the slices where voxels land stays on the device,
//! while the slabs of voxels that can reach it pass through, each with its part of the field.

use std::ops::Range;

use lumex_base::{Error, Result};

use super::Warp;
use crate::batches::pieces;

/// Keeps a launch short even if every voxel lands on the same one.
const MOST_SLAB_VOXELS: usize = 1 << 25;

/// The device bytes of one voxel of a window, one of a slab, and one node of the field.
#[derive(Clone, Copy)]
pub struct Bytes {
    pub window: usize,
    pub slab: usize,
    pub node: usize,
}

pub struct Slab {
    pub slices: Range<usize>,
    pub field_slices: Range<usize>,
    /// Holds every slice that its voxels read or add to.
    reach: Range<usize>,
}

impl Slab {
    pub fn reaches(&self, window: &Range<usize>) -> bool {
        self.reach.start < window.end && window.start < self.reach.end
    }
}

pub struct Split {
    pub windows: Vec<Range<usize>>,
    pub slabs: Vec<Slab>,
}

impl Split {
    /// Leaves room for `overlap` more slices after each window.
    pub fn new(warp: &Warp, bytes: Bytes, overlap: usize, available: usize) -> Result<Self> {
        let (depth, slice) = (warp.grid.size[2], warp.grid.slice_count());
        let slab_bytes = |thickness| {
            let nodes = pieces(0..depth, thickness).map(|slab| field_slices(warp, &slab).len());
            thickness * slice * bytes.slab
                + nodes.max().unwrap_or(0) * warp.field_grid.slice_count() * bytes.node
        };
        let window_bytes = |slices: usize| slices.min(depth) * slice * bytes.window;
        let needed = slab_bytes(1) + window_bytes(1 + overlap);
        if needed > available {
            return Err(Error::GpuMemory { needed, available });
        }
        // Thin slabs and deep windows, so that few slabs reach two windows.
        let for_slabs = ((available - needed) / 4 + slab_bytes(1))
            .max(available.saturating_sub(window_bytes(depth)));
        let mut thickness = (MOST_SLAB_VOXELS / slice).clamp(1, depth);
        while slab_bytes(thickness) > for_slabs {
            thickness /= 2;
        }
        let affordable = (available - slab_bytes(thickness)) / window_bytes(1);
        let is_whole = affordable >= depth;
        let slab = |slices| Slab {
            field_slices: field_slices(warp, &slices),
            reach: if is_whole {
                0..depth
            } else {
                reach(warp, &slices)
            },
            slices,
        };
        Ok(Self {
            windows: pieces(
                0..depth,
                if is_whole {
                    depth
                } else {
                    affordable - overlap
                },
            )
            .collect(),
            slabs: pieces(0..depth, thickness).map(slab).collect(),
        })
    }

    /// How often a slab passes through.
    pub fn visits(&self) -> usize {
        let visits = |slab: &Slab| {
            self.windows
                .iter()
                .filter(|window| slab.reaches(window))
                .count()
        };
        self.slabs.iter().map(visits).sum()
    }
}

fn field_slices(warp: &Warp, slab: &Range<usize>) -> Range<usize> {
    let brackets = &warp.axes[2].brackets;
    brackets[slab.start].lower as usize..brackets[slab.end - 1].upper as usize + 1
}

fn reach(warp: &Warp, slab: &Range<usize>) -> Range<usize> {
    let [least, most] = warp.field_slices(2, field_slices(warp, slab)).extent();
    // A voxel beyond the field stays where it is.
    let [down, up] = [-least, most].map(|shift| shift.max(0.0) / warp.grid.spacing[2]);
    // For the upper neighbour, and for rounding in single.
    let margin = 2.0 + 1e-5 * (down + up);
    let end = slab.end.saturating_add((up + margin) as usize);
    slab.start.saturating_sub((down + margin) as usize)..end
}

#[cfg(test)]
mod tests {
    use lumex_base::Elements;
    use proptest::prelude::*;

    use super::super::landings::{Landings, OUTSIDE};
    use super::*;
    use crate::grid::Grid;

    const BYTES: Bytes = Bytes {
        window: 12,
        slab: 5,
        node: 20,
    };

    proptest! {
        #[test]
        fn a_split_fits_and_misses_no_landing(
            depth in 1..60_usize,
            field in (1..90_usize).prop_flat_map(|nodes| vec![-9.0..9.0_f32; nodes]),
            overlap in 0..2_usize,
            available in 0..5000_usize,
        ) {
            let (grid, nodes) = (Grid::centred([3, 2, depth], [1.0, 1.0, 0.7]), field.len());
            let field = [vec![0.0; 2 * nodes], field].concat();
            let field_grid = Grid::centred([1, 1, nodes], [9.0, 9.0, 0.5]);
            let warp = Warp::new(grid, field_grid, Elements::new(&field));
            let Ok(split) = Split::new(&warp, BYTES, overlap, available) else {
                prop_assert!(available < 6 * (2 * BYTES.window + BYTES.slab) + 2 * BYTES.node);
                return Ok(());
            };
            let held = depth.min(split.windows[0].len() + overlap);
            let fixed = 6 * (held * BYTES.window + split.slabs[0].slices.len() * BYTES.slab);
            prop_assert!(split.windows.iter().cloned().flatten().eq(0..depth));
            prop_assert!(split.slabs.iter().flat_map(|slab| slab.slices.clone()).eq(0..depth));
            let mut landings = Landings::<f32>::new(&warp);
            for slab in &split.slabs {
                prop_assert!(fixed + slab.field_slices.len() * BYTES.node <= available);
                for k in slab.slices.clone() {
                    landings.find(2 * k);
                    if landings.corners[0] != OUTSIDE {
                        let lower = landings.corners[0] / 6;
                        let upper = lower + usize::from(landings.fractions[2][0] > 0.0);
                        prop_assert!(slab.reach.contains(&lower) && slab.reach.contains(&upper));
                    }
                }
            }
        }
    }
}
