//! Finding the bins at either end of a decay that the electronics left empty, or only partly filled.

use std::ops::Range;

use crate::onset::first_maximum;

/// The stretches over which the level beside a dead end is judged; a dim decay needs a long one.
const WIDTHS: [usize; 5] = [4, 8, 16, 32, 64];
/// The photons that must be missing from a dead end, for chance to be ruled out.
const LEAST_MISSING: f64 = 12.0;
/// The most bins over which the counts may roll off into a dead end.
const ROLL_OFF: usize = 3;
/// A count beside empty bins that marks them as dead by itself.
const ABRUPT: f64 = 20.0;

pub fn live_bins(decay: &[f64]) -> Range<usize> {
    // A step up to near the peak's height is a pulse. At the end it may be a long decay, cut off.
    let start = dead_bins(decay, 0.6 * decay[first_maximum(decay)], 0);
    let backwards: Vec<_> = decay[start..].iter().rev().copied().collect();
    // A period that ends within the last bin fills only a part of it.
    start..decay.len() - dead_bins(&backwards, f64::INFINITY, 1)
}

/// The least and the most of some counts.
pub fn extent(counts: &[f64]) -> [f64; 2] {
    let widen = |[least, most]: [f64; 2], &count: &f64| [least.min(count), most.max(count)];
    counts.iter().fold([f64::INFINITY, 0.0], widen)
}

/// The first bins are dead if they are all but empty, and end in a step up to an even level below
/// `ceiling`. A pulse's rise, or a tail that has died away, is no such step. Without one, up to
/// `partial` bins may still fall short.
fn dead_bins(counts: &[f64], ceiling: f64, partial: usize) -> usize {
    let mut running = vec![0.0; counts.len() + 1];
    for (bin, count) in counts.iter().enumerate() {
        running[bin + 1] = running[bin] + count;
    }
    let mean = |bins: Range<usize>| (running[bins.end] - running[bins.start]) / bins.len() as f64;
    let peak = first_maximum(counts);
    let pulse = counts[..peak]
        .iter()
        .position(|&count| count > ceiling)
        .unwrap_or(peak);
    let is_step = |dead: usize, width: usize| {
        let [near, far] = [dead, dead + width].map(|start| mean(start..start + width));
        let level = near * (near / far).min(1.0);
        (0.4..2.5).contains(&(near / far))
            && level * dead.min(width) as f64 > LEAST_MISSING
            && mean(0..dead) < 0.05 * level
            && mean(dead.saturating_sub(4)..dead) < 0.1 * level
            && mean(dead..dead + 4) > 0.5 * near
            && mean(dead + 2 * width..counts.len().min(dead + 3 * width)) > 0.4 * near
    };
    let has_step = |&dead: &usize| {
        WIDTHS
            .iter()
            .any(|&width| dead + 2 * width <= pulse && is_step(dead, width))
    };
    let empty = counts.iter().position(|&count| count != 0.0);
    let before_abrupt = empty.filter(|&bin| counts[bin] >= ABRUPT && bin < peak);
    let dead = (1..pulse).rfind(has_step).or(before_abrupt).unwrap_or(0);

    let falls_short = |bin: usize| {
        let Some(next) = counts[..pulse].get(bin + 1..bin + 5) else {
            return false;
        };
        let [least, most] = extent(next);
        let noise = 4.0 * least.sqrt();
        most < 1.3 * least + noise && counts[bin] < 0.85 * least - noise
    };
    let reach = if dead > 0 { ROLL_OFF } else { partial };
    (dead..dead + reach)
        .rfind(|&bin| falls_short(bin))
        .map_or(dead, |last| last + 1)
}
