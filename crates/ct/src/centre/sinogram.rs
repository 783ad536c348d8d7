//! The projections along the plane of the source's orbit: one row for each station.

use lumex_base::{Element, Elements, Monitor, Result, for_class, memory};
use rayon::prelude::*;

use super::cannot_tell;
use super::orbit::{Orbit, Trace};
use crate::fdk::require_finite;
use crate::grid::Grid;

/// The most lines beside the plane that are averaged against noise.
const MOST_LINES: usize = 65;

pub struct Sinogram {
    values: Vec<f64>,
    pub width: usize,
}

impl Sinogram {
    pub fn read(counts: Elements, orbit: &Orbit, panel: &Grid, monitor: &Monitor) -> Result<Self> {
        let (width, pixels) = (panel.size[0], panel.slice_count());
        let lines = lines(orbit, panel)?;
        let mut values = memory::zeroed(width * orbit.stations.len())?;
        (values.par_chunks_mut(width).zip(&orbit.stations)).try_for_each(|(row, station)| {
            let view = counts.slice(station.view * pixels..(station.view + 1) * pixels);
            let trace = station.trace();
            for_class!(view.class(), E => average(view.values::<E>(), trace, &lines, row));
            require_finite(row.iter().all(|value| value.is_finite()))?;
            monitor.check()
        })?;
        Ok(Self { values, width })
    }

    /// Smoothed along u by three boxes of this radius. Towards the ends they shrink, so that a
    /// slope stays as it is.
    pub fn smoothed(&self, radius: usize, monitor: &Monitor) -> Result<Self> {
        let (width, mut values) = (self.width, memory::owned((&self.values).into())?);
        values.par_chunks_mut(width).try_for_each(|row| {
            let mut sums = vec![0.0; width + 1];
            for _ in 0..3 {
                for (u, value) in row.iter().enumerate() {
                    sums[u + 1] = sums[u] + value;
                }
                for (u, value) in row.iter_mut().enumerate() {
                    let reach = radius.min(u).min(width - 1 - u);
                    *value = (sums[u + reach + 1] - sums[u - reach]) / (2 * reach + 1) as f64;
                }
            }
            monitor.check()
        })?;
        Ok(Self { values, width })
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f64]> {
        self.values.chunks(self.width)
    }

    /// The least value, and the variance.
    pub fn spread(&self) -> (f64, f64) {
        let (values, count) = (self.values.iter(), self.values.len() as f64);
        let mean = values.clone().sum::<f64>() / count;
        let squares: f64 = values.clone().map(|value| (value - mean).powi(2)).sum();
        (
            values.copied().fold(f64::INFINITY, f64::min),
            squares / count,
        )
    }

    /// For a column from 1 to `width - 2`. A cubic B-spline passes as much noise at any fraction of
    /// a pixel, whereas linear interpolation would favour the halves.
    pub fn sample(&self, station: u32, column: f64) -> f64 {
        let whole = (column as i32).min(self.width as i32 - 3);
        let taps = &self.values[station as usize * self.width + whole as usize - 1..][..4];
        let (t, s) = (column - f64::from(whole), f64::from(whole + 1) - column);
        let inner = |t: f64| 4.0 + t * t * (3.0 * t - 6.0);
        let sum = s * s * s * taps[0] + inner(t) * taps[1] + inner(s) * taps[2];
        (sum + t * t * t * taps[3]) * (1.0 / 6.0)
    }
}

/// The lines to average, in rows from the trace. They lie on the panel in every view.
fn lines(orbit: &Orbit, panel: &Grid) -> Result<Vec<f64>> {
    let [last_column, last_row, _] = panel.size.map(|side| side as f64 - 1.0);
    let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
    for trace in orbit.stations.iter().map(|station| station.trace()) {
        for row in [trace.first_row, trace.first_row + trace.slope * last_column] {
            (low, high) = (low.max(-row), high.min(last_row - row));
        }
    }
    let reach = orbit.thickness.min(-low).min(high);
    if reach < -orbit.thickness - 0.5 {
        return Err(cannot_tell(
            "the plane in which the source turns, where opposite rays lie, must cross the whole \
             width of the panel, but does not",
        ));
    }
    // What a cone adds on one side of the plane, it takes away on the other.
    let (middle, reach) = match orbit.thickness.is_finite() {
        true => (0.0, reach.max(0.0)),
        false => ((low + high) / 2.0, ((high - low) / 2.0).max(0.0)),
    };
    let count = MOST_LINES.min((2.0 * reach + 1.001) as usize);
    let spacing = 2.0 * reach / (count - 1).max(1) as f64;
    let line = |index: usize| middle + (index as f64 - (count - 1) as f64 / 2.0) * spacing;
    Ok((0..count).map(line).collect())
}

fn average<E: Element>(view: &[E], trace: Trace, lines: &[f64], means: &mut [f64]) {
    let (width, share) = (means.len(), 1.0 / lines.len() as f64);
    let last_row = view.len() / width - 1;
    for line in lines {
        for (u, mean) in means.iter_mut().enumerate() {
            let v = (trace.first_row + line + trace.slope * u as f64).clamp(0.0, last_row as f64);
            let below = v as usize;
            let [a, b] = [below, last_row.min(below + 1)].map(|v| view[v * width + u].to_double());
            *mean += share * (a + (v - below as f64) * (b - a));
        }
    }
}
