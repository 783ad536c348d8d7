//! Where in a summed decay the laser's pulse lies. Positions are in bins, counted from 0.

use crate::decays::Timing;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// The first maximum.
    Peak,
    /// Half-way up the rise, which moves far less with the lifetime.
    Edge,
}

impl Method {
    pub const NAMES: [(&str, Self); 2] = [("peak", Self::Peak), ("edge", Self::Edge)];

    pub fn locate(self, decay: &[f64], timing: Timing) -> f64 {
        match self {
            Self::Peak => first_maximum(decay) as f64,
            Self::Edge => Pulse::find(decay, timing).edge,
        }
    }
}

pub fn first_maximum(decay: &[f64]) -> usize {
    let higher = |best: usize, bin: usize| if decay[bin] > decay[best] { bin } else { best };
    (0..decay.len()).fold(0, higher)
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
}

impl Pulse {
    pub fn find(decay: &[f64], timing: Timing) -> Self {
        let cycle = (timing.repeating_period(decay.len())).unwrap_or(decay.len() as f64);
        let (phases, counts) = by_phase(decay, cycle);
        let peak = first_maximum(&counts);
        let least = counts.iter().copied().fold(f64::INFINITY, f64::min);
        let half = (least + counts[peak]) / 2.0;
        if half <= least {
            return Self {
                edge: 0.0,
                rise: 0.0,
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
        Self {
            edge,
            rise: (phases[peak] - edge).rem_euclid(cycle),
        }
    }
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
