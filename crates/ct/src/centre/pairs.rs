//! Pairing each ray with its opposite, which is interpolated between two views.

use std::f64::consts::{PI, TAU};

use rayon::prelude::*;

use super::orbit::{Orbit, SAME_ANGLE};

/// Opposites are interpolated across a gap of this many steps and radians at most.
const WIDEST_GAP: (f64, f64) = (3.0, 31.0 * PI / 180.0);
/// They are extrapolated this far beyond a scan's ends, which a half turn needs.
const FARTHEST_REACH: (f64, f64) = (1.25, 6.5 * PI / 180.0);
/// Rays that pass the source more obliquely than this sine are left out.
const WIDEST_FAN: f64 = 0.9;

/// A ray, and its opposite in two views.
#[derive(Clone, Copy)]
pub struct Pair {
    pub stations: [u32; 3],
    pub columns: [f32; 3],
    /// The share of the last in the opposite.
    pub weight: f32,
}

/// The two stations that give the view at an angle, and the share of the second.
fn neighbours(orbit: &Orbit, angle: f64) -> Option<([usize; 2], f64)> {
    let (stations, count) = (&orbit.stations, orbit.stations.len());
    let angle = angle.rem_euclid(TAU);
    let after = stations.partition_point(|station| station.angle < angle) % count;
    let before = (after + count - 1) % count;
    let behind = (angle - stations[before].angle).rem_euclid(TAU);
    let ahead = (stations[after].angle - angle).rem_euclid(TAU);
    let limit = |(steps, radians): (f64, f64)| radians.min(steps * orbit.step);
    let (end, inwards, beyond) = match behind < ahead {
        true => (before, count - 1, behind),
        false => (after, 1, ahead),
    };
    if beyond < SAME_ANGLE {
        return Some(([end, end], 0.0));
    } else if behind + ahead <= limit(WIDEST_GAP) {
        return Some(([before, after], behind / (behind + ahead)));
    } else if beyond > limit(FARTHEST_REACH) {
        return None;
    }
    // A short baseline would magnify the noise.
    let inner = (1..count.min(8)).map(|steps| (end + steps * inwards) % count);
    let baseline = |other: usize| {
        let turn = (stations[other].angle - stations[end].angle).abs();
        turn.min(TAU - turn)
    };
    let other = inner
        .into_iter()
        .find(|&other| baseline(other) > 0.7 * beyond)?;
    (baseline(other) <= limit(WIDEST_GAP)).then(|| ([end, other], -beyond / baseline(other)))
}

fn pair(orbit: &Orbit, station: usize, distance: f64) -> Option<Pair> {
    let own = &orbit.stations[station];
    let fan_sin = Some(distance * own.curvature).filter(|sin| sin.abs() < WIDEST_FAN)?;
    let ([first, second], weight) = neighbours(orbit, own.angle + PI - 2.0 * fan_sin.asin())?;
    let opposite = |other: usize| orbit.stations[other].pixel(-distance)[0];
    Some(Pair {
        stations: [station, first, second].map(|index| index as u32),
        columns: [own.pixel(distance)[0], opposite(first), opposite(second)].map(|u| u as f32),
        weight: weight as f32,
    })
}

/// About `most` pairs at most, for rays `spacing` pixels apart and within `reach` pixels of the
/// axis. Views are left out evenly if there would be more.
pub fn pairs(orbit: &Orbit, reach: f64, spacing: f64, most: usize) -> Vec<Pair> {
    let of_station = |station: usize, spacing: f64| {
        let count = (reach / spacing) as i64;
        (-count..=count).filter_map(move |i| pair(orbit, station, i as f64 * spacing * orbit.pitch))
    };
    let has_pairs = |&station: &usize| of_station(station, reach / 8.0).next().is_some();
    let useful: Vec<_> = (0..orbit.stations.len())
        .into_par_iter()
        .filter(has_pairs)
        .collect();
    let stride = (useful.len() as f64 * 2.0 * reach / spacing / most as f64).ceil() as usize;
    (useful.par_iter().step_by(stride.max(1)))
        .flat_map_iter(|&station| of_station(station, spacing))
        .collect()
}
