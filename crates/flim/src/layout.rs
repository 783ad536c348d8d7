//! From the order in which instruments record (time fastest, then x, then y) to column-major.

use bytemuck::Zeroable;
use fearless_simd::{Level, Simd, SimdBase, dispatch, u8x16, u16x8, u32x4, u64x2};
use lumex_base::{Element, Monitor, Result, memory, threads};
use ndarray::{ArrayView3, ArrayViewMut3, Axis};

use crate::decays::Shape;

/// The rows moved together, so that each write fills whole cache lines.
pub const TILE_ROWS: usize = 32;
/// The bins and columns moved together, which stay in a core's own cache.
const TILE_BINS: usize = 256;
const TILE_COLUMNS: usize = 16;
const CACHE_LINE: usize = 64;
const MOST_LANES: usize = 16;

/// One column's rows, for each bin. The spare bin keeps columns out of each other's cache sets.
type Sheet<E> = [[E; TILE_ROWS]; TILE_BINS + 1];

/// A column-major cube, indexed by bin, column and row.
pub fn planes<E>(cube: &mut [E], shape: Shape) -> ArrayViewMut3<'_, E> {
    ArrayViewMut3::from_shape((shape.bins, shape.columns, shape.rows), cube).expect("equal sizes")
}

/// The rows above the first that starts a cache line.
pub fn rows_before_line<E>(planes: &ArrayViewMut3<E>) -> usize {
    planes.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<E>()
}

/// Rearranges decays in scan order into `cube`, which is rows x columns x bins.
pub fn from_scan_order<E: Element>(
    decays: &[E],
    shape: Shape,
    cube: &mut [E],
    monitor: &Monitor,
) -> Result<()> {
    let decays = ArrayView3::from_shape(shape.dimensions(), decays).expect("equal sizes");
    let planes = planes(cube, shape);
    Tiles::new(shape.columns)?.merge(decays, planes, <[E]>::copy_from_slice, true, monitor)
}

/// Each thread's scratch space, worth keeping from one band of rows to the next.
pub struct Tiles<S>(Vec<Vec<Sheet<S>>>);

impl<S: Element> Tiles<S> {
    pub fn new(columns: usize) -> Result<Self> {
        let threads = rayon::current_num_threads().min(columns.div_ceil(TILE_COLUMNS));
        let tiles = (0..threads).map(|_| memory::zeroed(TILE_COLUMNS.min(columns)));
        memory::collected(tiles).map(Self)
    }

    /// Hands `combine` each run of rows in `planes` (bin, column, row) with the same run of
    /// `decays` (row, column, bin). In both, the last index must have a stride of 1.
    /// `is_copy` says that `combine` would come to a copy, so that `planes` need not be read.
    pub fn merge<E: Element + From<S>>(
        &mut self,
        decays: ArrayView3<S>,
        mut planes: ArrayViewMut3<E>,
        combine: impl Fn(&mut [E], &[S]) + Sync,
        is_copy: bool,
        monitor: &Monitor,
    ) -> Result<()> {
        let level = Level::new();
        let targets = planes.axis_chunks_iter_mut(Axis(1), TILE_COLUMNS);
        let strips = decays.axis_chunks_iter(Axis(1), TILE_COLUMNS).zip(targets);
        threads::share(strips, &mut self.0, |tile, (strip, mut target)| {
            let targets = target.axis_chunks_iter_mut(Axis(2), TILE_ROWS);
            for (band, mut target) in strip.axis_chunks_iter(Axis(0), TILE_ROWS).zip(targets) {
                let targets = target.axis_chunks_iter_mut(Axis(0), TILE_BINS);
                for (part, mut target) in band.axis_chunks_iter(Axis(2), TILE_BINS).zip(targets) {
                    dispatch!(level, simd => {
                        match size_of::<S>() {
                            1 => load::<_, u8x16<_>, S>(simd, part, tile),
                            2 => load::<_, u16x8<_>, S>(simd, part, tile),
                            4 => load::<_, u32x4<_>, S>(simd, part, tile),
                            _ => load::<_, u64x2<_>, S>(simd, part, tile),
                        }
                        if !(is_copy && stream(tile, &mut target)) { store(tile, target, &combine); }
                    });
                    monitor.check()?;
                }
            }
            Ok(())
        })
    }
}

/// Fills the tile, in squares of one vector `V` a side.
#[inline(always)]
fn load<I: Simd, V: SimdBase<I, Element: Element>, S: Element>(
    simd: I,
    decays: ArrayView3<S>,
    tile: &mut [Sheet<S>],
) {
    let (side, bins) = (V::LEN, decays.len_of(Axis(2)));
    for (top, group) in (0..)
        .step_by(side)
        .zip(decays.axis_chunks_iter(Axis(0), side))
    {
        for (column, sheet) in group.axis_iter(Axis(1)).zip(&mut *tile) {
            let mut curves: [&[S]; MOST_LANES] = Default::default();
            for (curve, source) in curves.iter_mut().zip(column.into_outer_iter()) {
                *curve = source.to_slice().expect("bins are adjacent");
            }
            let squares = if column.nrows() == side {
                bins / side
            } else {
                0
            };
            for (index, runs) in sheet.chunks_exact_mut(side).take(squares).enumerate() {
                let mut square = [V::splat(simd, Zeroable::zeroed()); MOST_LANES];
                for k in 0..side {
                    let counts = &curves[k][index * side..][..side];
                    square[k] = V::from_slice(simd, bytemuck::cast_slice(counts));
                }
                transpose(&mut square);
                for k in 0..side {
                    square[k].store_slice(bytemuck::cast_slice_mut(&mut runs[k][top..top + side]));
                }
            }
            for (row, curve) in (top..).zip(&curves[..column.nrows()]) {
                for bin in squares * side..bins {
                    sheet[bin][row] = curve[bin];
                }
            }
        }
    }
}

/// Transposes the first vectors, as many as each has lanes.
#[inline(always)]
fn transpose<I: Simd, V: SimdBase<I>>(square: &mut [V; MOST_LANES]) {
    let half = V::LEN / 2;
    for _ in 0..V::LEN.ilog2() {
        let old = *square;
        for k in 0..half {
            (square[2 * k], square[2 * k + 1]) = old[k].interleave(old[k + half]);
        }
    }
}

/// Empties the tile a plane at a time. Planes are often a power of two apart, so that the same
/// pixel of many of them does not fit in the cache.
#[inline(always)]
fn store<S, E>(tile: &[Sheet<S>], mut planes: ArrayViewMut3<E>, combine: impl Fn(&mut [E], &[S])) {
    let ahead = 2 * planes.strides()[0];
    for (bin, mut plane) in planes.outer_iter_mut().enumerate() {
        for (run, sheet) in plane.outer_iter_mut().zip(tile) {
            let run = run.into_slice().expect("rows are adjacent");
            let later = run.as_ptr().wrapping_offset(ahead).cast::<u8>();
            for line in 0..=size_of::<[E; TILE_ROWS]>() / CACHE_LINE {
                memory::prefetch(later.wrapping_add(line * CACHE_LINE));
            }
            // A length that is known here lets `combine` be unrolled.
            match run.first_chunk_mut::<TILE_ROWS>() {
                Some(whole) => combine(whole, &sheet[bin]),
                None => combine(run, &sheet[bin][..run.len()]),
            }
        }
    }
}

/// Writes the tile past the cache, which is several times faster than [`store`]. False, and nothing
/// written, unless every run is whole cache lines.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn stream<S: Element, E: Element + From<S>>(
    tile: &[Sheet<S>],
    planes: &mut ArrayViewMut3<E>,
) -> bool {
    use std::arch::x86_64::{__m128i, _mm_sfence, _mm_stream_si128};

    let steps = [planes.strides()[0], planes.strides()[1], TILE_ROWS as isize];
    let is_lines = |step: &isize| (step.unsigned_abs() * size_of::<E>()).is_multiple_of(CACHE_LINE);
    if planes.len_of(Axis(2)) != TILE_ROWS
        || rows_before_line(planes) != 0
        || !steps.iter().all(is_lines)
    {
        return false;
    }
    for (bin, mut plane) in planes.outer_iter_mut().enumerate() {
        for (run, sheet) in plane.outer_iter_mut().zip(tile) {
            let run: &mut [__m128i] =
                bytemuck::cast_slice_mut(run.into_slice().expect("rows are adjacent"));
            let mut values = [E::zeroed(); TILE_ROWS];
            for (value, &count) in values.iter_mut().zip(&sheet[bin]) {
                *value = count.into();
            }
            for (target, bytes) in run
                .iter_mut()
                .zip(bytemuck::bytes_of(&values).chunks_exact(16))
            {
                // SAFETY: a reference is aligned and ours alone, and the fence precedes its next use.
                unsafe { _mm_stream_si128(target, bytemuck::pod_read_unaligned(bytes)) };
            }
        }
    }
    // SAFETY: every x86-64 processor has it.
    unsafe { _mm_sfence() };
    true
}

#[cfg(not(target_arch = "x86_64"))]
fn stream<S, E>(_: &[Sheet<S>], _: &mut ArrayViewMut3<E>) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The cube starts `offset` values after the start of a cache line.
    fn moves_every_count<E: Element>(shape: Shape, offset: usize) -> bool {
        let count = |row, column, bin| ((row * 7 + column * 31 + bin * 3) % 251) as f64;
        let in_scan_order = ndarray::indices(shape.dimensions()).into_iter();
        let decays: Vec<_> = in_scan_order
            .map(|(row, column, bin)| E::from_double(count(row, column, bin)))
            .collect();
        let mut room = vec![E::zeroed(); CACHE_LINE + offset + shape.elements()];
        let start = room.as_ptr().align_offset(CACHE_LINE) + offset;
        let cube = &mut room[start..][..shape.elements()];
        from_scan_order(&decays, shape, cube, &Monitor::default()).unwrap();
        (planes(cube, shape).indexed_iter())
            .all(|((bin, column, row), value)| value.to_double() == count(row, column, bin))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_shape_place_and_class(
            rows in prop_oneof![0..150_usize, Just(64), Just(80)],
            columns in 0..19_usize,
            bins in 1..300_usize,
            offset in prop_oneof![Just(0), 0..9_usize],
        ) {
            let shape = Shape { rows, columns, bins };
            prop_assert!(moves_every_count::<u8>(shape, offset));
            prop_assert!(moves_every_count::<u16>(shape, offset));
            prop_assert!(moves_every_count::<u32>(shape, offset));
            prop_assert!(moves_every_count::<f64>(shape, offset));
        }
    }
}
