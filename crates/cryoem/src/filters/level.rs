//! An array's mean and scale, set aside so that they cost a linear filter no precision or range.

use lumex_base::{Element, Elements, Real, for_class};
use rayon::prelude::*;

const TASK_LENGTH: usize = 1 << 16;

#[derive(Debug, Clone, Copy)]
pub struct Level {
    pub mean: f64,
    scale: f64,
}

impl Level {
    /// Writes the finite `values` less their mean, and at most 1 in size.
    pub fn remove<T: Real>(values: Elements, target: &mut [T]) -> Self {
        let [least, greatest] = values.extent();
        let scale = (greatest - least).max(f64::MIN_POSITIVE);
        for_class!(values.class(), E => {
            let values = values.values::<E>();
            let sum = |run: &[E]| run.iter().map(|value| value.to_double() - least).sum::<f64>();
            let sums: Vec<_> = values.par_chunks(TASK_LENGTH).map(sum).collect();
            let mean = least + sums.iter().sum::<f64>() / values.len() as f64;
            (target.par_iter_mut().zip(values).with_min_len(TASK_LENGTH))
                .for_each(|(to, from)| *to = T::from_double((from.to_double() - mean) / scale));
            Self { mean, scale }
        })
    }

    pub fn restore<T: Real>(&self, values: &mut [T]) {
        (values.par_iter_mut().with_min_len(TASK_LENGTH))
            .for_each(|value| *value = T::from_double(value.to_double() * self.scale + self.mean));
    }
}
