//! The bins of a tail fit and their delays, from the image's summed decay.

use std::ops::Range;

use lumex_base::Result;

use super::live::{extent, live_bins};
use crate::decays::Timing;
use crate::onset::{Pulse, are_photons, first_maximum};

/// The time in bins from its pulse to the start of each bin, or NaN for a bin that
/// is not used. `time_zero` replaces the rising edge as the pulse's time.
pub fn delays(
    mut summed: Vec<f64>,
    timing: Timing,
    window: Option<Range<usize>>,
    time_zero: Option<f64>,
) -> Result<Vec<f64>> {
    let bins = summed.len();
    if let Some(window) = &window {
        remove_spikes(&mut summed, window);
    }
    let live = live_bins(&summed);
    if window.is_none() && has_several_pulses(&summed[live.clone()]) {
        timing.require_period(
            "a tail fit of a window that holds several pulses, unless Window picks one tail,",
        )?;
    }
    let repeats = timing.repeating_period(bins).is_some();
    let pulse = Pulse::find(&summed[live.clone()], timing);
    // A bin's count stands for its middle.
    let mut zero = live.start as f64 + pulse.centre + 0.5;
    if !repeats && pulse.wraps(live.len()) {
        zero -= live.len() as f64;
    } else if window.is_none()
        && zero > 0.75 * bins as f64
        && stands_out(&smoothed(&summed), &summed)
    {
        timing
            .require_period("a tail fit of a pulse late in the window, unless Window is given,")?;
    }

    // The response reaches about twice as far from the edge as the peak does.
    let cycle = timing.period().unwrap_or(bins as f64);
    let begin = (2.0 * pulse.rise + pulse.edge - pulse.centre).min(cycle.min(bins as f64) / 4.0);
    let end = cycle - (2.0 * pulse.rise + 1.0 + pulse.centre - pulse.edge).min(cycle / 8.0);
    // What precedes an early pulse adds little, and is right only if the frequency is.
    let wraps = repeats || (timing.period().is_some() && zero > bins as f64 / 2.0);
    let delay = |bin: usize| match wraps {
        true => (bin as f64 - zero - end).rem_euclid(cycle) + end - cycle,
        false => bin as f64 - zero,
    };

    let mut delays = vec![f64::NAN; bins];
    let is_one_tail = |window: &Range<usize>| delay(window.start) + window.len() as f64 <= cycle;
    match window {
        Some(window) if !repeats || is_one_tail(&window) => {
            let first = delay(window.start);
            (delays[window].iter_mut().zip(0..)).for_each(|(d, k)| *d = first + f64::from(k));
        }
        window => {
            let is_tail = |bin: &usize| delay(*bin) >= begin && delay(*bin) + 1.0 <= end;
            let chosen = window.unwrap_or(live);
            if chosen.clone().filter(is_tail).count() > 3 {
                chosen
                    .filter(is_tail)
                    .for_each(|bin| delays[bin] = delay(bin));
            } else {
                // The counts show no decay, so any bins will do for finding that out.
                (delays[chosen].iter_mut().zip(0..)).for_each(|(delay, k)| *delay = f64::from(k));
            }
        }
    }
    if let Some(time_zero) = time_zero {
        let cycles = if wraps {
            ((zero - time_zero) / cycle).round()
        } else {
            0.0
        };
        delays
            .iter_mut()
            .for_each(|delay| *delay += zero - time_zero - cycles * cycle);
    }
    Ok(delays)
}

/// Overlapping sums of a 32nd of the window.
fn smoothed(decay: &[f64]) -> Vec<f64> {
    let (bins, width) = (decay.len(), decay.len().div_ceil(32));
    let sum = |start: usize| (start..start + width).map(|bin| decay[bin % bins]).sum();
    (0..bins).step_by(width.div_ceil(4)).map(sum).collect()
}

/// Whether a decay's [`smoothed`] sums vary by more than noise.
fn stands_out(sums: &[f64], decay: &[f64]) -> bool {
    let [least, most] = extent(sums);
    most - least
        > if are_photons(decay) {
            6.0 * most.sqrt()
        } else {
            0.5 * most
        }
}

/// Whether the counts clearly climb from low to high more than once round the window.
fn has_several_pulses(decay: &[f64]) -> bool {
    let sums = smoothed(decay);
    let (peak, [least, most]) = (first_maximum(&sums), extent(&sums));
    let heights = sums[peak..]
        .iter()
        .chain(&sums[..=peak])
        .map(|sum| (sum - least) / (most - least));
    let is_high = |height: f64| (!(0.2..0.65).contains(&height)).then_some(height > 0.5);
    let mut states: Vec<_> = heights.filter_map(is_high).collect();
    states.dedup();
    states.len() > 3 && stands_out(&sums, decay)
}

/// A hot bin that the user has left out must not be taken for the pulse.
fn remove_spikes(summed: &mut [f64], window: &Range<usize>) {
    let bins = summed.len();
    for bin in (0..bins).filter(|bin| !window.contains(bin)) {
        let [before, after] = [bin + bins - 1, bin + 1].map(|bin| summed[bin % bins]);
        if summed[bin] > 3.0 * before.max(after) + 5.0 {
            summed[bin] = (before * after).sqrt();
        }
    }
}
