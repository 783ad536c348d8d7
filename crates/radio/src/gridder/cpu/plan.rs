//! Everything that stays the same from one application to the next.

use fearless_simd::{Level, dispatch};
use lumex_base::{Monitor, Real, Result};
use lumex_lanes::lanes_of;

use super::axis::Axis;
use super::blocks::{self, Block, Group, Sheet};
use super::bundles::Bundle;
use super::pixels::Pixels;
use super::sort::{Sample, sort};
use super::stencil::{Stencil, Visit};
use super::strips::{self, Strip};
use crate::baselines::Baselines;
use crate::gridder::scheme::Scheme;

/// Small planes are transformed together, up to this many bytes, so that all threads have work.
const BATCH_BYTES: usize = 8 << 20;

pub struct Plan<T> {
    pub level: Level,
    pub scheme: Scheme,
    pub sheet: Sheet,
    pub stencil: Stencil<T>,
    pub axes: [Axis<T>; 2],
    pub pixels: Pixels<T>,
    pub samples: Vec<Sample<T>>,
    pub groups: Vec<Group>,
}

impl<T: Real> Plan<T> {
    pub fn new(
        level: Level,
        baselines: &Baselines,
        scheme: Scheme,
        monitor: &Monitor,
    ) -> Result<Self> {
        let lanes = dispatch!(level, simd => lanes_of::<T, _>(simd));
        let sheet = Sheet::new(scheme.window.support, lanes);
        let (samples, runs) = sort(level, baselines, &scheme, monitor)?;
        Ok(Self {
            level,
            scheme,
            sheet,
            stencil: Stencil::new(&scheme, sheet)?,
            axes: [Axis::new(&scheme, 0), Axis::new(&scheme, 1)],
            pixels: Pixels::new(level, lanes, &scheme, monitor)?,
            groups: blocks::groups::<T>(samples.len(), &runs, &scheme, sheet)?,
            samples,
        })
    }

    pub fn square_length(&self) -> usize {
        2 * self.sheet.lanes * self.sheet.lanes
    }

    pub fn strip_length(&self) -> usize {
        self.pixels.bundles * self.square_length()
    }

    /// The strips of a group, in batches of whole planes.
    pub fn batches<'a>(&'a self, group: &'a Group) -> impl Iterator<Item = Vec<Strip<'a>>> {
        let most_strips = self.axes[0].length() / self.sheet.lanes;
        let size = (BATCH_BYTES / (most_strips * self.strip_length() * size_of::<T>())).max(1);
        let columns = group.columns();
        let batches = group.planes.clone().step_by(size).map(move |first| {
            let mut strips = Vec::new();
            for plane in first..group.planes.end.min(first + size) {
                strips::list(&columns, plane, self.sheet, &mut strips);
            }
            strips
        });
        batches.filter(|strips| !strips.is_empty())
    }

    pub fn visit<'a>(&'a self, block: &'a Block, monitor: &'a Monitor) -> Visit<'a, T> {
        Visit {
            stencil: &self.stencil,
            sheet: self.sheet,
            planes: &block.planes,
            monitor,
        }
    }

    pub fn bundle<'a>(&'a self, number: usize, strips: &'a [Strip]) -> Bundle<'a, T> {
        Bundle {
            number,
            scheme: &self.scheme,
            axis: &self.axes[0],
            pixels: &self.pixels,
            strips,
        }
    }
}
