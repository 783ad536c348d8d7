//! What all teams share: the image, its tiles and their transforms.

use fearless_simd::Simd;
use lumex_base::Real;
use lumex_lanes::{Pair, lanes};

use super::columns::{Columns, Window};
use super::plan::Plan;
use super::rows::Rows;
use crate::search::correlation::Field;

pub struct Setting<'a, T, S> {
    pub simd: S,
    field: &'a Field<'a, T>,
    pub plan: Plan,
    pub rows: Rows<T, S>,
    pub columns: Columns<T, S>,
}

impl<'a, T: Real, S: Simd> Setting<'a, T, S> {
    pub fn new(simd: S, field: &'a Field<T>) -> Self {
        let plan = Plan::new::<T>(field.counts(), field.width, field.most_tile);
        Self {
            simd,
            field,
            plan,
            rows: Rows::new(simd, plan.cuts[0].length, plan.width),
            columns: Columns::new(simd, plan.cuts[1].length, plan.width / 2),
        }
    }

    /// The pixels that a tile takes.
    pub fn window(&self, tile: usize) -> Window<'a, T> {
        let (field, centres) = (self.field, self.plan.centres(tile));
        let [x, y] = [0, 1].map(|k| field.centres[k].start + centres[k].start - field.width / 2);
        Window {
            values: &field.image[y * field.size[0] + x..],
            pitch: field.size[0],
            size: centres.map(|part| part.len() + field.width - 1),
        }
    }

    /// The length of the transform along y of this many columns.
    pub fn bands_length(&self, columns: usize) -> usize {
        columns.next_multiple_of(2 * lanes::<T, S>()) * self.columns.groups()
    }

    /// Copies a group's row out of such a transform.
    pub fn collect(&self, bands: &[Pair<T, S>], group: usize, row: &mut [Pair<T, S>]) {
        let width = 2 * lanes::<T, S>();
        for (to, band) in row
            .chunks_mut(width)
            .zip(bands.chunks(self.bands_length(1)))
        {
            to.copy_from_slice(&band[group * width..][..to.len()]);
        }
    }

    /// How many vectors a row of a tile's centres takes.
    pub fn strips(&self) -> usize {
        self.plan.cuts[0].step.div_ceil(lanes::<T, S>())
    }

    /// How many centres those hold.
    pub fn row_length(&self) -> usize {
        self.strips() * lanes::<T, S>()
    }
}
