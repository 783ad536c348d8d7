//! What is fitted once for the whole image, from sums of its pixels: the shift, and shared
//! lifetimes.

use lumex_base::{Array, Element, Monitor, Result, for_class, memory};
use rayon::prelude::*;

use super::linear::{Factors, Vector, dot};
use super::model::Source;
use super::problem::{MOST_COMPONENTS, Problem, Status, Unknowns};
use super::search::{Local, Outcome, Search, free_lifetimes, resolution};
use super::{Fit, cpu};
use crate::decays::Cube;
use crate::onset::Pulse;

/// The drop in deviance for which the summed decay is granted one more component. Pixels differ, so
/// their sum may need it, and its absence would bend the shift.
const SIGNIFICANT: f64 = 16.0;
/// Each pixel's own amplitudes and background would bias shared lifetimes, by more the dimmer it
/// is. So squares of pixels are summed to about this many photons, within bounds on their number.
const POOL_PHOTONS: f64 = 50_000.0;
const POOLS: [f64; 2] = [64.0, 1024.0];

/// Lifetimes for every pixel to take as fixed.
pub struct Shared {
    pub log_lifetimes: [f64; MOST_COMPONENTS],
    pub variances: [f64; MOST_COMPONENTS],
    pub status: Status,
}

/// The pixels of the mask whose counts in the window are all valid.
fn usable(fit: &Fit, problem: &Problem) -> Result<Vec<bool>> {
    const BLOCK: usize = 4096;
    let cube = fit.decays.cube;
    let mut usable = memory::filled(cube.shape.pixels(), true)?;
    if let Some(mask) = &fit.mask {
        usable.copy_from_slice(mask);
    }
    if cube.class().is_float() || cube.class().image_range()[0] < 0.0 {
        usable.par_chunks_mut(BLOCK).enumerate().for_each(|(block, usable)| {
            for bin in problem.bins() {
                let run = cube.run(bin, block * BLOCK..block * BLOCK + usable.len());
                for_class!(cube.class(), E => for (is, count) in usable.iter_mut().zip(run.values::<E>()) {
                    *is &= (0.0..f64::INFINITY).contains(&count.to_double());
                });
            }
        });
    }
    Ok(usable)
}

/// For a sum of pixels, a fixed background other than none is no longer known.
fn for_sums(mut unknowns: Unknowns) -> Unknowns {
    unknowns.least_photons = 0.0;
    if unknowns.background != 0.0 {
        unknowns.background = f64::NAN;
    }
    unknowns
}

/// Fits decays that are stored as a cube's are. One that is empty gives `None`.
fn fit_sums(problem: &Problem, sums: &[f64], monitor: &Monitor) -> Result<Vec<Option<Search>>> {
    let bins = problem.model.delays.len();
    let shape = [sums.len() / bins, 1, bins];
    let cube = Cube::new("sums", Array::new(&shape, sums))?;
    let mut searches = vec![None; shape[0]];
    let keep = |outcome: Outcome| outcome.search.cloned();
    cpu::fit::<f64, _>(problem, cube, None, &mut searches, keep, monitor)?;
    Ok(searches)
}

/// The delay of the excitation, in bins, that best fits the summed decay.
pub fn shift(fit: &Fit, source: &Source, monitor: &Monitor) -> Result<f64> {
    let unshifted = source.delayed(0.0)?;
    let usable = usable(fit, &Problem::new(&unshifted, fit.unknowns)?)?;
    let summed = fit.decays.cube.summed(Some(&usable));
    let (pulse, period) = (Pulse::find(&summed, fit.decays.timing), source.period());
    let guess = pulse.edge - source.pulse.edge;
    let guess = guess - period * (guess / period).round();
    let spacing = (source.pulse.rise / 4.0).max(0.25);

    let best_for = |unknowns: Unknowns| {
        minimise(guess, spacing, |shift| {
            let Ok(model) = source.delayed(shift) else {
                return Ok(f64::INFINITY);
            };
            let Ok(problem) = Problem::new(&model, unknowns) else {
                return Ok(f64::INFINITY);
            };
            let search = fit_sums(&problem, &summed, monitor)?.remove(0);
            Ok(search.map_or(f64::INFINITY, |search| search.local.deviance))
        })
    };
    let mut unknowns = for_sums(fit.unknowns);
    let [mut shift, deviance] = best_for(unknowns)?;
    if unknowns.components < MOST_COMPONENTS {
        unknowns.components += 1;
        let richer = best_for(unknowns)?;
        if richer[1] < deviance - SIGNIFICANT {
            shift = richer[0];
        }
    }
    Ok(if deviance.is_finite() { shift } else { 0.0 })
}

/// The least of a function and where it lies: on a grid around a guess, then by golden sections.
fn minimise(guess: f64, spacing: f64, value: impl Fn(f64) -> Result<f64>) -> Result<[f64; 2]> {
    const GOLDEN: f64 = 0.381_966;
    let mut best = [guess, f64::INFINITY];
    for step in -10..=10 {
        let at = guess + f64::from(step) * spacing;
        best = Some([at, value(at)?])
            .filter(|point| point[1] < best[1])
            .unwrap_or(best);
    }
    let (mut near, mut far) = (best[0] - spacing, best[0] + spacing);
    while (far - near).abs() > 1e-3 * spacing {
        if (near - best[0]).abs() > (far - best[0]).abs() {
            (near, far) = (far, near);
        }
        let at = best[0] + GOLDEN * (far - best[0]);
        match value(at)? {
            lower if lower < best[1] => (near, best) = (best[0], [at, lower]),
            _ => far = at,
        }
    }
    Ok(best)
}

/// The decays of squares of `side` pixels.
fn pool(cube: Cube, usable: &[bool], side: usize) -> Result<Vec<f64>> {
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

/// The lifetimes that best fit all pools together, each with its own amplitudes and background; or
/// `None` if none is free or there are no photons.
pub fn lifetimes(fit: &Fit, problem: &Problem, monitor: &Monitor) -> Result<Option<Shared>> {
    let (cube, usable) = (fit.decays.cube, usable(fit, problem)?);
    let mut pooled = Problem::new(problem.model, fit.unknowns)?;
    pooled.unknowns = for_sums(fit.unknowns);
    let free = free_lifetimes(problem);
    let whole = fit_sums(&pooled, &cube.summed(Some(&usable)), monitor)?.remove(0);
    let Some(whole) = whole.filter(|_| free != 0) else {
        return Ok(None);
    };

    let pixels = usable.iter().filter(|&&is| is).count() as f64;
    let wanted = (whole.photons / POOL_PHOTONS).clamp(POOLS[0], POOLS[1]);
    // A sparse mask or a thin image must not make the pools too many.
    let are_few = |&side: &usize| {
        (cube.shape.rows.div_ceil(side) * cube.shape.columns.div_ceil(side)) as f64
            <= 4.0 * POOLS[1]
    };
    let side = ((pixels / wanted).sqrt().max(1.0) as usize..).find(are_few);
    let sums = pool(cube, &usable, side.expect("one pool is few"))?;

    let (components, first) = (fit.unknowns.components, 1 + fit.unknowns.components);
    let mut search = Search::new(
        problem,
        free,
        whole.trial,
        whole.photons,
        resolution::<f64>(),
    );
    let status = loop {
        pooled.unknowns.log_lifetimes[..components]
            .copy_from_slice(&search.trial[first..][..components]);
        let mut total = Local::default();
        for pool in fit_sums(&pooled, &sums, monitor)?.iter().flatten() {
            add_profile(&mut total, pool, first..first + components);
        }
        if let Some(status) = search.advance(&total) {
            break status;
        }
    };
    let mut log_lifetimes = fit.unknowns.log_lifetimes;
    log_lifetimes[..components].copy_from_slice(&search.trial[first..][..components]);
    let variances = search.variances();
    let is_loose = problem.is_undetermined(&log_lifetimes, &variances);
    Ok(Some(Shared {
        log_lifetimes,
        variances,
        status: if status == Status::Converged && is_loose {
            Status::Undetermined
        } else {
            status
        },
    }))
}

/// Adds a pool's deviance as a function of the lifetimes alone, its other parameters following.
fn add_profile(total: &mut Local, pool: &Search, lifetimes: std::ops::Range<usize>) {
    let Local {
        deviance,
        score,
        information,
    } = &pool.local;
    let factors = Factors::new(information, pool.loose(), 0.0, resolution::<f64>());
    total.deviance += deviance;
    for a in lifetimes.clone() {
        let following: Vector = factors.solve(&information[a]);
        total.score[a] += score[a] - dot(&following, score);
        for b in lifetimes.clone() {
            total.information[a][b] += information[a][b] - dot(&following, &information[b]);
        }
    }
}
