//! The volume as a stack of slices across one axis, each a run of lines along another.

use std::ops::Range;

use lumex_base::{Elements, Monitor, Real, Result, memory};
use rayon::prelude::*;

use super::WIDTH;
use crate::grid::Grid;

/// Shorter lines are not worth padding to whole vectors.
pub const SHORTEST_LINE: usize = WIDTH / 2;

#[derive(Clone, Copy)]
pub struct Layout {
    pub size: [usize; 3],
    pub main: usize,
    /// The axis along a line, then the axis from line to line.
    pub across: [usize; 2],
    pub slices: usize,
    /// Lines and slices end in zeros, so that the last voxel too has a next one to blend with.
    pub line_length: usize,
    pub slice_length: usize,
    /// From a voxel to that in the next line; 0 if a slice is one line.
    pub next_line: usize,
}

impl Layout {
    pub fn new(volume: &Grid, main: usize) -> Self {
        let size = volume.size;
        let [first, second] = [[1, 2], [0, 2], [0, 1]][main];
        let across = match main != 1 && size[1] >= SHORTEST_LINE {
            true => [1, 2 - main],
            false if size[first] >= size[second] => [first, second],
            false => [second, first],
        };
        let [along, lines] = across.map(|axis| size[axis]);
        let multiple = if along < SHORTEST_LINE { 1 } else { WIDTH };
        let line_length = (along + 1).next_multiple_of(multiple);
        let next_line = if lines == 1 { 0 } else { line_length };
        Self {
            size,
            main,
            across,
            slices: size[main],
            line_length,
            slice_length: lines * line_length + next_line,
            next_line,
        }
    }

    /// The last index along each of [`Self::across`].
    #[inline(always)]
    pub fn last(&self) -> [f64; 2] {
        let [along, lines] = [self.size[self.across[0]], self.size[self.across[1]]];
        [(along - 1) as f64, (lines - 1) as f64]
    }

    fn strides(&self) -> [usize; 3] {
        let mut strides = [1; 3];
        (strides[self.across[1]], strides[self.main]) = (self.line_length, self.slice_length);
        strides
    }

    /// Visits the part of the volume that lies in `range` along `axis`, in squares that span x
    /// and the lines' axis; or in whole rows, if the lines run along x.
    fn for_each_block(&self, axis: usize, range: Range<usize>, mut visit: impl FnMut(Block)) {
        let mut part = self.size.map(|side| 0..side);
        part[axis] = range;
        let (mut step, along) = ([WIDTH, 1, 1], self.across[0]);
        step[along] = if along == 0 { self.size[0] } else { WIDTH };
        let (in_volume, in_stack) = (
            [1, self.size[0], self.size[0] * self.size[1]],
            self.strides(),
        );
        let starts = |axis: usize| part[axis].clone().step_by(step[axis]);
        for z in starts(2) {
            for y in starts(1) {
                for x in starts(0) {
                    let offset = |[dx, dy, dz]: [usize; 3]| x * dx + y * dy + z * dz;
                    let side = |axis: usize| step[axis].min(part[axis].end - [x, y, z][axis]);
                    visit(Block {
                        first_row: offset(in_volume),
                        row_stride: in_volume[along],
                        row_length: side(0),
                        first_line: offset(in_stack),
                        line_stride: in_stack[0],
                        line_length: side(along),
                    });
                }
            }
        }
    }
}

/// Rows of the volume that are, transposed, parts of lines of the stack.
struct Block {
    first_row: usize,
    row_stride: usize,
    row_length: usize,
    first_line: usize,
    line_stride: usize,
    line_length: usize,
}

impl Block {
    fn row(&self, number: usize, skipped: usize) -> Range<usize> {
        let start = self.first_row + number * self.row_stride - skipped;
        start..start + self.row_length
    }

    fn line(&self, number: usize, skipped: usize) -> Range<usize> {
        let start = self.first_line + number * self.line_stride - skipped;
        start..start + self.line_length
    }
}

/// Consecutive slices of a stack.
#[derive(Clone, Copy)]
pub struct Slab<'a, Values> {
    pub layout: &'a Layout,
    first: usize,
    end: usize,
    pub values: Values,
}

impl<Values> Slab<'_, Values> {
    /// Those of its slices that are among `slices`.
    #[inline(always)]
    pub fn among(&self, slices: &Range<usize>) -> Range<usize> {
        self.first.max(slices.start)..self.end.min(slices.end)
    }

    /// Where a slice lies in `values`.
    #[inline(always)]
    pub fn place(&self, slice: usize) -> Range<usize> {
        let start = (slice - self.first) * self.layout.slice_length;
        start..start + self.layout.slice_length
    }
}

pub struct Stack<T> {
    layout: Layout,
    storage: Vec<T>,
    /// The part of the storage that starts on a cache line.
    used: Range<usize>,
}

impl<T: Real> Stack<T> {
    pub fn new(layout: Layout) -> Result<Self> {
        let length = layout.slices * layout.slice_length;
        let storage = memory::zeroed::<T>(length + WIDTH)?;
        let start = storage.as_ptr().align_offset(64).min(WIDTH);
        Ok(Self {
            layout,
            storage,
            used: start..start + length,
        })
    }

    pub fn slab(&self, slices: Range<usize>) -> Slab<'_, &[T]> {
        let start = self.used.start + slices.start * self.layout.slice_length;
        Slab {
            layout: &self.layout,
            first: slices.start,
            end: slices.end,
            values: &self.storage[start..self.used.end],
        }
    }

    pub fn slabs_mut(&mut self, thickness: usize) -> impl Iterator<Item = Slab<'_, &mut [T]>> {
        let layout = &self.layout;
        let slabs = self.storage[self.used.clone()].chunks_mut(thickness * layout.slice_length);
        slabs.enumerate().map(move |(number, values)| Slab {
            layout,
            first: number * thickness,
            end: layout.slices.min((number + 1) * thickness),
            values,
        })
    }

    pub fn read(&mut self, volume: Elements, monitor: &Monitor) -> Result<()> {
        let layout = self.layout;
        let thickness = if layout.main == 0 { WIDTH } else { 1 };
        let slabs: Vec<_> = self.slabs_mut(thickness).collect();
        slabs.into_par_iter().try_for_each(|slab| {
            let skipped = slab.first * layout.slice_length;
            let mut square = [[T::zero(); WIDTH]; WIDTH];
            layout.for_each_block(layout.main, slab.first..slab.end, |block| {
                if layout.across[0] == 0 {
                    let line = &mut slab.values[block.line(0, skipped)];
                    return volume.slice(block.row(0, 0)).read_into(line);
                }
                for (number, row) in square[..block.line_length].iter_mut().enumerate() {
                    (volume.slice(block.row(number, 0))).read_into(&mut row[..block.row_length]);
                }
                for x in 0..block.row_length.min(WIDTH) {
                    let line = &mut slab.values[block.line(x, skipped)];
                    (line.iter_mut().zip(&square)).for_each(|(voxel, row)| *voxel = row[x]);
                }
            });
            monitor.check()
        })
    }

    pub fn add_to(&self, volume: &mut [T], monitor: &Monitor) -> Result<()> {
        let (layout, values) = (&self.layout, &self.storage[self.used.clone()]);
        let thickness = if layout.across[0] == 2 { WIDTH } else { 1 };
        let length = thickness * layout.size[0] * layout.size[1];
        let slabs = volume.par_chunks_mut(length).enumerate();
        slabs.try_for_each(|(number, slab)| {
            let slices = number * thickness..layout.size[2].min((number + 1) * thickness);
            let mut square = [[T::zero(); WIDTH]; WIDTH];
            layout.for_each_block(2, slices, |block| {
                if layout.across[0] == 0 {
                    let row = slab[block.row(0, number * length)].iter_mut();
                    return (row.zip(&values[block.line(0, 0)])).for_each(|(sum, &v)| *sum += v);
                }
                for (x, line) in square[..block.row_length].iter_mut().enumerate() {
                    line[..block.line_length].copy_from_slice(&values[block.line(x, 0)]);
                }
                for along in 0..block.line_length.min(WIDTH) {
                    let row = slab[block.row(along, number * length)].iter_mut();
                    row.zip(&square).for_each(|(sum, line)| *sum += line[along]);
                }
            });
            monitor.check()
        })
    }
}
