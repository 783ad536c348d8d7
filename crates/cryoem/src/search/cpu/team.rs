//! Threads that take a run of pairs through one tile together.

use std::ops::Range;

use fearless_simd::Simd;
use lumex_base::{Monitor, Real, Result, memory, pieces, threads};
use lumex_lanes::{Pair, lanes};

use super::columns::{Columns, Window};
use super::plan::Plan;
use super::records::{Record, Recorder};
use super::rows::{Factors, Rows};
use crate::search::correlation::{Field, Pairing};

/// Keeps lines of a power of two from falling on the same places in the cache.
const STAGGER: usize = 17;

/// What all teams share.
pub struct Setting<'a, T, S> {
    pub simd: S,
    pub field: &'a Field<'a, T>,
    pub plan: Plan,
    pub rows: Rows<T, S>,
    pub columns: Columns<T, S>,
}

pub struct Team<T: Real, S: Simd> {
    /// Two lines and two rows of a template for each thread.
    scratch: Vec<Vec<Pair<T, S>>>,
    /// This many pairs pass each step together, and share the traffic of spectrum and records.
    together: usize,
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

impl<T: Real, S: Simd> Setting<'_, T, S> {
    /// The length of the transform along y of this many columns.
    fn bands_length(&self, columns: usize) -> usize {
        columns.next_multiple_of(2 * lanes::<T, S>()) * self.columns.groups()
    }

    /// Copies a group's row out of the bands.
    fn collect(&self, bands: &[Pair<T, S>], group: usize, row: &mut [Pair<T, S>]) {
        let width = 2 * lanes::<T, S>();
        for (to, band) in row
            .chunks_mut(width)
            .zip(bands.chunks(self.bands_length(1)))
        {
            to.copy_from_slice(&band[group * width..][..to.len()]);
        }
    }

    pub fn strips(&self) -> usize {
        self.plan.cuts[0].step.div_ceil(lanes::<T, S>())
    }
}

impl<T: Real, S: Simd> Team<T, S> {
    pub fn new(setting: &Setting<T, S>, threads: usize, together: usize) -> Result<Self> {
        let ([x, y], width) = (setting.plan.cuts, setting.plan.width);
        let pairs = |length| memory::filled(length, Pair::zero(setting.simd));
        let (groups, strips) = (setting.columns.groups(), setting.strips());
        let products = groups * together * 2 * strips * lanes::<T, S>();
        let scratch = 2 * (x.length.max(y.length) + STAGGER + width);
        Ok(Self {
            scratch: (0..threads)
                .map(|_| pairs(scratch))
                .collect::<Result<_>>()?,
            together,
            tile: None,
            spectrum: pairs(groups * x.length)?,
            templates: pairs(2 * together * setting.bands_length(width))?,
            products: pairs(products.max(setting.bands_length(x.length)))?,
            records: memory::filled(strips * y.step, Record::empty(setting.simd))?,
        })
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
        if self.tile.take() != Some(tile) {
            self.transform_image(setting, tile, monitor)?;
        }
        self.tile = Some(tile);
        let length = pairing.templates() * setting.plan.width.pow(2);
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
        let (Setting { field, plan, .. }, centres) = (setting, setting.plan.centres(tile));
        let corner = |axis: usize| field.centres[axis].start + centres[axis].start - plan.width / 2;
        let window = Window {
            values: &field.image[corner(1) * field.size[0] + corner(0)..],
            pitch: field.size[0],
            size: centres.each_ref().map(|part| part.len() + plan.width - 1),
        };
        let (count, [x, y]) = (window.size[0], plan.cuts);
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
        let (pitch, bands) = (
            2 * setting.strips() * lanes::<T, S>(),
            setting.bands_length(width),
        );
        let products = self.products.chunks_mut(pairs * pitch);
        let items = self.spectrum.chunks(length).zip(products).enumerate();
        share(items, &mut self.scratch, monitor, |scratch, item| {
            let (group, (image, products)) = item;
            let (direct, rest) = scratch.split_at_mut(length + STAGGER);
            let (mirror, rest) = rest.split_at_mut(length + STAGGER);
            let (first, second) = rest[..2 * width].split_at_mut(width);
            let templates = self.templates.chunks(pairing.templates() * bands);
            for (results, templates) in products.chunks_mut(pitch).zip(templates) {
                setting.collect(templates, group, first);
                let second = (pairing == Pairing::Distinct).then(|| {
                    setting.collect(&templates[bands..], group, second);
                    &*second
                });
                let factors = Factors {
                    image,
                    first,
                    second,
                };
                setting.rows.correlate(&factors, [direct, mirror], results);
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
        let (simd, columns, lanes) = (setting.simd, &setting.columns, lanes::<T, S>());
        let row = setting.strips() * lanes;
        let pitches = [row, 2 * row * pairs.len()];
        let items = self
            .records
            .chunks_mut(setting.plan.cuts[1].step)
            .enumerate();
        share(
            items,
            &mut self.scratch,
            monitor,
            |line, (strip, records)| {
                if pairs.start == 0 {
                    records.fill(Record::empty(simd));
                }
                for (index, pair) in pairs.clone().enumerate() {
                    let strip = &self.products[2 * row * index + strip * lanes..];
                    let slot = T::from_double(2.0 * pair as f64);
                    if pairing == Pairing::Lone {
                        columns.backward(
                            strip,
                            pitches,
                            line,
                            Recorder::<T, S, false> {
                                simd,
                                records,
                                slot,
                            },
                        );
                    } else {
                        columns.backward(
                            strip,
                            pitches,
                            line,
                            Recorder::<T, S, true> {
                                simd,
                                records,
                                slot,
                            },
                        );
                    }
                }
            },
        )
    }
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
