//! Grids of orientations, and the distances between orientations of a symmetric map.

mod grid;
mod symmetry;

use lumex_base::{Monitor, Result};
use rayon::prelude::*;

pub use grid::{Grid, in_plane_count};
pub use symmetry::Symmetry;

use crate::rotation::matrix;

/// The distance for each row of two lists. A list of one row stands for as many as are needed.
pub fn distances(
    lists: [&[[f64; 3]]; 2],
    symmetry: &Symmetry,
    distances: &mut [f64],
    monitor: &Monitor,
) -> Result<()> {
    (distances.par_iter_mut().enumerate()).try_for_each(|(row, distance)| {
        let [a, b] = lists.map(|list| matrix(list[row % list.len()]));
        *distance = symmetry.distance(&a, &b);
        monitor.check()
    })
}
