//! The volume as a stack of slices, in the [`Layout`] of one pass.

use std::ops::Range;

use lumex_base::{Elements, Monitor, Real, Result, memory};
use rayon::prelude::*;

use super::WIDTH;
use super::layout::Layout;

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

/// Memory for one stack after another, since new pages cost more than clearing used ones.
pub struct Storage<T> {
    values: Vec<T>,
    is_used: bool,
}

impl<T: Real> Storage<T> {
    pub fn new(layouts: impl Iterator<Item = Layout>) -> Result<Self> {
        let longest = layouts.map(|layout| layout.length()).max().unwrap_or(0);
        Ok(Self {
            values: memory::zeroed(longest + WIDTH)?,
            is_used: false,
        })
    }

    /// A stack of zeros that starts on a cache line.
    pub fn stack(&mut self, layout: Layout) -> Stack<'_, T> {
        let start = self.values.as_ptr().align_offset(64).min(WIDTH);
        let values = &mut self.values[start..start + layout.length()];
        if std::mem::replace(&mut self.is_used, true) {
            clear(values);
        }
        Stack { layout, values }
    }
}

pub fn clear<T: Real>(values: &mut [T]) {
    (values.par_chunks_mut(1 << 18)).for_each(|run| run.fill(T::zero()));
}

pub struct Stack<'a, T> {
    layout: Layout,
    values: &'a mut [T],
}

impl<T: Real> Stack<'_, T> {
    pub fn slab(&self, slices: Range<usize>) -> Slab<'_, &[T]> {
        Slab {
            layout: &self.layout,
            first: slices.start,
            end: slices.end,
            values: &self.values[slices.start * self.layout.slice_length..],
        }
    }

    pub fn slabs_mut(&mut self, thickness: usize) -> impl Iterator<Item = Slab<'_, &mut [T]>> {
        let layout = &self.layout;
        let slabs = self.values.chunks_mut(thickness * layout.slice_length);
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
        let (layout, values) = (&self.layout, &*self.values);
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
