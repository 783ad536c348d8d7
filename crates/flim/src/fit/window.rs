//! Choosing the bins of a fit from the image's summed decay.

use std::ops::Range;

use crate::decays::Timing;
use crate::onset::Pulse;

/// The bins between those at either end that the electronics left empty, or only partly filled.
pub fn live_bins(bins: usize, count: impl Fn(usize) -> f64) -> Range<usize> {
    let start = dead_bins(bins, &count, false);
    start..bins - dead_bins(bins - start, |back| count(bins - 1 - back), true)
}

/// Empty bins are dead only if they end in a step up to a level that chance cannot explain. A
/// pulse's rise, or a tail that has died away, is no such step.
fn dead_bins(bins: usize, count: impl Fn(usize) -> f64, may_end_in_part: bool) -> usize {
    const LEVEL_BINS: usize = 4;
    let empty = (0..bins).take_while(|&bin| count(bin) == 0.0).count();
    if empty + LEVEL_BINS >= bins {
        return 0;
    }
    let next = (1..=LEVEL_BINS).map(|offset| count(empty + offset));
    let [least, most] = next.fold([f64::INFINITY, 0.0], |[a, b], n| [a.min(n), b.max(n)]);
    let noise = 4.0 * least.sqrt();
    if least < 5.0 || most > 1.3 * least + noise {
        0
    } else if count(empty) < 0.75 * least - noise && (empty > 0 || may_end_in_part) {
        empty + 1
    } else if empty as f64 * least > 30.0 {
        empty
    } else {
        0
    }
}

/// For a tail fit: the time in bins from its pulse to the start of each bin, or NaN for a bin that
/// is not used. `time_zero` replaces the rising edge as the pulse's time.
pub fn tail(
    mut summed: Vec<f64>,
    timing: Timing,
    window: Option<Range<usize>>,
    time_zero: Option<f64>,
) -> Vec<f64> {
    let bins = summed.len();
    if let Some(window) = &window {
        remove_spikes(&mut summed, window);
    }
    let live = live_bins(bins, |bin| summed[bin]);
    let repeats = timing.repeating_period(bins).is_some();
    let pulse = Pulse::find(&summed[live.clone()], timing);
    // A bin's count stands for its middle.
    let mut zero = live.start as f64 + pulse.edge + 0.5;
    if !repeats && pulse.edge + pulse.rise > live.len() as f64 - 0.5 {
        // The rise wraps round the window, as it does after alignment.
        zero -= live.len() as f64;
    }

    // The response reaches about twice as far from the edge as the peak does.
    let cycle = timing.period().unwrap_or(bins as f64);
    let begin = (2.0 * pulse.rise).min(cycle.min(bins as f64) / 4.0);
    let end = cycle - (begin + 1.0).min(cycle / 8.0);
    // What precedes an early pulse adds little, and is right only if the frequency is.
    let wraps = repeats || (timing.period().is_some() && zero > bins as f64 / 4.0);
    let delay = |bin: usize| match wraps {
        true => (bin as f64 - zero - end).rem_euclid(cycle) + end - cycle,
        false => bin as f64 - zero,
    };

    let mut delays = vec![f64::NAN; bins];
    let is_one_tail = |window: &Range<usize>| delay(window.start) + window.len() as f64 <= cycle;
    match window {
        Some(window) if !wraps || is_one_tail(&window) => {
            let first = delay(window.start);
            (delays[window].iter_mut().zip(0..)).for_each(|(d, k)| *d = first + f64::from(k));
        }
        window => {
            let is_tail = |bin: &usize| delay(*bin) >= begin && delay(*bin) + 1.0 <= end;
            (window.unwrap_or(live).filter(is_tail)).for_each(|bin| delays[bin] = delay(bin));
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
    delays
}

/// A hot bin that the user has left out must not be taken for the pulse.
fn remove_spikes(summed: &mut [f64], window: &Range<usize>) {
    let bins = summed.len();
    for bin in (0..bins).filter(|bin| !window.contains(bin)) {
        let around = summed[(bin + bins - 1) % bins].max(summed[(bin + 1) % bins]);
        if summed[bin] > 3.0 * around + 5.0 {
            summed[bin] = around;
        }
    }
}
