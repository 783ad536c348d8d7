//! Fitting sums of pixels, for what is settled once for the whole image.

use lumex_base::{Array, Element, Monitor, Result, for_class, memory};
use rayon::prelude::*;

use super::problem::{Problem, Unknowns};
use super::search::{Outcome, Search};
use super::{Fit, cpu};
use crate::decays::Cube;

/// The pixels that will be fitted: those of the mask whose counts in the window are valid and
/// enough.
pub fn usable(fit: &Fit, problem: &Problem) -> Result<Vec<bool>> {
    const BLOCK: usize = 2048;
    let cube = fit.decays.cube;
    let mut usable = memory::filled(cube.shape.pixels(), true)?;
    if let Some(mask) = &fit.mask {
        usable.copy_from_slice(mask);
    }
    usable.par_chunks_mut(BLOCK).enumerate().for_each(|(block, usable)| {
        let mut sums = [0.0; BLOCK];
        for bin in problem.bins() {
            let run = cube.run(bin, block * BLOCK..block * BLOCK + usable.len());
            for_class!(cube.class(), E => for (sum, count) in sums.iter_mut().zip(run.values::<E>()) {
                *sum += if count.to_double() < 0.0 { f64::NAN } else { count.to_double() };
            });
        }
        for (is, sum) in usable.iter_mut().zip(sums) {
            *is &= (fit.unknowns.least_photons..f64::INFINITY).contains(&sum);
        }
    });
    Ok(usable)
}

/// For a sum of pixels, a fixed background other than none is no longer known.
pub fn for_sums(mut unknowns: Unknowns) -> Unknowns {
    unknowns.least_photons = 0.0;
    if unknowns.background != 0.0 {
        unknowns.background = f64::NAN;
    }
    unknowns
}

/// Fits decays that are stored as a cube's are. One that is empty gives `None`.
pub fn fit_sums(problem: &Problem, sums: &[f64], monitor: &Monitor) -> Result<Vec<Option<Search>>> {
    let bins = problem.model.delays.len();
    let shape = [sums.len() / bins, 1, bins];
    let cube = Cube::new("sums", Array::new(&shape, sums))?;
    let mut searches = vec![None; shape[0]];
    let keep = |outcome: Outcome| outcome.search.cloned();
    cpu::fit::<f64, _>(problem, cube, None, &mut searches, keep, monitor)?;
    Ok(searches)
}

/// The decays of squares of `side` pixels.
pub fn pool(cube: Cube, usable: &[bool], side: usize) -> Result<Vec<f64>> {
    let (rows, pool_rows) = (cube.shape.rows, cube.shape.rows.div_ceil(side));
    let pools = pool_rows * cube.shape.columns.div_ceil(side);
    let mut sums = memory::zeroed::<f64>(pools * cube.shape.bins)?;
    sums.par_chunks_mut(pools).enumerate().for_each(|(bin, sums)| {
        let plane = cube.run(bin, 0..usable.len());
        for_class!(cube.class(), E => {
            let columns = plane.values::<E>().chunks(rows).zip(usable.chunks(rows));
            for (column, (counts, usable)) in columns.enumerate() {
                let parts = counts.chunks(side).zip(usable.chunks(side));
                for (sum, (counts, usable)) in sums[column / side * pool_rows..].iter_mut().zip(parts) {
                    let chosen = counts.iter().zip(usable).filter(|pair| *pair.1);
                    *sum += chosen.map(|pair| pair.0.to_double()).sum::<f64>();
                }
            }
        });
    });
    Ok(sums)
}
