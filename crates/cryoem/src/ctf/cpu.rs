//! The CPU back end.

use std::f64::consts::TAU;

use lumex_base::{Element, Monitor, Real, Result, for_class};
use rayon::prelude::*;

use super::samples::{Axis, Samples};

const TASK_LENGTH: usize = 1 << 12;

pub(super) fn evaluate<T: Real>(plan: &Samples, values: &mut [T], monitor: &Monitor) -> Result<()> {
    let tasks = values.par_chunks_mut(TASK_LENGTH).enumerate();
    tasks.try_for_each(|(task, values)| {
        let [kx, ky] = (plan.axes).map(|axis| expand(axis, task * TASK_LENGTH, values.len()));
        for ((value, kx), ky) in values.iter_mut().zip(kx).zip(ky) {
            *value = T::from_double(TAU * plan.ctf.turns(kx, ky)).sin();
            if plan.decay != 0.0 {
                *value *= T::from_double(plan.decay * (kx * kx + ky * ky)).exp();
            }
        }
        monitor.advance(values.len())
    })
}

/// The frequencies of a run of the result's values.
fn expand(Axis { elements, repeat }: Axis, first: usize, length: usize) -> Vec<f64> {
    let (mut index, mut used) = (first / repeat % elements.len(), first % repeat);
    for_class!(elements.class(), E => {
        let frequencies = elements.values::<E>();
        let next = |_| {
            let frequency = frequencies[index].to_double();
            used += 1;
            if used == repeat {
                (index, used) = (if index + 1 == frequencies.len() { 0 } else { index + 1 }, 0);
            }
            frequency
        };
        (0..length).map(next).collect()
    })
}
