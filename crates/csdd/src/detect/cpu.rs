//! Finding peaks on the CPU.

use std::array::from_fn;

use lumex_base::{Monitor, Real, Result, memory};
use rayon::prelude::*;

use super::{Collect, Detector, Peak, RADIUS};
use crate::bins::BinnedImage;

pub(super) fn find_peaks<T: Real>(
    detector: &Detector,
    image: &BinnedImage,
    collect: &mut Collect,
    monitor: &Monitor,
) -> Result<()> {
    let mut score = detector.scores(image).on_cpu::<T>(monitor)?;
    let count = detector.plane_count();
    let planes = (0..count).map(|_| memory::zeroed(image.pixels()));
    let mut planes = planes.collect::<Result<Vec<_>>>()?;
    for newest in 0..detector.sigmas.len() {
        score(newest, &mut planes[newest % count])?;
        if let Some((scale, beside)) = detector.searchable(newest) {
            let search = Search {
                scores: &planes[scale % count],
                beside: beside.map(|scales| scales.map(|scale| &planes[scale % count][..])),
                scale,
                height: image.height,
                threshold: detector.threshold,
            };
            let columns = (RADIUS..image.width - RADIUS).into_par_iter();
            for peaks in columns
                .map(|column| search.column(column))
                .collect::<Result<Vec<_>>>()?
            {
                collect(&peaks)?;
            }
        }
    }
    Ok(())
}

struct Search<'a, T> {
    scores: &'a [T],
    beside: Option<[&'a [T]; 2]>,
    scale: usize,
    height: usize,
    threshold: f64,
}

impl<T: Real> Search<'_, T> {
    fn column(&self, column: usize) -> Result<Vec<Peak>> {
        let mut peaks = Vec::new();
        for row in RADIUS..self.height - RADIUS {
            let index = column * self.height + row;
            if self.is_peak(index) {
                let corner = index - self.height - 1;
                let near =
                    |x: usize, y: usize| self.scores[corner + x * self.height + y].to_double();
                let peak = Peak {
                    scale: self.scale as f64,
                    row: row as f64,
                    column: column as f64,
                    around: from_fn(|x| from_fn(|y| near(x, y))),
                    beside: self
                        .beside
                        .map_or([0.0; 2], |both| both.map(|s| s[index].to_double())),
                };
                memory::push(&mut peaks, peak)?;
            }
        }
        Ok(peaks)
    }

    /// Of equal values the first in memory wins, taking scales in order.
    #[inline]
    fn is_peak(&self, index: usize) -> bool {
        let value = self.scores[index];
        if !(value > self.scores[index - 1] && value >= self.scores[index + 1]) {
            return false;
        }
        let corner = index - RADIUS * self.height - RADIUS;
        let mut window = (0..=2 * RADIUS)
            .flat_map(|x| (0..=2 * RADIUS).map(move |y| corner + x * self.height + y));
        let beats = |other: T, is_earlier: bool| value > other || (value == other && !is_earlier);
        value.to_double() > self.threshold
            && window.clone().all(|k| beats(self.scores[k], k < index))
            && self.beside.is_none_or(|[before, after]| {
                window.all(|k| beats(before[k], true) && beats(after[k], false))
            })
    }
}
