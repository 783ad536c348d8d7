//! Lifetimes that all pixels share.

use lumex_base::{Monitor, Result};

use super::Fit;
use super::linear::{Factors, Vector, dot};
use super::pooled::{fit_sums, for_sums, pool, usable};
use super::problem::{MOST_COMPONENTS, Problem, Status};
use super::search::{Local, Search, free_lifetimes, resolution};

/// Each pixel's own amplitudes and background would bias shared lifetimes, by more the dimmer it
/// is. So squares of pixels are summed to about this many photons, or fewer if the squares would
/// then be too few to keep the image's contrast.
const POOL_PHOTONS: f64 = 50_000.0;
const DIMMEST_POOL: f64 = 5_000.0;
const POOLS: [f64; 2] = [64.0, 1024.0];

/// Lifetimes for every pixel to take as fixed.
pub struct Shared {
    pub log_lifetimes: [f64; MOST_COMPONENTS],
    pub variances: [f64; MOST_COMPONENTS],
    pub status: Status,
}

/// The lifetimes that best fit all pools together, each with its own amplitudes and background; or
/// `None` if none is free or there are no photons.
pub fn lifetimes(fit: &Fit, problem: &Problem, monitor: &Monitor) -> Result<Option<Shared>> {
    let free = free_lifetimes(problem);
    if free == 0 {
        return Ok(None);
    }
    let (cube, usable) = (fit.decays.cube, usable(fit, problem)?);
    let mut pooled = Problem::new(problem.model, fit.unknowns)?;
    pooled.unknowns = for_sums(fit.unknowns);
    let whole = fit_sums(&pooled, &cube.summed(Some(&usable)), monitor)?.remove(0);
    let Some(whole) = whole else {
        return Ok(None);
    };

    let pixels = usable.iter().filter(|&&is| is).count() as f64;
    let fewest = (whole.photons / DIMMEST_POOL).clamp(1.0, POOLS[0]);
    let wanted = (whole.photons / POOL_PHOTONS).clamp(fewest, POOLS[1]);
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
