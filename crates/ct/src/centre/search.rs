//! The shift of the columns that makes opposite rays agree: a sweep across the whole panel, then
//! least squares.

use lumex_base::{Monitor, Result};
use rayon::prelude::*;

use super::cannot_tell;
use super::orbit::Orbit;
use super::pairs::{Pair, pairs};
use super::sinogram::Sinogram;

/// The sweep sees the panel as about this many columns.
const SWEEP_COLUMNS: usize = 256;
const SWEEP_PAIRS: usize = 1 << 14;
const FIT_PAIRS: usize = 1 << 17;
const FEWEST_PAIRS: usize = 12;
/// The sweep starts with the axis this many columns within the panel.
const LEAST_OVERLAP: f64 = 3.0;
/// As shares of the sinogram's variance: a mean squared difference below the first counts as
/// perfect, so that air is no match, and one above the second as no agreement at all.
const PERFECT_MATCH: f64 = 1e-4;
const WORST_MATCH: f64 = 0.3;
/// The best score must beat by this factor all that are an eighth of the panel away.
const CLEAR_LEAD: f64 = 2.0;
/// In pixels.
const FINEST_STEP: f64 = 0.25;
const LARGEST_UNCERTAINTY: f64 = 1.0;

const NO_MATCH: &str = "opposite rays agree at no one offset. proj must hold line integrals of \
                        an object that crosses the plane of the source, the angles must be in \
                        degrees, and the axis must lie well within the panel";

impl Pair {
    fn is_on_panel(&self, shift: f64, margin: f64, width: usize) -> bool {
        let allowed = shift + margin..=shift + (width - 1) as f64 - margin;
        (self.columns.iter()).all(|&column| allowed.contains(&f64::from(column)))
    }

    /// The ray's value, and its opposite's.
    fn values(&self, sinogram: &Sinogram, shift: f64) -> (f64, f64) {
        let at = |i: usize| sinogram.sample(self.stations[i], f64::from(self.columns[i]) - shift);
        let (own, first, second) = (at(0), at(1), at(2));
        (own, first + f64::from(self.weight) * (second - first))
    }
}

/// In pixels.
#[derive(Clone, Copy)]
pub struct Estimate {
    /// How far the columns lie before where the geometry puts them.
    pub shift: f64,
    /// Its standard error.
    pub uncertainty: f64,
}

pub fn best_shift(orbit: &Orbit, sinogram: &Sinogram, monitor: &Monitor) -> Result<Estimate> {
    let (width, bin) = (sinogram.width, sinogram.width.div_ceil(SWEEP_COLUMNS));
    let rough = pairs(orbit, (width - 1) as f64 / 2.0, bin as f64, SWEEP_PAIRS);
    require_pairs(orbit, &rough)?;
    let guess = sweep(
        orbit,
        &sinogram.smoothed(bin, monitor)?,
        &rough,
        bin as f64,
        monitor,
    )?;
    let overlap = (orbit.axis - guess).min((width - 1) as f64 - orbit.axis + guess);
    // Interpolation between views holds for detail that moves little from one to the next, and
    // extrapolation only for much coarser detail.
    let extrapolated = rough.iter().filter(|pair| pair.weight < 0.0).count() as f64;
    let motion = orbit.step * width as f64 / 2.0;
    let radius = motion * (0.5 + 1.5 * extrapolated / rough.len() as f64);
    let radius = radius.min(overlap / 8.0).max(1.0).round();
    let fit = Fit {
        sinogram: sinogram.smoothed(radius as usize, monitor)?,
        pairs: pairs(
            orbit,
            overlap + bin as f64,
            radius.div_euclid(2.0).max(1.0),
            FIT_PAIRS,
        ),
        radius,
    };
    fit.settle(guess, bin as f64 / 2.0, monitor)
}

fn require_pairs(orbit: &Orbit, pairs: &[Pair]) -> Result<()> {
    if pairs.len() < FEWEST_PAIRS {
        let degrees = (orbit.step * (orbit.stations.len() - 1) as f64).to_degrees();
        return Err(cannot_tell(format!(
            "no rays are measured from both ends. That takes half a turn, in steps of 30 degrees \
             at most, but the {} angles span {degrees:.1} degrees",
            orbit.stations.len()
        )));
    }
    Ok(())
}

/// The best of the shifts half a `bin` apart that keep the axis on the panel.
fn sweep(
    orbit: &Orbit,
    sinogram: &Sinogram,
    pairs: &[Pair],
    bin: f64,
    monitor: &Monitor,
) -> Result<f64> {
    let last_column = (sinogram.width - 1) as f64;
    let (air, variance) = sinogram.spread();
    let score = |shift: f64| {
        let (mut count, mut misfit, mut energy) = (0, 0.0, 0.0);
        for pair in (pairs.iter()).filter(|pair| pair.is_on_panel(shift, bin, sinogram.width)) {
            let (own, opposite) = pair.values(sinogram, shift);
            misfit += (own - opposite).powi(2) + PERFECT_MATCH * variance;
            energy += (own - air).powi(2) + (opposite - air).powi(2);
            count += 1;
        }
        // Of two matches, the one with more rays is less likely to be chance.
        let score = misfit / (energy * (count as f64).sqrt());
        let counts = count >= FEWEST_PAIRS && score.is_finite();
        (monitor.check()).map(|()| if counts { score } else { f64::INFINITY })
    };
    let (margin, step) = (LEAST_OVERLAP.max(2.0 * bin), bin / 2.0);
    let count = ((last_column - 2.0 * margin) / step) as usize + 1;
    let shift = |index: usize| orbit.axis - margin - index as f64 * step;
    let scores = (0..count).into_par_iter().map(|index| score(shift(index)));
    let scores = scores.collect::<Result<Vec<_>>>()?;
    let best = (0..count).min_by(|&a, &b| scores[a].total_cmp(&scores[b]));
    let best = best.expect("the panel is wider than its margins");
    let is_rival = |other: usize| {
        other.abs_diff(best) > count / 8 + 2 && scores[other] <= CLEAR_LEAD * scores[best]
    };
    let is_inner =
        (1..count - 1).contains(&best) && (scores[best - 1] + scores[best + 1]).is_finite();
    (is_inner && !(0..count).any(is_rival))
        .then(|| shift(best))
        .ok_or_else(|| cannot_tell(NO_MATCH))
}

struct Fit {
    sinogram: Sinogram,
    pairs: Vec<Pair>,
    /// Of the smoothing.
    radius: f64,
}

impl Fit {
    /// The mean squared difference at `shift` and a step to either side, over the same pairs, and
    /// how many those are.
    fn misfits(&self, shift: f64, step: f64) -> ([f64; 3], usize) {
        let (margin, width) = (1.5 * self.radius + step, self.sinogram.width);
        let add = |(a, count): ([f64; 3], usize), (b, more): ([f64; 3], usize)| {
            ([a[0] + b[0], a[1] + b[1], a[2] + b[2]], count + more)
        };
        let squares = |pair: &Pair| {
            let values = [-step, 0.0, step].map(|side| pair.values(&self.sinogram, shift + side));
            (values.map(|(own, opposite)| (own - opposite).powi(2)), 1)
        };
        let sum = |pairs: &[Pair]| {
            let usable = pairs
                .iter()
                .filter(|pair| pair.is_on_panel(shift, margin, width));
            usable.map(squares).fold(Default::default(), add)
        };
        let parts: Vec<_> = self.pairs.par_chunks(4096).map(sum).collect();
        let (sums, count) = parts.into_iter().fold(Default::default(), add);
        (sums.map(|sum| sum / count as f64), count)
    }

    /// Follows parabolas through ever closer points.
    fn settle(&self, mut shift: f64, mut step: f64, monitor: &Monitor) -> Result<Estimate> {
        for _ in 0..64 {
            monitor.check()?;
            let ([before, here, after], count) = self.misfits(shift, step);
            let bend = (before - 2.0 * here + after).max(f64::MIN_POSITIVE);
            if count < FEWEST_PAIRS {
                break;
            }
            let steps = ((before - after) / (2.0 * bend)).clamp(-1.0, 1.0);
            shift += steps * step;
            if steps.abs() > 0.6 {
                continue;
            } else if step > FINEST_STEP {
                step /= 2.0;
                continue;
            } else if here > WORST_MATCH * self.sinogram.spread().1 {
                break;
            }
            // Each line is in two pairs, and smoothing ties about seven of them together.
            let uncertainty = step * (2.0 * here / bend * 14.0 / count as f64).sqrt();
            return match uncertainty <= LARGEST_UNCERTAINTY {
                true => Ok(Estimate { shift, uncertainty }),
                false => Err(cannot_tell(format!(
                    "the rays that are measured twice leave it uncertain by {uncertainty:.1} \
                     pixels, as they are too few, too noisy or without features"
                ))),
            };
        }
        Err(cannot_tell(NO_MATCH))
    }
}
