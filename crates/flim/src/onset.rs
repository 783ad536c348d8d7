//! Where in a summed decay the laser's pulse lies. Positions are in bins, counted from 0.

use crate::decays::Timing;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// The first maximum.
    Peak,
    /// The pulse's centre as the rising edge shows it, which hardly moves with the lifetime.
    Edge,
}

impl Method {
    pub const NAMES: [(&str, Self); 2] = [("peak", Self::Peak), ("edge", Self::Edge)];

    pub fn locate(self, decay: &[f64], timing: Timing) -> f64 {
        match self {
            Self::Peak => first_maximum(decay) as f64,
            Self::Edge => Pulse::find(decay, timing).centre,
        }
    }
}

pub fn first_maximum(decay: &[f64]) -> usize {
    let higher = |best: usize, bin: usize| if decay[bin] > decay[best] { bin } else { best };
    (0..decay.len()).fold(0, higher)
}

/// Whether counts are whole numbers, and so have Poisson's noise. Others are scaled or exact.
pub fn are_photons(decay: &[f64]) -> bool {
    decay.iter().all(|count| count.fract() == 0.0)
}

/// The pulse of a decay that repeats: after each laser period if the window holds several, else
/// after the window.
#[derive(Debug, Clone, Copy)]
pub struct Pulse {
    /// Where the counts, joined by straight lines, cross half-way from their least to their most.
    /// It is at least -1 and less than the time of repetition.
    pub edge: f64,
    /// From there to the maximum.
    pub rise: f64,
    /// The mean time of the excitation, which lies between the two.
    pub centre: f64,
}

impl Pulse {
    /// Whether the rise runs over the end of so many bins, as it does after alignment.
    pub fn wraps(self, bins: usize) -> bool {
        self.edge + self.rise > bins as f64 - 0.5
    }

    pub fn find(decay: &[f64], timing: Timing) -> Self {
        let cycle = (timing.repeating_period(decay.len())).unwrap_or(decay.len() as f64);
        let (mut phases, mut counts) = by_phase(decay, cycle);
        if are_photons(decay) {
            // The maximum of sparse counts is noise, so neighbours are joined while enough points remain.
            let is_sparse = |counts: &[f64]| match counts[first_maximum(counts)] {
                ..20.0 => counts.len() >= 64,
                ..100.0 => counts.len() >= 256,
                _ => false,
            };
            while is_sparse(&counts) {
                let mean = |pair: &[f64]| pair.iter().sum::<f64>() / pair.len() as f64;
                phases = phases.chunks(2).map(mean).collect();
                counts = counts.chunks(2).map(|pair| 2.0 * mean(pair)).collect();
            }
        }
        let peak = first_maximum(&counts);
        let least = counts.iter().copied().fold(f64::INFINITY, f64::min);
        let half = (least + counts[peak]) / 2.0;
        if half <= least {
            return Self {
                edge: 0.0,
                rise: 0.0,
                centre: 0.0,
            };
        }

        // Going back from the peak, the bright stretch begins where its summed excess over half
        // height is greatest. Unlike the first dip below it, this is not fooled by noise. Dim points
        // count only while they belong to this rise.
        let length = counts.len();
        let back = |steps: usize| (peak + length - steps % length) % length;
        let (mut excess, mut most, mut steps) = (0.0, 0.0, 0);
        for step in 1..length {
            excess += counts[back(step)] - half;
            if excess > most {
                (most, steps) = (excess, step);
            } else if excess < most - 4.0 * (half - least) {
                break;
            }
        }
        let (above, below) = (back(steps), back(steps + 1));
        let spacing = (phases[above] - phases[below]).rem_euclid(cycle);
        let share = (counts[above] - half) / (counts[above] - counts[below]);
        let edge = phases[above] - spacing * if share.is_finite() { share } else { 0.0 };
        let rise = (phases[peak] - edge).rem_euclid(cycle);
        // On a long decay's flat top, noise puts the maximum late; the climb to three quarters is firmer.
        let is_high = |&index: &usize| counts[index % length] >= (half + counts[peak]) / 2.0;
        let climb = (above..above + length).find(is_high).map_or(rise, |index| {
            (phases[index % length] - edge).rem_euclid(cycle)
        });
        let lead = (3.0 * rise.min(4.0 * climb) + 1.0).min(cycle / 4.0);
        let time = |phase: &f64| (phase - edge + lead).rem_euclid(cycle) - lead;
        let mut points: Vec<_> = phases.iter().map(time).zip(counts).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let delay = centre_after_edge(&points, 2.0 * lead / 3.0, half);
        Self {
            edge,
            rise,
            centre: edge + delay.map_or(0.0, |delay| delay.min(rise).max(0.0)),
        }
    }
}

/// The half height comes early, the more so the briefer the decay. Taking the decay after the
/// response's `reach` for one exponential, its mean time less that lifetime does not. `points` are
/// times after the edge, ascending, with their counts.
fn centre_after_edge(points: &[(f64, f64)], reach: f64, half: f64) -> Option<f64> {
    let first = points.partition_point(|point| point.0 < -reach).max(1);
    let end = points.partition_point(|point| point.0 < reach);
    let bright = points.iter().filter(|point| point.1 > half).count();
    let width = bright
        .min(end.saturating_sub(first))
        .min((points.len() - end) / 2);
    if width == 0 {
        return None;
    }
    let border = |index: usize| (points[index - 1].0 + points[index.min(points.len() - 1)].0) / 2.0;
    let area = |index: usize, background: f64| {
        (points[index].1 - background) * (border(index + 1) - border(index))
    };
    // The decay's rate, and its level where the response ends.
    let tail = |background: f64| {
        let sum = |start: usize| {
            (start..start + width)
                .map(|index| area(index, background))
                .sum::<f64>()
        };
        let (near, span) = (sum(end), border(end + width) - border(end));
        let fall = (near / sum(end + width).max(1e-3 * near)).ln().max(1e-3);
        (fall / span, near * fall / span / -(-fall).exp_m1())
    };

    // Before the rise lie the background and what the last pulse left.
    let floor = points[..first].iter().map(|point| point.1).sum::<f64>() / first as f64;
    let ((rate, level), cycle) = (tail(0.0), points[points.len() - 1].0 - points[0].0);
    let left = floor.min(level * (-rate * (cycle - 2.0 * reach)).exp());
    let (rate, level) = tail(floor - left);
    let photons: f64 = (first..end).map(|index| area(index, floor - left)).sum();
    let moment: f64 = (first..end)
        .map(|index| area(index, floor - left) * points[index].0)
        .sum();
    let time = rate * moment - photons + level * border(end) - left * border(first);
    Some(time / (rate * photons + level - left)).filter(|time| time.is_finite())
}

/// The bins in order of their phase in a cycle, with those of one phase averaged. A period of 62.5
/// bins, twice in a window, thus gives a point every half bin.
fn by_phase(decay: &[f64], cycle: f64) -> (Vec<f64>, Vec<f64>) {
    const SAME: f64 = 1e-3;
    let phase = |bin: usize| (bin as f64 + SAME) % cycle - SAME;
    let mut points: Vec<_> = (decay.iter().enumerate())
        .map(|(bin, &n)| (phase(bin), n))
        .collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mean = |same: &[(f64, f64)]| {
        (
            same[0].0,
            same.iter().map(|point| point.1).sum::<f64>() / same.len() as f64,
        )
    };
    points.chunk_by(|a, b| b.0 - a.0 < SAME).map(mean).unzip()
}
