//! The CPU back end: across the columns into one, then along it.

use std::ops::AddAssign;

use lumex_base::{Class, Element, ElementsMut, Monitor, Result, for_class, memory};
use rayon::prelude::*;

use super::Window;
use crate::decays::Cube;

pub fn run(window: Window, cube: Cube, binned: &mut ElementsMut, monitor: &Monitor) -> Result<()> {
    for_class!(cube.class(), E => match binned.class() {
        #[allow(clippy::unnecessary_cast)] // For one class of the many.
        Class::Uint32 => sum_planes(window, cube, |count: E| count as u32, binned, monitor),
        Class::Single => sum_planes(window, cube, |count: E| count.to_double() as f32, binned, monitor),
        _ => sum_planes(window, cube, E::to_double, binned, monitor),
    })
}

fn sum_planes<E: Element, A: Element + AddAssign>(
    window: Window,
    cube: Cube,
    widen: impl Fn(E) -> A + Sync,
    binned: &mut ElementsMut,
    monitor: &Monitor,
) -> Result<()> {
    let planes = cube.elements.values::<E>().par_chunks(cube.shape.pixels());
    let sums = binned
        .values::<A>()
        .par_chunks_mut(window.binned(cube.shape).pixels());
    planes.zip(sums).try_for_each(|(plane, sums)| {
        sum_plane(window, plane, cube.shape.rows, &widen, sums, monitor)?;
        monitor.advance(1)
    })
}

/// Bins one image of so many rows.
pub fn sum_plane<E: Copy, A: Element + AddAssign>(
    window: Window,
    plane: &[E],
    rows: usize,
    widen: impl Fn(E) -> A,
    sums: &mut [A],
    monitor: &Monitor,
) -> Result<()> {
    let (columns, binned_rows) = (plane.len() / rows, rows.div_ceil(window.step));
    // Zeros around the column stand for what lies beyond the borders.
    let mut padded = memory::zeroed::<A>(rows + window.width)?;
    for (column, sums) in sums.chunks_mut(binned_rows).enumerate() {
        let across = &mut padded[window.overhang..][..rows];
        across.fill(A::zeroed());
        for input in window.inputs(column, columns) {
            let counts = &plane[input * rows..][..rows];
            across
                .iter_mut()
                .zip(counts)
                .for_each(|(sum, &count)| *sum += widen(count));
        }
        sums.fill(A::zeroed());
        if window.step == 1 {
            for offset in 0..window.width {
                sums.iter_mut()
                    .zip(&padded[offset..])
                    .for_each(|(sum, &part)| *sum += part);
            }
        } else {
            for (sum, parts) in sums.iter_mut().zip(padded.chunks(window.step)) {
                parts.iter().for_each(|&part| *sum += part);
            }
        }
        monitor.check()?;
    }
    Ok(())
}
