//! Dropping the picks that are close to a better one in both position and rotation.

use std::collections::HashMap;

use lumex_base::{Error, Monitor, Result, memory};

use super::Particle;
use crate::orientations::Symmetry;
use crate::rotation::matrix;

/// How close two picks of one particle are, at most.
pub struct Closeness {
    /// In pixels.
    pub distance: f64,
    pub angle: f64,
    pub symmetry: Symmetry,
}

impl Closeness {
    fn joins(&self, a: &Particle, b: &Particle) -> bool {
        // Lets an angle of 0 join equal rotations, and one of a grid's step join its neighbours.
        const ROUNDING: f64 = 1e-9;
        let [dx, dy] = [0, 1].map(|axis| a.position[axis] - b.position[axis]);
        dx.hypot(dy) <= self.distance
            && self.symmetry.distance(&matrix(a.euler), &matrix(b.euler)) <= self.angle + ROUNDING
    }
}

/// The indices of the picks to keep, in ascending order. Of equal merits the earlier is better.
pub fn distinct(
    picks: &[Particle],
    merits: &[f64],
    closeness: &Closeness,
    monitor: &Monitor,
) -> Result<Vec<usize>> {
    let mut order: Vec<usize> = memory::zeroed(picks.len())?;
    (order.iter_mut().enumerate()).for_each(|(index, place)| *place = index);
    order.sort_unstable_by(|&a, &b| merits[b].total_cmp(&merits[a]).then(a.cmp(&b)));

    // The kept picks of each square cell form a chain, from the last one back.
    let mut last: HashMap<[i64; 2], usize> = HashMap::new();
    let bytes = picks.len() * size_of::<([i64; 2], usize)>();
    (last.try_reserve(picks.len())).map_err(|_| Error::OutOfMemory { bytes })?;
    let mut previous: Vec<Option<usize>> = memory::filled(picks.len(), None)?;
    let mut kept = Vec::new();
    memory::reserve(&mut kept, picks.len())?;
    let side = closeness.distance.max(1.0);
    for index in order {
        monitor.check()?;
        let pick = &picks[index];
        let [x, y] = (pick.position).map(|at| i64::from((at / side).floor() as i32));
        let cells = (0..9).map(|cell| [x + cell % 3 - 1, y + cell / 3 - 1]);
        let chain = |cell| std::iter::successors(last.get(&cell).copied(), |&at| previous[at]);
        if !(cells.flat_map(chain)).any(|better| closeness.joins(pick, &picks[better])) {
            previous[index] = last.insert([x, y], index);
            kept.push(index);
        }
    }
    kept.sort_unstable();
    Ok(kept)
}
