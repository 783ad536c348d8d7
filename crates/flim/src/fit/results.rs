//! From each pixel's fitted parameters to the images that users see.

use lumex_base::Real;
use rayon::prelude::*;

use super::global::Shared;
use super::problem::{MOST_COMPONENTS, Problem, Record, Status};

/// The images with a plane for each component, and those with one.
pub const COMPONENT_FIELDS: [&str; 4] = ["tau", "tauError", "fraction", "amplitude"];
pub const PIXEL_FIELDS: [&str; 6] = [
    "tauAmplitude",
    "tauIntensity",
    "background",
    "deviance",
    "reducedDeviance",
    "photons",
];
/// The pixels of one task.
const BLOCK: usize = 2048;

/// Images to fill, in the order of their names above.
pub struct Results<'a, T> {
    pub images: Vec<&'a mut [T]>,
    pub status: &'a mut [u8],
}

impl<T: Real> Results<'_, T> {
    pub(super) fn fill(self, problem: &Problem, shared: Option<&Shared>, records: &[Record<T>]) {
        let planes = self
            .images
            .into_iter()
            .flat_map(|image| image.chunks_mut(records.len()));
        let mut planes: Vec<_> = planes.map(|plane| plane.chunks_mut(BLOCK)).collect();
        let mut next_blocks = || {
            planes
                .iter_mut()
                .filter_map(Iterator::next)
                .collect::<Vec<_>>()
        };
        let tasks = records.chunks(BLOCK).zip(self.status.chunks_mut(BLOCK));
        let tasks: Vec<_> = tasks.map(|task| (task, next_blocks())).collect();

        tasks
            .into_par_iter()
            .for_each(|((records, statuses), mut planes)| {
                for (pixel, (record, status)) in records.iter().zip(statuses).enumerate() {
                    let mut values = [f64::NAN; 4 * MOST_COMPONENTS + PIXEL_FIELDS.len()];
                    *status = describe(problem, shared, record, &mut values[..planes.len()]);
                    for (plane, value) in planes.iter_mut().zip(values) {
                        plane[pixel] = T::from_double(value);
                    }
                }
            });
    }
}

/// Writes those of a pixel's values that it has, one for each plane, and returns its status.
fn describe<T: Real>(
    problem: &Problem,
    shared: Option<&Shared>,
    record: &Record<T>,
    values: &mut [f64],
) -> u8 {
    let (model, unknowns) = (problem.model, &problem.unknowns);
    let count = unknowns.components;
    let (by_component, by_pixel) = values.split_at_mut(COMPONENT_FIELDS.len() * count);
    by_pixel[5] = record.photons.to_double();
    let status = record.status.to_double() as u8;
    if status != Status::Converged as u8 {
        return status;
    } else if shared.is_some_and(|shared| shared.status == Status::NotConverged) {
        return Status::NotConverged as u8;
    }

    let parameters = record.parameters.map(T::to_double);
    let variances = shared.map_or(record.variances.map(T::to_double), |shared| {
        shared.variances
    });
    // Fixed lifetimes come back as they were given, not rounded to `T`.
    let mut logs = unknowns.log_lifetimes;
    unknowns
        .free_lifetimes()
        .for_each(|i| logs[i] = parameters[1 + count + i]);

    let mut components = [[0.0; 3]; MOST_COMPONENTS];
    for (i, component) in components[..count].iter_mut().enumerate() {
        let tau = logs[i].exp();
        let per_pulse = match &model.response {
            Some(response) => response.pulses.recip(),
            None => (problem.origin / tau).min(600.0).exp() * model.newest_share(tau),
        };
        *component = [
            tau,
            variances[i].sqrt(),
            parameters[1 + i].max(0.0) * per_pulse,
        ];
    }
    let components = &mut components[..count];
    components.sort_by(|a, b| a[0].total_cmp(&b[0]));

    let bin_width = model.timing.bin_width;
    let photons: f64 = components.iter().map(|component| component[2]).sum();
    let (mut amplitudes, mut weighted) = (0.0, 0.0);
    for (i, &mut [tau, error, own]) in components.iter_mut().enumerate() {
        let fields = [
            tau * bin_width,
            error * tau * bin_width,
            own / photons,
            own / tau,
        ];
        (fields.into_iter().enumerate())
            .for_each(|(field, value)| by_component[field * count + i] = value);
        amplitudes += own / tau;
        weighted += own * tau;
    }
    let deviance = record.deviance.to_double();
    by_pixel[..5].copy_from_slice(&[
        bin_width * photons / amplitudes,
        bin_width * weighted / photons,
        parameters[0],
        deviance,
        deviance / (problem.used_bins - unknowns.free_parameters()) as f64,
    ]);

    let is_undetermined = match shared {
        Some(shared) => shared.status == Status::Undetermined,
        None => problem.is_undetermined(&logs, &variances),
    };
    (if is_undetermined || photons == 0.0 {
        Status::Undetermined
    } else {
        Status::Converged
    }) as u8
}
