//! A search in noise, and its direct sums in double precision.

use std::ops::Range;

use fearless_simd::Level;
use lumex_base::{Monitor, Real, pieces};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::search::correlation::{Batch, Field, Pairing, Tally};
use crate::search::cpu::Correlator;

/// Its numbers are exact in single precision.
pub struct Case {
    pub image: Vec<f64>,
    pub size: [usize; 2],
    pub width: usize,
    pub centres: [Range<usize>; 2],
    pub most_tile: usize,
    pub batch: Batch,
    pub templates: Vec<f64>,
    /// Every so many centres are checked.
    pub sampling: usize,
}

impl Case {
    pub fn new(size: [usize; 2], width: usize, pairing: Pairing, pairs: usize) -> Self {
        let mut random = Pcg64::seed_from_u64((size[0] * width + pairs) as u64);
        let mut noise = |count: usize, limit: f32| {
            let values = (0..count).map(|_| f64::from(random.random_range(-limit..limit)));
            values.collect()
        };
        Self {
            image: noise(size[0] * size[1], 2.0),
            size,
            width,
            centres: size.map(|side| width / 2..side - width / 2),
            most_tile: usize::MAX,
            sampling: 1,
            batch: Batch {
                pairing,
                pairs: 5..5 + pairs,
            },
            templates: noise(
                pairs * pairing.templates() * width * width,
                2.0 / width as f32,
            ),
        }
    }

    pub fn field<'a, T>(&self, image: &'a [T]) -> Field<'a, T> {
        Field {
            image,
            size: self.size,
            width: self.width,
            centres: self.centres.clone(),
            most_tile: self.most_tile,
        }
    }

    pub fn tally<T: Real>(&self, level: Level, batch_length: usize) -> Tally<T> {
        let convert = |values: &[f64]| values.iter().map(|&x| T::from_double(x)).collect();
        let (image, templates): (Vec<_>, Vec<_>) = (convert(&self.image), convert(&self.templates));
        let field = self.field(&image);
        let mut correlator = Correlator::at_level(level, &field).unwrap();
        let Batch { pairing, pairs } = self.batch.clone();
        let batch_length = batch_length.min(correlator.capacity());
        let parts = templates.chunks(batch_length * pairing.templates() * self.width.pow(2));
        for (pairs, part) in pieces(pairs, batch_length).zip(parts) {
            let batch = Batch { pairing, pairs };
            correlator.add(&batch, part, &Monitor::default()).unwrap();
        }
        correlator.take().unwrap()
    }

    /// Every slot with its score at a centre.
    fn scores(&self, x: usize, y: usize) -> Vec<(u32, f64)> {
        let (width, pairing) = (self.width, self.batch.pairing);
        let corner = (y - width / 2) * self.size[0] + x - width / 2;
        let pixels = || (0..width).flat_map(|v| &self.image[corner + v * self.size[0]..][..width]);
        let templates = self.templates.chunks(pairing.templates() * width * width);
        let mut scores = Vec::new();
        for (pair, values) in self.batch.pairs.clone().zip(templates) {
            let (first, second) = values.split_at(width * width);
            let (slot, product) = (2 * pair as u32, |(a, b): (&f64, &f64)| a * b);
            scores.push((slot, pixels().zip(first).map(product).sum()));
            let second = match pairing {
                Pairing::Turned => pixels().zip(first.iter().rev()).map(product).sum(),
                Pairing::Distinct => pixels().zip(second).map(product).sum(),
                Pairing::Lone => continue,
            };
            scores.push((slot + 1, second));
        }
        scores
    }

    pub fn check_at<T: Real>(&self, level: Level) {
        let tally = self.tally::<T>(level, usize::MAX);
        // The direct sums have rounding errors of their own.
        let tolerance = 100.0 * T::epsilon().to_double() + 4.0 * self.width as f64 * f64::EPSILON;
        let [across, down] = self.centres.clone();
        assert_eq!(tally.best.len(), across.len() * down.len());
        let centres = down.flat_map(|y| across.clone().map(move |x| (x, y)));
        for (index, (x, y)) in centres.enumerate().step_by(self.sampling) {
            let (scores, best) = (self.scores(x, y), tally.best[index].to_double());
            let own = scores.iter().find(|(slot, _)| *slot == tally.slot[index]);
            assert!((own.unwrap().1 - best).abs() < tolerance, "at {x}, {y}");
            assert!(scores.iter().all(|(_, score)| *score < best + tolerance));
            let squares: f64 = scores.iter().map(|(_, score)| score * score).sum();
            assert!((tally.squares[index] - squares).abs() < tolerance * (1.0 + squares));
        }
    }

    pub fn check(&self) {
        self.check_at::<f32>(Level::new());
        self.check_at::<f64>(Level::new());
    }
}
