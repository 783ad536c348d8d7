//! The bins of a tail fit and their delays, from the image's summed decay.

use std::ops::Range;

use lumex_base::Result;

use super::live::live_bins;
use crate::decays::Timing;
use crate::onset::{Pulse, first_maximum};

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
    if !repeats && pulse.edge + pulse.rise > live.len() as f64 - 0.5 {
        // The rise wraps round the window, as it does after alignment.
        zero -= live.len() as f64;
    }

    // The response reaches about twice as far from the edge as the peak does.
    let cycle = timing.period().unwrap_or(bins as f64);
    let begin = (2.0 * pulse.rise + pulse.edge - pulse.centre).min(cycle.min(bins as f64) / 4.0);
    let end = cycle - (2.0 * pulse.rise + 1.0 + pulse.centre - pulse.edge).min(cycle / 8.0);
    // What precedes an early pulse adds little, and is right only if the frequency is.
    let wraps = repeats || (timing.period().is_some() && zero > bins as f64 / 4.0);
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
                // There is no tail to speak of, which each pixel's status will say.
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

/// Whether the counts, smoothed, clearly climb from low to high more than once round the window.
fn has_several_pulses(decay: &[f64]) -> bool {
    let (bins, width) = (decay.len(), decay.len().div_ceil(32));
    let smooth = |start: usize| (start..start + width).map(|bin| decay[bin % bins]).sum();
    let sums: Vec<f64> = (0..bins).step_by(width.div_ceil(4)).map(smooth).collect();
    let peak = first_maximum(&sums);
    let least = sums.iter().copied().fold(f64::INFINITY, f64::min);
    let height = |sum: &f64| (sum - least) / (sums[peak] - least);
    let mut states: Vec<_> = (sums[peak..].iter().chain(&sums[..=peak]).map(height))
        .filter_map(|height| (!(0.3..0.7).contains(&height)).then_some(height > 0.5))
        .collect();
    states.dedup();
    sums[peak] - least > 10.0 * sums[peak].sqrt() && states.len() > 3
}

/// A hot bin that the user has left out must not be taken for the pulse.
fn remove_spikes(summed: &mut [f64], window: &Range<usize>) {
    let bins = summed.len();
    for bin in (0..bins).filter(|bin| !window.contains(bin)) {
        let [before, after] = [bin + bins - 1, bin + 1].map(|bin| summed[bin % bins].max(0.0));
        if summed[bin] > 3.0 * before.max(after) + 5.0 {
            summed[bin] = (before * after).sqrt();
        }
    }
}
