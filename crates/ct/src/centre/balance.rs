//! A second estimate for a parallel half turn, whose pairs come from its two ends alone. The
//! centre of mass moves on a sinusoid about the axis, and every view bears on that. But it holds
//! only for a whole object on a level background, so it may just refine what the pairs have found.

use std::f64::consts::PI;

use super::orbit::Orbit;
use super::search::Estimate;
use super::sinogram::Sinogram;

const LONGEST_ARC: f64 = 1.1 * PI;
const FEWEST_VIEWS: usize = 16;
/// The panel's ends show air if they vary by less than this share of the mean profile's height.
const LEVEL_AIR: f64 = 0.01;
/// How far the pairs may be overruled: in pixels, and in their standard errors.
const LEEWAY: (f64, f64) = (0.15, 3.0);

/// The shift in pixels.
pub fn refined(orbit: &Orbit, sinogram: &Sinogram, paired: Estimate) -> f64 {
    let count = orbit.stations.len();
    let is_half_turn = count >= FEWEST_VIEWS && orbit.step * count as f64 <= LONGEST_ARC;
    let change = (is_half_turn && orbit.stations[0].curvature == 0.0)
        .then(|| air(sinogram, count))
        .flatten()
        .map(|air| imbalance(orbit, sinogram, air, paired.shift));
    let is_plausible = |change: &f64| change.abs() <= LEEWAY.0 + LEEWAY.1 * paired.uncertainty;
    paired.shift - change.filter(is_plausible).unwrap_or(0.0)
}

/// The background, if both ends of the panel show nothing else.
fn air(sinogram: &Sinogram, views: usize) -> Option<f64> {
    let (mut profile, rim) = (vec![0.0; sinogram.width], (sinogram.width / 64).max(3));
    for row in sinogram.rows() {
        (profile.iter_mut().zip(row)).for_each(|(mean, value)| *mean += value / views as f64);
    }
    let ends = || profile[..rim].iter().chain(profile.iter().rev().take(rim));
    let air = ends().sum::<f64>() / (2 * rim) as f64;
    let height = profile
        .iter()
        .fold(0.0, |most, value| (value - air).max(most));
    (ends().all(|value| (value - air).abs() < LEVEL_AIR * height)).then_some(air)
}

/// How many columns beyond the shifted axis the middle of the sinusoid lies.
fn imbalance(orbit: &Orbit, sinogram: &Sinogram, air: f64, shift: f64) -> f64 {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let without = |a: Vec<f64>, b: &[f64]| -> Vec<f64> {
        let share = dot(&a, b) / dot(b, b);
        a.iter().zip(b).map(|(a, b)| a - share * b).collect()
    };
    let wave = |of: fn(f64) -> f64| {
        orbit
            .stations
            .iter()
            .map(|s| of(s.angle))
            .collect::<Vec<_>>()
    };
    let cosines = wave(f64::cos);
    let sines = without(wave(f64::sin), &cosines);
    // The part of a constant that no sinusoid explains.
    let weights = without(without(wave(|_| 1.0), &cosines), &sines);
    let (mut moment, mut mass) = (0.0, 0.0);
    for ((row, station), weight) in sinogram.rows().zip(&orbit.stations).zip(weights) {
        let axis = station.pixel(0.0)[0] - shift;
        for (u, value) in (0..).zip(row) {
            moment += weight * (value - air) * (f64::from(u) - axis);
            mass += weight * (value - air);
        }
    }
    moment / mass
}
