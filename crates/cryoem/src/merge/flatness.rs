//! Whether z misses the strongest match of a search, judged from its maps.

use std::array::from_fn;

use lumex_base::{Elements, Monitor, Result};

use super::RUN;
use crate::search::statistics::is_flat;

/// `maps` are ordered like a [`super::Part`]'s. A search whose pixels all have one orientation
/// is taken to have tried no other, and so is not flat.
pub fn has_flat_scores(maps: [Elements; 8], monitor: &Monitor) -> Result<bool> {
    let [score, _, mean, _, rot, tilt, psi, _] = maps;
    let mut values: [_; 5] = from_fn(|_| vec![0.0_f64; RUN]);
    let (mut best, mut mean_at_best) = (f64::NEG_INFINITY, 0.0);
    let (mut first_euler, mut has_several) = (None, false);
    for start in (0..score.len()).step_by(RUN) {
        monitor.check()?;
        let count = RUN.min(score.len() - start);
        for (map, values) in [score, mean, rot, tilt, psi].iter().zip(&mut values) {
            (map.slice(start..start + count)).read_into(&mut values[..count]);
        }
        for pixel in (0..count).filter(|&pixel| !values[0][pixel].is_nan()) {
            let [score, mean, euler @ ..] = values.each_ref().map(|values| values[pixel]);
            has_several |= *first_euler.get_or_insert(euler) != euler;
            if score > best {
                (best, mean_at_best) = (score, mean);
            }
        }
    }
    Ok(has_several && is_flat(best, mean_at_best))
}
