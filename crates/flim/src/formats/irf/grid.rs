//! The even steps behind a column of rounded times.

use lumex_base::describe_number;

use super::table::Line;

/// In mean steps: how far a step may be from the mean, and a time from its place. A missing or
/// repeated row is further off; times rounded to a third of a step are not.
const STEP_TOLERANCE: f64 = 0.49;
const TIME_TOLERANCE: f64 = 0.3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grid {
    pub start: f64,
    pub step: f64,
}

impl Grid {
    /// The least-squares line, which averages the rounding away. There are at least two times.
    pub fn fit(times: &[f64], rows: &[Line]) -> Result<Self, String> {
        let count = times.len() as f64;
        let middle = (count - 1.0) / 2.0;
        let mean = times.iter().sum::<f64>() / count;
        let moment = |(index, time): (usize, &f64)| (index as f64 - middle) * (time - mean);
        let step =
            times.iter().enumerate().map(moment).sum::<f64>() * 12.0 / (count.powi(3) - count);
        let start = mean - middle * step;

        let mut steps: Vec<_> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let mean_step = steps.iter().sum::<f64>() / steps.len() as f64;
        let is_even = |step: &f64| (step - mean_step).abs() < STEP_TOLERANCE * mean_step;
        if !steps.iter().all(is_even) {
            steps.sort_by(f64::total_cmp);
            let usual = steps[(steps.len() - 1) / 2];
            let row = match usual > 0.0 {
                true => furthest(1, times.len(), |row| times[row] - times[row - 1] - usual).0,
                false => (1..times.len())
                    .find(|&row| times[row] <= times[row - 1])
                    .unwrap_or(1),
            };
            return Err(format!(
                "the times must rise in even steps, but {} in line {} follows {}; a row may be \
                 missing or repeated, the columns swapped, or the times rounded too far",
                rows[row].fields[0],
                rows[row].number,
                rows[row - 1].fields[0]
            ));
        }
        let place = |row: usize| start + row as f64 * step;
        let (row, distance) = furthest(0, times.len(), |row| times[row] - place(row));
        if distance <= TIME_TOLERANCE * step {
            return Ok(Self { start, step });
        }
        Err(format!(
            "the times must rise in even steps, but line {} has {} where those would give {}",
            rows[row].number,
            rows[row].fields[0],
            rounded(place(row))
        ))
    }

    /// Whether a time is that of the row before the first.
    pub fn is_preceded_by(self, time: f64) -> bool {
        (self.start - self.step - time).abs() <= TIME_TOLERANCE * self.step
    }
}

/// The row whose error is largest in size, and that size.
fn furthest(first: usize, end: usize, error: impl Fn(usize) -> f64) -> (usize, f64) {
    let sizes = (first..end).rev().map(|row| (row, error(row).abs()));
    sizes
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .expect("there are rows")
}

/// A computed value for a message, to five digits.
pub fn rounded(value: f64) -> String {
    describe_number(format!("{value:.4e}").parse().unwrap_or(value))
}
