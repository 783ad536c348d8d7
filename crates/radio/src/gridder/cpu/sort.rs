//! Sorts the samples by tile, then by their first plane, then by their first cell.

use std::ops::Range;

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch};
use lumex_base::{Monitor, Real, Result, memory, threads};
use rayon::prelude::*;

use super::storage::{map_pages, take};
use crate::baselines::Baselines;
use crate::gridder::scheme::Scheme;

/// The side of a tile, in cells. A column of tiles shares one range of u.
pub const TILE: usize = 32;
/// The samples between two looks at the monitor.
const STEP: usize = 1 << 15;

/// A sample and its place on the grid.
#[derive(Clone, Copy, Zeroable)]
pub struct Sample<T> {
    /// The argument of the window's pieces along each axis.
    pub offset: [T; 3],
    /// The scheme's `turns` of the sample as mirrored, within half a turn of zero.
    pub turns: T,
    /// Where the caller has it.
    pub index: usize,
    /// Its tile, within the column.
    pub row: u16,
    pub plane: u16,
    /// Its first cell within the tile, with u fastest.
    pub cell: u16,
    pub mirrored: bool,
}

/// The samples that have the same tile and first plane.
#[derive(Clone)]
pub struct Run {
    pub column: usize,
    pub row: usize,
    pub plane: usize,
    pub samples: Range<usize>,
}

/// Their order does not depend on the number of threads.
pub fn sort<T: Real>(
    level: Level,
    baselines: &Baselines,
    scheme: &Scheme,
    monitor: &Monitor,
) -> Result<(Vec<Sample<T>>, Vec<Run>)> {
    let mut samples = memory::zeroed(baselines.samples())?;
    map_pages(&mut samples, monitor)?;
    let lengths = fill_columns(level, baselines, scheme, &mut samples, monitor)?;

    let mut runs = vec![Vec::new(); lengths.len()];
    let (mut rest, mut columns) = (&mut samples[..], Vec::new());
    for (column, (&length, runs)) in lengths.iter().zip(&mut runs).enumerate() {
        let start = baselines.samples() - rest.len();
        columns.push((column, start, take(&mut rest, length), runs));
    }
    columns.sort_by_key(|(_, _, samples, _)| std::cmp::Reverse(samples.len()));
    let mut spares = vec![Vec::new(); rayon::current_num_threads()];
    threads::share(
        columns.into_iter(),
        &mut spares,
        |spare, (column, mut start, samples, runs)| {
            sort_column(samples, spare, scheme, monitor)?;
            for run in samples.chunk_by(|a, b| (a.row, a.plane) == (b.row, b.plane)) {
                let found = Run {
                    column,
                    row: run[0].row.into(),
                    plane: run[0].plane.into(),
                    samples: start..start + run.len(),
                };
                memory::push(runs, found)?;
                start += run.len();
            }
            Ok(())
        },
    )?;
    let mut all_runs = Vec::new();
    memory::reserve(&mut all_runs, runs.iter().map(Vec::len).sum())?;
    all_runs.extend(runs.into_iter().flatten());
    Ok((samples, all_runs))
}

/// Writes the samples column after column, and returns how many each has.
fn fill_columns<T: Real>(
    level: Level,
    baselines: &Baselines,
    scheme: &Scheme,
    mut samples: &mut [Sample<T>],
    monitor: &Monitor,
) -> Result<Vec<usize>> {
    let (total, columns) = (samples.len(), scheme.grid[0].div_ceil(TILE));
    let length = total
        .div_ceil(2 * rayon::current_num_threads())
        .max(STEP / 4);
    let part = |number: usize| number * length..total.min((number + 1) * length);

    let mut counts = vec![vec![0; columns]; total.div_ceil(length)];
    (counts.par_iter_mut().enumerate()).try_for_each(|(number, counts)| {
        dispatch!(level, _ => visit(baselines, part(number), monitor, #[inline(always)] |_, uvw| {
            counts[scheme.locate(uvw).first[0] / TILE] += 1;
        }))
    })?;

    let mut places: Vec<Vec<_>> = counts.iter().map(|_| Vec::with_capacity(columns)).collect();
    for column in 0..columns {
        for (places, counts) in places.iter_mut().zip(&counts) {
            places.push(take(&mut samples, counts[column]).iter_mut());
        }
    }
    (places.par_iter_mut().enumerate()).try_for_each(|(number, places)| {
        let indices = part(number);
        dispatch!(level, _ => visit(baselines, indices, monitor, #[inline(always)] |index, uvw| {
            let (spot, turns) = (scheme.locate(uvw), scheme.turns(uvw));
            let [u, v, plane] = spot.first;
            let turns = turns - turns.round_ties_even();
            let place = places[u / TILE].next().expect("it was counted");
            memory::prefetch(std::ptr::from_ref(place).wrapping_add(4).cast());
            *place = Sample {
                offset: spot.offset.map(T::from_double),
                turns: T::from_double(turns * if spot.mirrored { -1.0 } else { 1.0 }),
                index,
                row: (v / TILE) as u16,
                plane: plane as u16,
                cell: (v % TILE * TILE + u % TILE) as u16,
                mirrored: spot.mirrored,
            };
        }))
    })?;
    let length_of = |column| counts.iter().map(|counts| counts[column]).sum();
    Ok((0..columns).map(length_of).collect())
}

/// Calls `action` with the index and the uvw of each of these samples.
#[inline(always)]
fn visit(
    baselines: &Baselines,
    mut indices: Range<usize>,
    monitor: &Monitor,
    mut action: impl FnMut(usize, [f64; 3]),
) -> Result<()> {
    while !indices.is_empty() {
        monitor.check()?;
        let (channel, row) = (
            indices.start / baselines.rows(),
            indices.start % baselines.rows(),
        );
        let length = (baselines.rows() - row).min(indices.len()).min(STEP);
        for step in 0..length {
            action(indices.start + step, baselines.at(row + step, channel));
        }
        indices.start += length;
    }
    Ok(())
}

fn sort_column<T: Real>(
    samples: &mut [Sample<T>],
    spare: &mut Vec<Sample<T>>,
    scheme: &Scheme,
    monitor: &Monitor,
) -> Result<()> {
    let first_planes = scheme.planes - scheme.depth + 1;
    let keys = scheme.grid[1].div_ceil(TILE) * first_planes;
    let key =
        |sample: &Sample<T>| usize::from(sample.row) * first_planes + usize::from(sample.plane);
    if keys + TILE * TILE > 16 * samples.len() {
        samples.sort_unstable_by_key(|sample| (key(sample), sample.cell, sample.index));
        return monitor.check();
    }
    if spare.len() < samples.len() {
        *spare = memory::zeroed(samples.len())?;
    }
    let spare = &mut spare[..samples.len()];
    distribute(
        samples,
        spare,
        TILE * TILE,
        |sample| sample.cell.into(),
        monitor,
    )?;
    distribute(spare, samples, keys, key, monitor)
}

/// A stable counting sort.
fn distribute<T: Copy>(
    from: &[T],
    to: &mut [T],
    keys: usize,
    key: impl Fn(&T) -> usize,
    monitor: &Monitor,
) -> Result<()> {
    let mut next: Vec<usize> = memory::zeroed(keys)?;
    from.iter().for_each(|item| next[key(item)] += 1);
    next.iter_mut()
        .fold(0, |start, next| start + std::mem::replace(next, start));
    for items in from.chunks(STEP) {
        monitor.check()?;
        for item in items {
            let next = &mut next[key(item)];
            memory::prefetch(to.as_ptr().wrapping_add(*next + 2).cast());
            to[*next] = *item;
            *next += 1;
        }
    }
    Ok(())
}
