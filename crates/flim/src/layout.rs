//! From the order in which instruments record (time fastest, then x, then y) to column-major.

use lumex_base::{Element, Monitor, Result};
use ndarray::{ArrayViewMut3, Axis};
use rayon::prelude::*;

use crate::decays::Shape;

/// The rows moved together, so that each write fills whole cache lines.
const TILE_ROWS: usize = 32;

/// Rearranges decays in scan order into `cube`, which is rows x columns x bins.
pub fn from_scan_order<E: Element>(
    decays: &[E],
    shape: Shape,
    cube: &mut [E],
    monitor: &Monitor,
) -> Result<()> {
    let Shape {
        rows,
        columns,
        bins,
    } = shape;
    let mut cube = ArrayViewMut3::from_shape((bins, columns, rows), cube).expect("equal sizes");
    let by_column = cube.axis_iter_mut(Axis(1)).into_par_iter().enumerate();
    by_column.try_for_each(|(column, mut planes)| {
        for first in (0..rows).step_by(TILE_ROWS) {
            let tile = &decays[(first * columns + column) * bins..];
            for (bin, plane) in planes.outer_iter_mut().enumerate() {
                let run = &mut plane.into_slice().expect("rows are adjacent")[first..];
                for (row, count) in run.iter_mut().take(TILE_ROWS).enumerate() {
                    *count = tile[row * columns * bins + bin];
                }
            }
        }
        monitor.check()
    })
}
