//! The CPU back end. In the adjoint each task owns a part of the result and visits, in order, the
//! rows that reach it; so nothing is atomic, and no bit depends on the number of threads.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use lumex_base::{Elements, Monitor, Real, Result, memory};
use rayon::prelude::*;

use super::Warp;
use super::landings::{Landings, OUTSIDE, read_row};

/// Less work than this is not worth a task.
const TASK_VOXELS: usize = 1 << 14;
/// Voxels whose eight neighbours are held at a time.
const BATCH: usize = 64;
const ROWS_AHEAD: usize = 3;
/// More parts balance the threads better, but more rows then reach two of them.
const PARTS_PER_THREAD: usize = 2;

/// From a corner to the first of each pair of neighbours along x.
fn pair_offsets(warp: &Warp) -> [usize; 4] {
    // Along a side of one voxel, the neighbour has no weight, so any voxel can stand for it.
    let stride = |axis: usize, length| if warp.grid.size[axis] > 1 { length } else { 0 };
    let (row, slice) = (
        stride(1, warp.grid.size[0]),
        stride(2, warp.grid.slice_count()),
    );
    [0, row, slice, row + slice]
}

/// Hints that later rows will land beside this batch, in a volume that begins at `start`. The
/// processor does not foresee a path that wanders between rows and slices.
#[inline(always)]
fn prefetch<T>(start: *const T, offsets: [usize; 4], corners: &[usize]) {
    for corner in corners.iter().step_by(8) {
        let ahead = start.wrapping_add(corner + ROWS_AHEAD * offsets[1]);
        memory::prefetch(ahead.cast());
        memory::prefetch(ahead.wrapping_add(offsets[2]).cast());
    }
}

/// Ignores an upper value without weight, which may be NaN or no neighbour at all.
#[inline(always)]
fn blend<T: Real>([lower, upper]: [T; 2], fraction: T) -> T {
    let upper = if fraction == T::zero() {
        fraction
    } else {
        upper
    };
    (T::one() - fraction) * lower + fraction * upper
}

/// The transpose of [`blend`].
#[inline(always)]
fn share<T: Real>(value: T, fraction: T) -> [T; 2] {
    let upper = if fraction == T::zero() {
        fraction
    } else {
        value
    };
    [(T::one() - fraction) * value, fraction * upper]
}

pub fn forward<T: Real>(
    warp: &Warp,
    input: Elements,
    output: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    monitor.begin(output.len());
    let volume = &*input.converted::<T>()?;
    let width = warp.grid.size[0];
    let (offsets, level, rows) = (
        pair_offsets(warp),
        Level::new(),
        TASK_VOXELS.div_ceil(width),
    );
    (output.par_chunks_mut(rows * width).enumerate()).try_for_each_init(
        || Landings::new(warp),
        |landings, (task, part)| {
            for (row, values) in (task * rows..).zip(part.chunks_mut(width)) {
                landings.find(row);
                dispatch!(level, _ => gather(volume, offsets, landings, values));
            }
            monitor.advance(part.len())
        },
    )
}

#[inline(always)]
fn gather<T: Real>(volume: &[T], offsets: [usize; 4], landings: &Landings<T>, row: &mut [T]) {
    // Of one length, so that one comparison stands for all their bounds checks.
    let span = volume.len() - offsets[3];
    let shift = |n: usize| &volume[offsets[n]..][..span];
    let shifted = [shift(0), shift(1), shift(2), shift(3)];
    let mut pairs = [[[T::zero(); 2]; BATCH]; 4];
    for (start, values) in (0..).step_by(BATCH).zip(row.chunks_mut(BATCH)) {
        let batch = start..start + values.len();
        let corners = &landings.corners[batch.clone()];
        prefetch(volume.as_ptr(), offsets, corners);
        for (i, &corner) in (0..BATCH).zip(corners) {
            if corner < span - 1 {
                for n in 0..4 {
                    pairs[n][i] = [shifted[n][corner], shifted[n][corner + 1]];
                }
            } else {
                let voxel = |offset| volume.get(corner + offset).copied().unwrap_or(T::zero());
                for n in 0..4 {
                    pairs[n][i] = [voxel(offsets[n]), voxel(offsets[n] + 1)];
                }
            }
        }
        let [x, y, z] = landings.fractions.each_ref().map(|all| &all[batch.clone()]);
        for i in 0..values.len().min(BATCH) {
            let near = blend([blend(pairs[0][i], x[i]), blend(pairs[1][i], x[i])], y[i]);
            let far = blend([blend(pairs[2][i], x[i]), blend(pairs[3][i], x[i])], y[i]);
            values[i] = blend([near, far], z[i]);
        }
    }
}

pub fn adjoint<T: Real>(
    warp: &Warp,
    input: Elements,
    output: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    let (offsets, level, width) = (pair_offsets(warp), Level::new(), warp.grid.size[0]);
    let parts = PARTS_PER_THREAD * rayon::current_num_threads();
    let length = output.len().div_ceil(parts).max(TASK_VOXELS);
    monitor.begin(0);
    let reaches = reaches::<T>(warp, monitor)?;
    let parts_in = |reach: &Range<usize>| reach.start / length..reach.end.div_ceil(length);
    monitor.begin(reaches.iter().map(|reach| parts_in(reach).len()).sum());
    (output.par_chunks_mut(length).enumerate().with_max_len(1)).try_for_each(|(index, part)| {
        let (mut landings, mut values) = (Landings::new(warp), vec![T::zero(); width]);
        part.fill(T::zero());
        let rows = reaches.iter().enumerate();
        for (row, _) in rows.filter(|(_, reach)| parts_in(reach).contains(&index)) {
            landings.find(row);
            read_row(input, row, &mut values);
            dispatch!(level, _ => scatter(&values, offsets, &landings, index * length, part));
            monitor.advance(1)?;
        }
        Ok(())
    })
}

/// For each row, a range of voxels that holds all those it adds to.
fn reaches<T: Real>(warp: &Warp, monitor: &Monitor) -> Result<Vec<Range<usize>>> {
    let (count, width) = (warp.grid.count(), warp.grid.size[0]);
    let (extent, level) = (pair_offsets(warp)[3] + 2, Level::new());
    let mut bounds = memory::zeroed::<[usize; 2]>(count / width)?;
    (bounds
        .par_iter_mut()
        .enumerate()
        .with_min_len(TASK_VOXELS.div_ceil(width)))
    .try_for_each_init(
        || Landings::<T>::new(warp),
        |landings, (row, bounds)| {
            landings.find(row);
            let widen = |[first, end]: [usize; 2], &corner: &usize| {
                [
                    first.min(corner),
                    end.max(if corner == OUTSIDE {
                        0
                    } else {
                        corner + extent
                    }),
                ]
            };
            *bounds = dispatch!(level, _ => landings.corners.iter().fold([OUTSIDE, 0], widen));
            monitor.check()
        },
    )?;
    Ok(bounds
        .into_iter()
        .map(|[first, end]| first..end.min(count))
        .collect())
}

/// Adds a row's values to the `part` of the result that begins at voxel `first`.
#[inline(always)]
fn scatter<T: Real>(
    row: &[T],
    offsets: [usize; 4],
    landings: &Landings<T>,
    first: usize,
    part: &mut [T],
) {
    let whole = part.as_ptr().wrapping_sub(first);
    let mut add = |voxel: usize, term: T| {
        if let Some(sum) = part.get_mut(voxel) {
            *sum += term;
        }
    };
    let mut pairs = [[[T::zero(); 2]; BATCH]; 4];
    for (start, values) in (0..).step_by(BATCH).zip(row.chunks(BATCH)) {
        let batch = start..start + values.len();
        let [x, y, z] = landings.fractions.each_ref().map(|all| &all[batch.clone()]);
        for i in 0..values.len().min(BATCH) {
            let [near, far] = share(values[i], z[i]);
            let (near, far) = (share(near, y[i]), share(far, y[i]));
            (pairs[0][i], pairs[1][i]) = (share(near[0], x[i]), share(near[1], x[i]));
            (pairs[2][i], pairs[3][i]) = (share(far[0], x[i]), share(far[1], x[i]));
        }
        let corners = &landings.corners[batch];
        prefetch(whole, offsets, corners);
        for (i, &corner) in (0..BATCH).zip(corners) {
            let corner = corner.wrapping_sub(first);
            for n in 0..4 {
                add(corner.wrapping_add(offsets[n]), pairs[n][i][0]);
                add(corner.wrapping_add(offsets[n] + 1), pairs[n][i][1]);
            }
        }
    }
}
