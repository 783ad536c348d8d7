//! The CPU back end.

use lumex_base::{Element, ElementsMut, Monitor, Result, for_class};
use ndarray::{ArrayViewMut3, Axis};
use rayon::prelude::*;

use crate::decays::{Cube, Shape, finite_or_zero};

/// Adds each line's finite counts to `sums`, which is rows x bins.
pub fn sum_lines(cube: Cube, sums: &mut [f64], monitor: &Monitor) -> Result<()> {
    let planes = sums.par_chunks_mut(cube.shape.rows).enumerate();
    planes.try_for_each(|(bin, sums)| {
        let plane = cube.run(bin, 0..cube.shape.pixels());
        for_class!(cube.class(), E => for column in plane.values::<E>().chunks(sums.len()) {
            sums.iter_mut().zip(column).for_each(|(sum, &count)| *sum += finite_or_zero(count));
        });
        monitor.check()
    })
}

/// Moves each row's bins to the left by its turn, round the window.
pub fn turn(cube: Cube, turns: &[u32], aligned: &mut ElementsMut, monitor: &Monitor) -> Result<()> {
    for_class!(cube.class(), E => {
        turn_values::<E>(cube.elements.values(), cube.shape, turns, aligned.values(), monitor)
    })
}

fn turn_values<E: Element>(
    counts: &[E],
    shape: Shape,
    turns: &[u32],
    aligned: &mut [E],
    monitor: &Monitor,
) -> Result<()> {
    let (pixels, bins) = (shape.pixels(), shape.bins);
    let mut aligned =
        ArrayViewMut3::from_shape((bins, shape.columns, shape.rows), aligned).expect("equal sizes");
    let columns = aligned.axis_iter_mut(Axis(1)).into_par_iter().enumerate();
    columns.try_for_each(|(column, mut planes)| {
        let counts = &counts[column * shape.rows..];
        for (bin, run) in planes.outer_iter_mut().enumerate() {
            let run = run.into_slice().expect("rows are adjacent");
            for (row, (count, &turn)) in run.iter_mut().zip(turns).enumerate() {
                let from = bin + turn as usize;
                *count = counts[from.min(from.wrapping_sub(bins)) * pixels + row];
            }
        }
        monitor.advance(shape.rows)
    })
}
