//! Upright views, in which all rays of a panel column cross a slice on one line along y.
//!
//! The voxels on either side of that line are blended once for the whole column. Those lines of a
//! piece, transposed so that each has a lane, are a sheet. Neighbouring columns meet a slice at
//! nearly one depth, so a row of rays falls within three or four rows of the sheet, and is sampled
//! with plain vector arithmetic: nothing is gathered or scattered.

use fearless_simd::prelude::*;
use lumex_base::{Real, memory};

use super::WIDTH;
use super::crossing::{Crossing, Heights};
use super::layout::Layout;
use super::paths::Traced;
use super::row::{Row, transpose_squares, vectors};
use super::stack::Slab;

/// A thread's scratch space.
pub struct Sheet<T> {
    rows: Vec<Row<T>>,
    heights: Box<Heights<T>>,
}

/// The weight of one of `reach` cells, at heights from 0 to `reach - 1`.
#[inline(always)]
fn tent<T: Real, S: Simd>(height: T::Vector<S>, cell: usize, reach: usize) -> T::Vector<S> {
    let centre = T::from_double(cell as f64);
    let one = <T::Vector<S>>::splat(height.token(), T::one());
    match (cell, reach - cell) {
        (0, _) => (one - height).max(T::zero()),
        (_, 1) => (height - (centre - T::one())).max(T::zero()),
        (1, 2) => one - (height - centre).abs(),
        _ => (one - (height - centre).abs()).max(T::zero()),
    }
}

impl<T: Real> Sheet<T> {
    pub fn new() -> Self {
        Self {
            rows: Vec::new(),
            heights: Box::new(Heights::new()),
        }
    }

    /// Room for the highest first cell and the longest reach.
    fn make_room(&mut self, layout: &Layout) {
        self.rows
            .resize(2 * layout.line_length + WIDTH, Row::zero());
    }

    #[inline(always)]
    pub fn project<S: Simd>(&mut self, simd: S, slab: Slab<&[T]>, traced: &mut Traced<T>) {
        self.make_room(slab.layout);
        let Some(columns) = &traced.columns else {
            return;
        };
        let (layout, count) = (slab.layout, traced.ends.len());
        for slice in slab.among(&traced.slices) {
            for lane in vectors::<T, S>() {
                let crossing = Crossing::new(
                    simd,
                    layout,
                    columns,
                    [slice, lane],
                    count,
                    &mut self.heights,
                );
                let Some(crossing) = crossing else { continue };
                self.read(simd, &crossing, layout, &slab.values[slab.place(slice)]);
                let (sheet, sums) = (&self.rows[..], &mut traced.values[..]);
                crossing.for_each_row(
                    simd,
                    &self.heights,
                    &traced.ends,
                    #[inline(always)]
                    |row, first, height, shares, reach| {
                        let cells = &sheet[first..first + reach];
                        let mut sample = cells[0].get(simd, 0) * tent::<T, S>(height, 0, reach);
                        for (number, cell) in cells.iter().enumerate().skip(1) {
                            sample = cell
                                .get(simd, 0)
                                .mul_add(tent::<T, S>(height, number, reach), sample);
                        }
                        let sums = &mut sums[row];
                        sums.set::<S>(lane, sample.mul_add(shares, sums.get(simd, lane)));
                    },
                );
            }
        }
    }

    #[inline(always)]
    pub fn backproject<S: Simd>(&mut self, simd: S, traced: &Traced<T>, slab: &mut Slab<&mut [T]>) {
        self.make_room(slab.layout);
        let Some(columns) = &traced.columns else {
            return;
        };
        let (layout, count) = (slab.layout, traced.ends.len());
        for slice in slab.among(&traced.slices) {
            for lane in vectors::<T, S>() {
                let crossing = Crossing::new(
                    simd,
                    layout,
                    columns,
                    [slice, lane],
                    count,
                    &mut self.heights,
                );
                let Some(crossing) = crossing else { continue };
                let (sheet, values) = (&mut self.rows[..], &traced.values[..]);
                sheet[crossing.cells.start..crossing.cells.end.next_multiple_of(WIDTH)]
                    .fill(Row::zero());
                crossing.for_each_row(
                    simd,
                    &self.heights,
                    &traced.ends,
                    #[inline(always)]
                    |row, first, height, shares, reach| {
                        let value = values[row].get(simd, lane) * shares;
                        for (number, cell) in sheet[first..first + reach].iter_mut().enumerate() {
                            let weight = tent::<T, S>(height, number, reach);
                            cell.set::<S>(0, value.mul_add(weight, cell.get(simd, 0)));
                        }
                    },
                );
                let place = slab.place(slice);
                self.add_to(simd, &crossing, layout, &mut slab.values[place]);
            }
        }
    }

    #[inline(always)]
    fn read<S: Simd>(&mut self, simd: S, crossing: &Crossing<T, S>, layout: &Layout, voxels: &[T]) {
        let (lanes, cells) = (Crossing::<T, S>::LANES, crossing.voxel_cells());
        self.rows[cells.end..crossing.cells.end.max(cells.end)].fill(Row::zero());
        let rows = &mut self.rows[cells.clone()];
        for number in 0..lanes {
            let (start, blend) = crossing.line(number);
            let first = voxels[start..][cells.clone()].chunks_exact(lanes);
            let second = voxels[start + layout.next_line..][cells.clone()].chunks_exact(lanes);
            for (square, (first, second)) in rows.chunks_exact_mut(lanes).zip(first.zip(second)) {
                memory::prefetch(second.as_ptr().wrapping_add(layout.slice_length).cast());
                let first = <T::Vector<S>>::from_slice(simd, first);
                let step = <T::Vector<S>>::from_slice(simd, second) - first;
                square[number].set::<S>(0, step.mul_add(blend, first));
            }
        }
        transpose_squares(simd, rows);
    }

    /// The transpose of [`Self::read`].
    #[inline(always)]
    fn add_to<S: Simd>(
        &mut self,
        simd: S,
        crossing: &Crossing<T, S>,
        layout: &Layout,
        voxels: &mut [T],
    ) {
        let (lanes, cells) = (Crossing::<T, S>::LANES, crossing.voxel_cells());
        let rows = &mut self.rows[cells.clone()];
        transpose_squares(simd, rows);
        for number in 0..lanes {
            let (start, blend) = crossing.line(number);
            for (offset, weight) in [(0, T::one() - blend), (layout.next_line, blend)] {
                let line = voxels[start + offset..][cells.clone()].chunks_exact_mut(lanes);
                for (square, voxels) in rows.chunks_exact(lanes).zip(line) {
                    memory::prefetch(voxels.as_ptr().wrapping_add(layout.slice_length).cast());
                    let sums = <T::Vector<S>>::from_slice(simd, voxels);
                    (square[number].get(simd, 0).mul_add(weight, sums)).store_slice(voxels);
                }
            }
        }
    }
}
