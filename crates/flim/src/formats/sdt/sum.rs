//! Adding an SDT channel's blocks to the cube.
//!
//! Unpacking is serial and takes longest, so one thread does nothing else: while it unpacks a band
//! of rows, the others move the band before into the cube.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use lumex_base::{Class, ElementsMut, Monitor, Result, Source, memory};
use ndarray::{ArrayView3, ArrayViewMut3, Axis, s};

use super::blocks::Block;
use super::channels::Series;
use super::payload::Payload;
use crate::formats::counts::Count;
use crate::layout::{self, TILE_ROWS, Tiles};

/// Narrow images get taller bands, of about this many counts.
const LEAST_BAND: usize = 1 << 18;

pub struct Sum<'a> {
    pub source: &'a Source,
    pub series: &'a Series,
    pub route: usize,
    pub blocks: Vec<&'a Block>,
    pub monitor: &'a Monitor,
}

/// What lasts from one block to the next.
struct Work<S> {
    bands: [Vec<S>; 2],
    tiles: Tiles<S>,
    overflowed: AtomicBool,
}

impl Sum<'_> {
    /// `None` if a count overflowed.
    pub fn fill(&self, cube: &mut ElementsMut) -> Result<Option<()>> {
        match (self.series.class(), cube.class()) {
            (Class::Uint16, Class::Uint16) => self.fill_as::<u16, u16>(cube.values()),
            (Class::Uint16, Class::Uint32) => self.fill_as::<u16, u32>(cube.values()),
            (Class::Uint16, _) => self.fill_as::<u16, f64>(cube.values()),
            (Class::Uint32, Class::Uint32) => self.fill_as::<u32, u32>(cube.values()),
            (Class::Uint32, _) => self.fill_as::<u32, f64>(cube.values()),
            _ => self.fill_as::<f64, f64>(cube.values()),
        }
    }

    fn fill_as<S: Count, E: Count + From<S>>(&self, cube: &mut [E]) -> Result<Option<()>> {
        let (arrangement, shape) = (self.series.arrangement, self.series.shape());
        let line = arrangement.stored_columns * shape.bins;
        let height = (LEAST_BAND / line).max(1).next_multiple_of(TILE_ROWS);
        let band = height.min(arrangement.rows) * line;
        let mut work = Work {
            bands: [memory::zeroed::<S>(band)?, memory::zeroed(band)?],
            tiles: Tiles::new(shape.columns)?,
            overflowed: AtomicBool::new(false),
        };
        let mut planes = layout::planes(cube, shape);

        let bytes: u64 = self.blocks.iter().map(|block| block.bytes).sum();
        self.monitor.begin(bytes as usize);
        for (index, block) in self.blocks.iter().enumerate() {
            let top = if self.series.is_single_curves() {
                index
            } else {
                0
            };
            let rows = planes.slice_mut(s![.., .., top..top + arrangement.rows]);
            self.add_block(block, rows, index == 0, &mut work)?;
            if work.overflowed.load(Relaxed) {
                return Ok(None);
            }
        }
        Ok(Some(()))
    }

    fn add_block<S: Count, E: Count + From<S>>(
        &self,
        block: &Block,
        planes: ArrayViewMut3<E>,
        is_first: bool,
        work: &mut Work<S>,
    ) -> Result<()> {
        let Work {
            bands: [current, next],
            tiles,
            overflowed,
        } = work;
        let arrangement = self.series.arrangement;
        let line = arrangement.stored_columns * self.series.measurement.bins;
        let height = current.len() / line;
        let mut payload = Payload::open(self.source, block, self.monitor)?;
        payload.skip_to(block.bytes / arrangement.routes as u64 * self.route as u64)?;
        // A short first band has the others start on cache lines.
        let first_height = layout::rows_before_line(&planes).min(height);
        let (mut top, mut rest) = planes.split_at(Axis(2), first_height);
        let bands = [&mut top, &mut rest].map(|part| part.axis_chunks_iter_mut(Axis(2), height));
        let mut bands = bands.into_iter().flatten().peekable();
        let mut unpack = |buffer: &mut [S], band: Option<&ArrayViewMut3<E>>| {
            let rows = band.map_or(0, |band| band.len_of(Axis(2)));
            payload.fill(bytemuck::cast_slice_mut(&mut buffer[..rows * line]))
        };

        unpack(current, bands.peek())?;
        while let Some(band) = bands.next() {
            let following = bands.peek();
            let (unpacked, added) = rayon::join(
                || unpack(next, following),
                || self.add_band(current, band, is_first, tiles, overflowed),
            );
            unpacked.and(added)?;
            std::mem::swap(current, next);
        }
        payload.finish()
    }

    fn add_band<S: Count, E: Count + From<S>>(
        &self,
        stored: &[S],
        band: ArrayViewMut3<E>,
        is_first: bool,
        tiles: &mut Tiles<S>,
        overflowed: &AtomicBool,
    ) -> Result<()> {
        let (bins, columns, rows) = band.dim();
        let size = (rows, self.series.arrangement.stored_columns, bins);
        let padded = ArrayView3::from_shape(size, stored).expect("the buffer holds a band");
        let decays = padded.slice(s![.., ..columns, ..]);
        if decays
            .rows()
            .into_iter()
            .all(|curve| is_empty(curve.to_slice().expect("adjacent")))
        {
            return Ok(());
        }
        let add = |sums: &mut [E], counts: &[S]| {
            let mut any_wrapped = false;
            for (sum, &count) in sums.iter_mut().zip(counts) {
                let (new, wrapped) = sum.add(count.into());
                *sum = new;
                any_wrapped |= wrapped;
            }
            if any_wrapped {
                overflowed.store(true, Relaxed);
            }
        };
        tiles.merge(decays, band, add, is_first, self.monitor)
    }
}

/// Without an early exit, this is vectorised.
fn is_empty<S: Count>(curve: &[S]) -> bool {
    curve
        .iter()
        .fold(true, |empty, &count| empty & (count == 0.into()))
}
