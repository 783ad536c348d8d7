//! From a search's maps to a list of particles.

pub mod duplicates;
pub mod noise;
mod suppress;

use lumex_base::{Monitor, Real, Result};

use noise::{Histogram, chance_of_exceeding, threshold};

/// The default radius of suppression, as a part of the box. A strong particle's side lobes reach
/// about 0.7 of its diameter and a touching one is a diameter away, so this suits a box of 1.3 to
/// 1.8 diameters.
pub const RADIUS_IN_BOXES: f64 = 0.55;

#[derive(Debug, Clone, Copy)]
pub struct Particle {
    /// In pixels, from 0.
    pub position: [f64; 2],
    pub euler: [f64; 3],
    pub defocus_offset: f64,
}

#[derive(Debug, Clone, Copy)]
pub enum Cutoff {
    FalsePositives(f64),
    Level(f64),
}

#[derive(Debug, Clone, Copy)]
pub struct Selection {
    pub cutoff: Cutoff,
    /// In pixels.
    pub radius: f64,
    pub most: usize,
}

pub struct Peaks {
    /// Indices into the map, best first.
    pub pixels: Vec<usize>,
    pub threshold: f64,
    /// Rows of a level, how many pixels exceed it, and how many would in Gaussian noise.
    pub survival: Vec<[f64; 3]>,
}

/// Each of `values` is the best of so many hypotheses, or NaN where nothing was searched.
pub fn find<T: Real>(
    values: &[T],
    size: [usize; 2],
    hypotheses: f64,
    selection: Selection,
    monitor: &Monitor,
) -> Result<Peaks> {
    let values = if hypotheses > 0.0 { values } else { &[] };
    let histogram = Histogram::of(values);
    let searched = histogram.total() as f64;
    let threshold = match selection.cutoff {
        Cutoff::Level(level) => level,
        Cutoff::FalsePositives(count) => threshold(searched * hypotheses, count),
    };
    let row = |(level, observed): (f64, usize)| {
        let expected = searched * chance_of_exceeding(level, hypotheses);
        [level, observed as f64, expected]
    };
    let Selection { radius, most, .. } = selection;
    Ok(Peaks {
        pixels: suppress::best_apart(values, size, threshold, radius, most, monitor)?,
        threshold,
        survival: (histogram.survivors(threshold).into_iter().map(row)).collect(),
    })
}
