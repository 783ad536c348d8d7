//! Moving a histogram onto other bins, keeping its counts.
//!
//! Its running sum is interpolated by a monotone cubic. Linear interpolation would widen a pulse by
//! an amount that depends on the shift, and pull a fitted shift towards whole bins.

/// The counts in `length` bins, each `width` old bins wide, from position `start`. Beyond its ends
/// the histogram is empty.
pub fn resample(counts: &[f64], start: f64, width: f64, length: usize) -> Vec<f64> {
    let edge = |index: usize| (start + index as f64 * width).clamp(0.0, counts.len() as f64);
    let between = |index| {
        let (from, to) = (edge(index), edge(index + 1));
        let whole: f64 = counts[from as usize..to as usize].iter().sum();
        whole + part_before(counts, to) - part_before(counts, from)
    };
    (0..length).map(between).collect()
}

/// A histogram that repeats after `cycle` bins, delayed by less than its length.
pub fn delayed(counts: &[f64], shift: f64, cycle: f64) -> Vec<f64> {
    let (margin, length) = (shift.abs() as usize + 3, counts.len());
    let before = resample(counts, cycle - margin as f64, 1.0, margin);
    let after = resample(counts, length as f64 - cycle, 1.0, margin);
    resample(
        &[&before, counts, &after].concat(),
        margin as f64 - shift,
        1.0,
        length,
    )
}

/// The counts between a position and the start of its bin.
fn part_before(counts: &[f64], position: f64) -> f64 {
    let (bin, t) = (position as usize, position.fract());
    let count_at = |bin: usize| counts.get(bin).copied().unwrap_or(0.0);
    let count = count_at(bin);
    let density_towards = |other: f64| match other * count > 0.0 {
        true => {
            (count + other) / 2.0
                * (6.0 * count.abs().min(other.abs()) / (count + other).abs()).min(1.0)
        }
        false => 0.0,
    };
    let left = density_towards(count_at(bin.wrapping_sub(1)));
    let right = density_towards(count_at(bin + 1));
    t * (count * t * (3.0 - 2.0 * t) + (1.0 - t) * (left * (1.0 - t) - right * t))
}
