//! Threads that take a run of pairs through one tile together.

use std::ops::Range;

use fearless_simd::Simd;
use lumex_base::{Monitor, Real, Result, memory, pieces, threads};
use lumex_lanes::{Pair, lanes};

use super::columns::Window;
use super::records::{Record, Recorder};
use super::rows::Factors;
use super::setting::Setting;
use crate::search::correlation::Pairing;

/// Keeps lines of a power of two from falling on the same places in the cache.
const STAGGER: usize = 17;

pub struct Team<T: Real, S: Simd> {
    /// Two lines and two rows of a template for each thread.
    scratch: Vec<Vec<Pair<T, S>>>,
    /// This many pairs pass each step together, and share the traffic of spectrum and records.
    together: usize,
    /// Whether their products outgrow every cache.
    is_far: bool,
    /// The tile whose spectrum is at hand.
    tile: Option<usize>,
    /// `[x, group]`
    spectrum: Vec<Pair<T, S>>,
    /// Transformed along y: `[x in its band, group, band, template]`.
    templates: Vec<Pair<T, S>>,
    /// The scores, yet to be transformed along y: `[x, mirror image or not, pair, group]`.
    products: Vec<Pair<T, S>>,
    /// `[y, strip]`
    pub records: Vec<Record<T, S>>,
}

impl<T: Real, S: Simd> Team<T, S> {
    pub fn new(
        setting: &Setting<T, S>,
        members: usize,
        together: usize,
        is_far: bool,
    ) -> Result<Self> {
        let [x, y] = setting.plan.cuts;
        let length = 2 * (x.length.max(y.length) + STAGGER + setting.plan.width);
        let scratch = (0..members).map(|_| memory::filled(length, Pair::zero(setting.simd)));
        Ok(Self {
            scratch: scratch.collect::<Result<_>>()?,
            together,
            is_far,
            tile: None,
            spectrum: Vec::new(),
            templates: Vec::new(),
            products: Vec::new(),
            records: Vec::new(),
        })
    }

    /// Memory is taken when it is needed, since a short search needs less.
    fn make_room(&mut self, setting: &Setting<T, S>, pairing: Pairing, pairs: usize) -> Result<()> {
        let ([x, y], groups) = (setting.plan.cuts, setting.columns.groups());
        let templates = pairs * pairing.templates() * setting.bands_length(setting.plan.width);
        let products = groups * pairs * 2 * setting.row_length();
        let zero = Pair::zero(setting.simd);
        grow(&mut self.spectrum, groups * x.length, zero)?;
        grow(&mut self.templates, templates, zero)?;
        grow(
            &mut self.products,
            products.max(setting.bands_length(x.length)),
            zero,
        )?;
        grow(
            &mut self.records,
            setting.strips() * y.step,
            Record::empty(setting.simd),
        )
    }

    /// Leaves the tally of these templates in the records.
    pub fn run(
        &mut self,
        setting: &Setting<T, S>,
        tile: usize,
        pairing: Pairing,
        templates: &[T],
        monitor: &Monitor,
    ) -> Result<()> {
        let length = pairing.templates() * setting.plan.width.pow(2);
        self.make_room(
            setting,
            pairing,
            self.together.min(templates.len() / length),
        )?;
        if self.tile.take() != Some(tile) {
            self.transform_image(setting, tile, monitor)?;
        }
        self.tile = Some(tile);
        for pairs in pieces(0..templates.len() / length, self.together) {
            let templates = &templates[pairs.start * length..pairs.end * length];
            self.transform_templates(setting, templates, monitor)?;
            self.multiply(setting, pairing, pairs.len(), monitor)?;
            self.record(setting, pairing, pairs, monitor)?;
        }
        Ok(())
    }

    fn transform_image(
        &mut self,
        setting: &Setting<T, S>,
        tile: usize,
        monitor: &Monitor,
    ) -> Result<()> {
        let window = setting.window(tile);
        let (count, [x, y]) = (window.size[0], setting.plan.cuts);
        let bands = &mut self.products[..setting.bands_length(count)];
        let items = bands.chunks_mut(setting.bands_length(1)).enumerate();
        share(items, &mut self.scratch, monitor, |line, (band, to)| {
            setting.columns.forward(window, band, line, to);
        })?;
        // The transforms along y double both the image and the templates.
        let gain = T::from_double(0.25 / (x.length * y.length) as f64);
        let items = self.spectrum.chunks_mut(x.length).enumerate();
        share(items, &mut self.scratch, monitor, |_, (group, row)| {
            setting.collect(bands, group, &mut row[..count]);
            setting.rows.image_spectrum(row, count, gain);
        })
    }

    fn transform_templates(
        &mut self,
        setting: &Setting<T, S>,
        templates: &[T],
        monitor: &Monitor,
    ) -> Result<()> {
        let width = setting.plan.width;
        let spectra = self.templates.chunks_mut(setting.bands_length(width));
        let items = templates.chunks(width * width).zip(spectra);
        let items = items.flat_map(|(values, bands)| {
            let window = Window {
                values,
                pitch: width,
                size: [width; 2],
            };
            let bands = bands.chunks_mut(setting.bands_length(1)).enumerate();
            bands.map(move |(band, to)| (window, band, to))
        });
        share(items, &mut self.scratch, monitor, |line, item| {
            setting.columns.forward(item.0, item.1, line, item.2);
        })
    }

    fn multiply(
        &mut self,
        setting: &Setting<T, S>,
        pairing: Pairing,
        pairs: usize,
        monitor: &Monitor,
    ) -> Result<()> {
        let (width, length) = (setting.plan.width, setting.plan.cuts[0].length);
        let (pitch, bands) = (2 * setting.row_length(), setting.bands_length(width));
        let stride = pairing.templates() * bands;
        // The last groups are dealt pair by pair, so that all threads finish together.
        let whole = setting
            .columns
            .groups()
            .saturating_sub(self.scratch.len() - 1);
        let groups = (0..setting.columns.groups()).zip(self.products.chunks_mut(pairs * pitch));
        let items = groups.flat_map(|(group, products)| {
            let count = if group < whole { pairs } else { 1 };
            let parts = products
                .chunks_mut(count * pitch)
                .zip(self.templates.chunks(count * stride));
            parts.map(move |part| (group, part))
        });
        share(items, &mut self.scratch, monitor, |scratch, item| {
            let (group, (products, templates)) = item;
            let (direct, rest) = scratch.split_at_mut(length + STAGGER);
            let (mirror, rest) = rest.split_at_mut(length + STAGGER);
            let (first, second) = rest[..2 * width].split_at_mut(width);
            for (results, templates) in products.chunks_mut(pitch).zip(templates.chunks(stride)) {
                setting.collect(templates, group, first);
                let second = (pairing == Pairing::Distinct).then(|| {
                    setting.collect(&templates[bands..], group, second);
                    &*second
                });
                let factors = Factors {
                    image: &self.spectrum[group * length..],
                    first,
                    second,
                };
                (setting.rows).correlate(&factors, [direct, mirror], results, self.is_far);
            }
        })
    }

    fn record(
        &mut self,
        setting: &Setting<T, S>,
        pairing: Pairing,
        pairs: Range<usize>,
        monitor: &Monitor,
    ) -> Result<()> {
        let (simd, row) = (setting.simd, setting.row_length());
        let pitches = [row, 2 * row * pairs.len()];
        let strips = self.records.chunks_mut(setting.plan.cuts[1].step);
        share(
            strips.enumerate(),
            &mut self.scratch,
            monitor,
            |line, item| {
                let (strip, records) = item;
                if pairs.start == 0 {
                    records.fill(Record::empty(simd));
                }
                for (index, pair) in pairs.clone().enumerate() {
                    let strip = &self.products[2 * row * index + strip * lanes::<T, S>()..];
                    let recorder = Recorder::new(simd, records, pair, pairing);
                    setting.columns.backward(strip, pitches, line, recorder);
                }
            },
        )
    }
}

/// Replaces values that are too few.
fn grow<V: Copy + Send + Sync>(values: &mut Vec<V>, length: usize, value: V) -> Result<()> {
    if values.len() < length {
        *values = Vec::new();
        *values = memory::filled(length, value)?;
    }
    Ok(())
}

/// As [`threads::share`], which would cost a team of one more than a small tile does.
fn share<I: Iterator + Send, W: Send>(
    mut items: I,
    workers: &mut [W],
    monitor: &Monitor,
    work: impl Fn(&mut W, I::Item) + Sync,
) -> Result<()> {
    let checked = |worker: &mut W, item| monitor.check().map(|()| work(worker, item));
    match workers {
        [worker] => items.try_for_each(|item| checked(worker, item)),
        _ => threads::share(items, workers, checked),
    }
}
