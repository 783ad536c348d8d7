//! Views on rings about the main axis of symmetry, each with evenly spaced turns in its plane.

use std::f64::consts::PI;

use lumex_base::{Error, Monitor, Result, describe_number};

use super::Symmetry;
use crate::rotation::{IDENTITY, matrix, product, view_angles};

const MOST_ORIENTATIONS: usize = 1 << 28;
const SQUARE_DEGREES: f64 = 360.0 * 360.0 / PI;
/// A ratio this near a whole number is that number.
const ROUNDING: f64 = 1e-6;

pub struct Grid {
    symmetry: Symmetry,
    rings: Vec<Ring>,
    turns: usize,
}

/// `count` views share the `width` degrees of rot that follow `start`.
struct Ring {
    tilt: f64,
    start: f64,
    width: f64,
    count: usize,
}

/// How many pieces a length needs, given in units of the longest piece.
fn pieces_in(length: f64) -> f64 {
    (length - ROUNDING).ceil().max(1.0)
}

/// The number of values of psi: even, unless the step divides the circle into an odd number.
pub fn in_plane_count(step: f64) -> usize {
    let exact = (360.0 / step).max(1.0);
    match (exact - exact.round()).abs() <= ROUNDING {
        true => exact.round() as usize,
        false => (2.0 * (exact / 2.0).ceil()) as usize,
    }
}

/// Covers the directions that are nearer to the main axis than to its mates, within one of its
/// folds. For a polyhedral group that is a kite, which narrows from the two-fold axes to a tip.
fn rings(step: f64, symmetry: &Symmetry) -> Vec<Ring> {
    let wedge = 360.0 / symmetry.folds as f64;
    let shoulder = symmetry.two_fold_tilt.unwrap_or(f64::INFINITY);
    let width_at = |tilt: f64| match tilt {
        _ if tilt < shoulder - ROUNDING => wedge,
        _ if tilt >= 90.0 - ROUNDING => 0.0,
        _ => {
            let cosine = shoulder.to_radians().tan() / tilt.to_radians().tan();
            wedge - 2.0 * cosine.min(1.0).acos().to_degrees()
        }
    };
    let bands = pieces_in(180.0 / step);
    let ring = |index: usize| {
        let tilt = 180.0 * index as f64 / bands;
        let width = width_at(tilt - 90.0 / bands);
        let steps = width * tilt.to_radians().sin() / step;
        // Rounding down stretches a whole ring but little, and a short arc by up to half.
        let count = match width == 360.0 {
            true => steps.round().max(1.0),
            false => pieces_in(steps),
        };
        let start = match width < wedge {
            true => (wedge - width + width / count) / 2.0,
            false => 0.0,
        };
        (width > 0.0).then_some(Ring {
            tilt,
            start,
            width,
            count: count as usize,
        })
    };
    (0..=bands as usize).map_while(ring).collect()
}

impl Grid {
    /// Both steps must be positive.
    pub fn new(step: f64, in_plane_step: f64, symmetry: Symmetry) -> Result<Self> {
        let turns = in_plane_count(in_plane_step);
        let admit = |views: f64| match views * turns as f64 {
            count if count <= MOST_ORIENTATIONS as f64 => Ok(()),
            _ => Err(Error::rejected(
                "tooLarge",
                format!(
                    "step {} and inPlaneStep {} give more than {MOST_ORIENTATIONS} orientations, \
                     which is the limit; take larger steps, in degrees, and refine the peaks",
                    describe_number(step),
                    describe_number(in_plane_step)
                ),
            )),
        };
        admit(SQUARE_DEGREES / (step * step) / symmetry.order() as f64)?;
        let grid = Self {
            rings: rings(step, &symmetry),
            symmetry,
            turns,
        };
        admit(grid.view_count() as f64)?;
        Ok(grid)
    }

    fn view_count(&self) -> usize {
        self.rings.iter().map(|ring| ring.count).sum()
    }

    pub fn count(&self) -> usize {
        self.view_count() * self.turns
    }

    /// `[rot, tilt, psi]`, with psi varying fastest.
    pub fn eulers(&self) -> impl Iterator<Item = [f64; 3]> {
        let views = self.rings.iter().flat_map(move |ring| {
            (0..ring.count).map(move |index| {
                let rot = ring.start + ring.width * index as f64 / ring.count as f64;
                self.in_map([rot, ring.tilt])
            })
        });
        let psi = move |turn: usize| 360.0 * turn as f64 / self.turns as f64;
        views.flat_map(move |[rot, tilt]| (0..self.turns).map(move |turn| [rot, tilt, psi(turn)]))
    }

    fn in_map(&self, [rot, tilt]: [f64; 2]) -> [f64; 2] {
        match self.symmetry.frame {
            frame if frame == IDENTITY => [rot, tilt],
            frame => view_angles(product(&matrix([rot, tilt, 0.0]), &frame)[2]),
        }
    }

    /// Fills a column-major table of `count()` rows and three columns.
    pub fn write(&self, table: &mut [f64], monitor: &Monitor) -> Result<()> {
        let count = self.count();
        for (row, euler) in self.eulers().enumerate() {
            monitor.check()?;
            for (column, angle) in euler.into_iter().enumerate() {
                table[column * count + row] = angle;
            }
        }
        Ok(())
    }
}
