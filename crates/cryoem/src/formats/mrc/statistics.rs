//! The header's summary of the values, as they are once stored.

use lumex_base::{Elements, Error, Monitor, Result, describe_number};
use rayon::prelude::*;

const TASK_LENGTH: usize = 1 << 13;

#[derive(Debug, Clone, Copy)]
pub struct Statistics {
    pub min_max_mean: [f32; 3],
    /// About the mean.
    pub rms: f32,
}

impl Statistics {
    /// MRC2014's mark for it: the maximum below the minimum, the mean below both, a negative rms.
    pub const UNDETERMINED: Self = Self {
        min_max_mean: [0.0, -1.0, -2.0],
        rms: -1.0,
    };

    /// Undetermined if there is a NaN or an Inf. Fails on a finite value that single cannot hold.
    pub fn of(elements: Elements, monitor: &Monitor) -> Result<Self> {
        let starts = (0..elements.len()).into_par_iter().step_by(TASK_LENGTH);
        let parts = starts.map_init(Vec::new, |values, start| {
            let run = elements.slice(start..elements.len().min(start + TASK_LENGTH));
            values.resize(run.len(), 0.0);
            run.read_into(values);
            monitor.check()?;
            Moments::of(values)
        });
        // Joined in order, so that a file's bytes do not depend on the threads.
        let parts = parts.collect::<Result<Vec<_>>>()?;
        let all = parts.into_iter().reduce(Moments::join);
        Ok(match all.filter(|all| all.mean.is_finite()) {
            None => Self::UNDETERMINED,
            Some(all) => Self {
                min_max_mean: [all.min, all.max, all.mean].map(|value| value as f32),
                rms: (all.squares / all.count).sqrt() as f32,
            },
        })
    }
}

struct Moments {
    count: f64,
    min: f64,
    max: f64,
    mean: f64,
    /// Of the distances from the mean.
    squares: f64,
}

/// A fold in eight lanes, which the compiler can vectorise.
fn fold_lanes(values: &[f64], start: f64, step: impl Fn(f64, f64) -> f64) -> [f64; 8] {
    let mut lanes = [start; 8];
    let mut add = |run: &[f64]| {
        for (lane, &value) in lanes.iter_mut().zip(run) {
            *lane = step(*lane, f64::from(value as f32));
        }
    };
    let runs = values.chunks_exact(8);
    add(runs.remainder());
    runs.for_each(add);
    lanes
}

impl Moments {
    fn of(values: &[f64]) -> Result<Self> {
        let count = values.len() as f64;
        let mean = fold_lanes(values, 0.0, |sum, value| sum + value)
            .iter()
            .sum::<f64>()
            / count;
        let overflows = |value: &&f64| value.is_finite() && (**value as f32).is_infinite();
        if let Some(value) = (!mean.is_finite())
            .then(|| values.iter().find(overflows))
            .flatten()
        {
            return Err(Error::bad_value(format!(
                "data holds {}, but an MRC file stores singles, which end at 3.4e38",
                describe_number(*value)
            )));
        }
        let min = fold_lanes(
            values,
            f64::INFINITY,
            |min, value| if value < min { value } else { min },
        );
        let max = fold_lanes(values, f64::NEG_INFINITY, |max, value| {
            if value > max { value } else { max }
        });
        let squares = fold_lanes(values, 0.0, |sum, value| sum + (value - mean).powi(2));
        Ok(Self {
            count,
            min: min.into_iter().fold(f64::INFINITY, f64::min),
            max: max.into_iter().fold(f64::NEG_INFINITY, f64::max),
            mean,
            squares: squares.iter().sum(),
        })
    }

    fn join(self, other: Self) -> Self {
        let (count, step) = (self.count + other.count, other.mean - self.mean);
        Self {
            count,
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            mean: self.mean + step * other.count / count,
            squares: self.squares + other.squares + step * step * self.count * other.count / count,
        }
    }
}
