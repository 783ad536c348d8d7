//! From the order in which instruments record (time fastest, then x, then y) to column-major.

use fearless_simd::{Level, Simd, SimdBase, dispatch, u8x16, u16x8, u32x4, u64x2};
use lumex_base::{Element, Monitor, Result, memory};
use ndarray::{ArrayView3, ArrayViewMut2, ArrayViewMut3, Axis, s};
use rayon::prelude::*;

use crate::decays::Shape;

/// The rows moved together, so that each write fills whole cache lines.
pub const TILE_ROWS: usize = 64;
/// The bins moved together, so that each read uses whole cache lines.
const TILE_BINS: usize = 32;
const CACHE_LINE: usize = 64;
const MOST_LANES: usize = 16;

/// The rows of one column, for each bin.
type Tile<E> = [[E; TILE_ROWS]; TILE_BINS];

/// A column-major cube, indexed by bin, column and row.
pub fn planes<E>(cube: &mut [E], shape: Shape) -> ArrayViewMut3<'_, E> {
    ArrayViewMut3::from_shape((shape.bins, shape.columns, shape.rows), cube).expect("equal sizes")
}

/// Rearranges decays in scan order into `cube`, which is rows x columns x bins.
pub fn from_scan_order<E: Element>(
    decays: &[E],
    shape: Shape,
    cube: &mut [E],
    monitor: &Monitor,
) -> Result<()> {
    let decays = ArrayView3::from_shape(shape.dimensions(), decays).expect("equal sizes");
    merge(decays, planes(cube, shape), <[E]>::copy_from_slice, monitor)
}

/// Hands `combine` each run of rows in `planes` (bin, column, row) with the same run of `decays`
/// (row, column, bin). In both, the last index must have a stride of 1.
pub fn merge<S: Element, E: Element>(
    decays: ArrayView3<S>,
    mut planes: ArrayViewMut3<E>,
    combine: impl Fn(&mut [E], &[S]) + Sync,
    monitor: &Monitor,
) -> Result<()> {
    let level = Level::new();
    let (rows, _, bins) = decays.dim();
    let by_column = planes.axis_iter_mut(Axis(1)).into_par_iter().enumerate();
    let new_tile = || [[S::zeroed(); TILE_ROWS]; TILE_BINS];
    by_column.try_for_each_init(new_tile, |tile, (column, mut planes)| {
        for first in (0..rows).step_by(TILE_ROWS) {
            let band = first..rows.min(first + TILE_ROWS);
            let mut curves: [&[S]; TILE_ROWS] = [&[]; TILE_ROWS];
            let sources = decays.slice(s![band.clone(), column, ..]);
            for (curve, source) in curves.iter_mut().zip(sources.into_outer_iter()) {
                *curve = source.to_slice().expect("bins are adjacent");
            }
            let (curves, target) = (&curves[..band.len()], planes.slice_mut(s![.., band]));
            dispatch!(level, simd => move_band(simd, curves, bins, tile, target, &combine));
            monitor.check()?;
        }
        Ok(())
    })
}

#[inline(always)]
fn move_band<I: Simd, S: Element, E: Element>(
    simd: I,
    curves: &[&[S]],
    bins: usize,
    tile: &mut Tile<S>,
    mut target: ArrayViewMut2<E>,
    combine: &impl Fn(&mut [E], &[S]),
) {
    let parts = target.axis_chunks_iter_mut(Axis(0), TILE_BINS);
    for (first, mut part) in (0..bins).step_by(TILE_BINS).zip(parts) {
        // The runs lie a plane apart, where no hardware prefetcher looks.
        for run in part.outer_iter() {
            let (start, bytes) = (run.as_ptr().cast::<u8>(), run.len() * size_of::<E>());
            for offset in (0..bytes).step_by(CACHE_LINE).chain([bytes - 1]) {
                memory::prefetch(start.wrapping_add(offset));
            }
        }
        let count = part.nrows();
        match size_of::<S>() {
            1 => transpose::<I, u8x16<I>, S>(simd, curves, first, count, tile),
            2 => transpose::<I, u16x8<I>, S>(simd, curves, first, count, tile),
            4 => transpose::<I, u32x4<I>, S>(simd, curves, first, count, tile),
            _ => transpose::<I, u64x2<I>, S>(simd, curves, first, count, tile),
        }
        for (run, values) in part.outer_iter_mut().zip(&*tile) {
            let run = run.into_slice().expect("rows are adjacent");
            combine(run, &values[..curves.len()]);
        }
    }
}

/// Fills `tile` with `count` bins of every curve, in squares of one vector `V` a side.
#[inline(always)]
fn transpose<I: Simd, V: SimdBase<I, Element: Element>, S: Element>(
    simd: I,
    curves: &[&[S]],
    first: usize,
    count: usize,
    tile: &mut Tile<S>,
) {
    let side = V::LEN;
    let (whole_rows, whole_bins) = (curves.len() / side * side, count / side * side);
    for (row, group) in (0..).step_by(side).zip(curves.chunks_exact(side)) {
        for bin in (0..whole_bins).step_by(side) {
            let load = |curve: &[S]| {
                V::from_slice(simd, bytemuck::cast_slice(&curve[first + bin..][..side]))
            };
            let mut square = [load(group[0]); MOST_LANES];
            for k in 1..side {
                square[k] = load(group[k]);
            }
            for _ in 0..side.ilog2() {
                let old = square;
                for k in 0..side / 2 {
                    (square[2 * k], square[2 * k + 1]) = old[k].interleave(old[k + side / 2]);
                }
            }
            for (vector, run) in square.iter().zip(&mut tile[bin..bin + side]) {
                vector.store_slice(bytemuck::cast_slice_mut(&mut run[row..row + side]));
            }
        }
    }
    if whole_rows == curves.len() && whole_bins == count {
        return;
    }
    for (row, curve) in curves.iter().enumerate() {
        let done = if row < whole_rows { whole_bins } else { 0 };
        for bin in done..count {
            tile[bin][row] = curve[first + bin];
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn moves_every_count<E: Element>(shape: Shape) -> bool {
        let count = |row, column, bin| ((row * 7 + column * 31 + bin * 3) % 251) as f64;
        let in_scan_order = ndarray::indices(shape.dimensions()).into_iter();
        let decays: Vec<_> = in_scan_order
            .map(|(row, column, bin)| E::from_double(count(row, column, bin)))
            .collect();
        let mut cube = vec![E::zeroed(); shape.elements()];
        from_scan_order(&decays, shape, &mut cube, &Monitor::default()).unwrap();
        (planes(&mut cube, shape).indexed_iter())
            .all(|((bin, column, row), value)| value.to_double() == count(row, column, bin))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_shape_and_class(rows in 0..150_usize, columns in 0..4_usize, bins in 1..80_usize) {
            let shape = Shape { rows, columns, bins };
            prop_assert!(moves_every_count::<u8>(shape));
            prop_assert!(moves_every_count::<u16>(shape));
            prop_assert!(moves_every_count::<u32>(shape));
            prop_assert!(moves_every_count::<f64>(shape));
        }
    }
}
