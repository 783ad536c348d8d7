//! What templates take for a model's density: its values above the solvent, within the box.

use lumex_base::{Element, Elements, Error, Monitor, Result, for_class, memory};
use rayon::prelude::*;

use super::sampling::Sampling;
use super::{Model, SoftMask};

/// The width of the fade inside a small box's radius, in pixels or in voxels, whichever are larger.
const FADE_STEPS: f64 = 3.0;

impl Sampling<'_> {
    /// An offset would be projected as the outline of the model's cube.
    pub fn remove_solvent(&mut self, monitor: &Monitor) -> Result<()> {
        let (model, count) = (self.model, self.model.views.unwrap_or(1));
        let length = model.values.len() / count;
        let level = |view: usize| {
            monitor.check()?;
            let values = model.values.slice(view * length..(view + 1) * length);
            let level = median(&mut faces(&model, values)?);
            // No difference may overflow.
            let is_safe = (self.unit + level.abs()).is_finite();
            Ok(if is_safe { level } else { 0.0 })
        };
        self.levels = ((0..count).into_par_iter().map(level)).collect::<Result<_>>()?;
        Ok(())
    }

    /// Density beyond the box would fold into it. A box that is only rounded is left alone.
    pub fn confine_to_box(&mut self, pixel_size: f64) {
        let (side, voxel_size) = (self.box_size as f64 * pixel_size, self.model.pixel_size);
        if side + pixel_size >= self.model.size as f64 * voxel_size {
            return;
        }
        let edge = (FADE_STEPS * pixel_size.max(voxel_size)).min(side / 8.0);
        let diameter = side - 2.0 * edge;
        for (square, correction) in self.corrections.iter_mut().enumerate() {
            *correction *= SoftMask { diameter, edge }.at((square as f64).sqrt() * voxel_size);
        }
    }

    pub fn require_density(&self, monitor: &Monitor) -> Result<()> {
        // The middle of a map nearly always settles it.
        let count = self.section_count();
        for section in (count / 2..count).chain(0..count / 2) {
            monitor.check()?;
            if self.energy(section) > 0.0 {
                return Ok(());
            }
        }
        Err(Error::bad_value(
            "map must hold some density, but is level with its solvent throughout the box; check \
             map and Box",
        ))
    }

    /// Over the whole spectrum of a map, or those of a stack's views.
    pub fn mean_power(&self, monitor: &Monitor) -> Result<f64> {
        let energies = (0..self.section_count()).into_par_iter();
        let energies = energies.map(|section| monitor.check().map(|()| self.energy(section)));
        let total: f64 = energies.collect::<Result<Vec<_>>>()?.iter().sum();
        Ok(total / self.model.views.unwrap_or(1) as f64)
    }

    fn section_count(&self) -> usize {
        self.model.views.unwrap_or(self.model.size)
    }

    /// The sum of the squares of a section, as it is transformed.
    fn energy(&self, section: usize) -> f64 {
        let (size, level) = (self.model.size, self.level(section));
        let square = |index: usize| index.abs_diff(size / 2).pow(2);
        let depth = if self.is_flat() { 0 } else { square(section) };
        let (values, mut total) = (self.sections(section, 1), 0.0);
        for_class!(values.class(), E => {
            for (y, row) in values.values::<E>().chunks(size).enumerate() {
                let corrections = &self.corrections[depth + square(y)..];
                for (x, value) in row.iter().enumerate() {
                    total += ((value.to_double() - level) * corrections[square(x)]).powi(2);
                }
            }
        });
        total
    }
}

/// The voxels on a map's faces, or the pixels on one view's border.
fn faces(model: &Model, values: Elements) -> Result<Vec<f64>> {
    let (size, is_map) = (model.size, model.views.is_none());
    let is_end = |index: usize| index == 0 || index == size - 1;
    let mut faces = Vec::new();
    memory::reserve(&mut faces, if is_map { 6 * size * size } else { 4 * size })?;
    for_class!(values.class(), E => {
        for (number, row) in values.values::<E>().chunks(size).enumerate() {
            let is_whole = is_end(number % size) || is_map && is_end(number / size);
            let step = if is_whole { 1 } else { size - 1 };
            faces.extend(row.iter().step_by(step).map(|value| value.to_double()));
        }
    });
    Ok(faces)
}

/// Of an even number of values.
fn median(values: &mut [f64]) -> f64 {
    let (lower, &mut upper, _) = values.select_nth_unstable_by(values.len() / 2, f64::total_cmp);
    upper.midpoint(lower.iter().copied().fold(f64::MIN, f64::max))
}
