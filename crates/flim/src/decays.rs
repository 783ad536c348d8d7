//! A data set: photon counts by pixel and delay, and their time base.

use std::f64::consts::TAU;
use std::ops::Range;

use lumex_base::{
    Array, Class, Element, Elements, Error, Result, describe_number, describe_shape, for_class,
};
use rayon::prelude::*;

/// The most that any instrument records.
pub const MOST_BINS: usize = 1 << 16;
/// Bounds on a bin's width in ns and on the laser's frequency in MHz. They are wide enough for
/// phosphorescence, and catch values given in seconds or hertz.
const BIN_WIDTHS: [f64; 2] = [1e-5, 1e9];
const FREQUENCIES: [f64; 2] = [1e-9, 1e5];

/// The width of a bin in ns, and the laser's frequency in MHz or NaN.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Timing {
    pub bin_width: f64,
    pub frequency: f64,
}

impl Timing {
    /// `names` are what the user called the two values.
    pub fn new(bin_width: f64, frequency: f64, names: [&str; 2]) -> Result<Self> {
        check_range(names[0], bin_width, BIN_WIDTHS, "ns")?;
        if !frequency.is_nan() {
            check_frequency(frequency, names[1])?;
            if frequency * bin_width > 1e3 {
                return Err(Error::bad_value(format!(
                    "{} ({bin_width}) is longer than a laser period at {frequency} MHz; it must be in ns",
                    names[0]
                )));
            }
        }
        Ok(Self {
            bin_width,
            frequency,
        })
    }

    /// The laser's period in bins, which need not be whole.
    pub fn period(self) -> Option<f64> {
        (!self.frequency.is_nan()).then(|| 1e3 / (self.frequency * self.bin_width))
    }

    /// The same, or an error that asks for the frequency. `user` names what needs it.
    pub fn require_period(self, user: &str) -> Result<f64> {
        self.period().ok_or_else(|| {
            let message = format!(
                "{user} needs the laser's frequency, which is unknown (NaN); set d.frequency, or \
                 pass 'Frequency' when reading or counting, in MHz"
            );
            Error::rejected("noFrequency", message)
        })
    }

    /// The number of laser periods in a window, if that is whole to within a bin.
    pub fn whole_periods(self, bins: usize) -> Option<usize> {
        let period = self.period()?;
        let periods = (bins as f64 / period).round();
        (periods >= 1.0 && (periods * period - bins as f64).abs() < 1.0).then_some(periods as usize)
    }

    /// The time of the laser periods that end within a window, to half a bin; at least one.
    pub fn cycle(bins: usize, period: f64) -> f64 {
        ((bins as f64 + 0.5) / period).floor().max(1.0) * period
    }

    /// The laser's period in bins, if a window holds more than one.
    pub fn repeating_period(self, bins: usize) -> Option<f64> {
        self.period().filter(|period| bins as f64 >= period + 1.0)
    }
}

pub fn check_range(name: &str, value: f64, [least, most]: [f64; 2], unit: &str) -> Result<()> {
    if (least..=most).contains(&value) {
        return Ok(());
    }
    let [least, most, value] = [least, most, value].map(describe_number);
    Err(Error::bad_value(format!(
        "{name} must be from {least} to {most} ({unit}), but {value} was given"
    )))
}

pub fn check_frequency(frequency: f64, name: &str) -> Result<f64> {
    check_range(name, frequency, FREQUENCIES, "MHz").map(|()| frequency)
}

/// Radians in a nanosecond, for a frequency in MHz.
pub fn angular(frequency: f64) -> f64 {
    TAU * frequency * 1e-3
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub rows: usize,
    pub columns: usize,
    pub bins: usize,
}

impl Shape {
    pub fn pixels(self) -> usize {
        self.rows * self.columns
    }

    pub fn elements(self) -> usize {
        self.pixels() * self.bins
    }

    /// The dimensions of so many images of this size.
    pub fn with_planes(self, planes: usize) -> [usize; 3] {
        [self.rows, self.columns, planes]
    }

    pub fn dimensions(self) -> [usize; 3] {
        self.with_planes(self.bins)
    }
}

/// Column-major counts of any class: one plane of pixels for each bin.
#[derive(Debug, Clone, Copy)]
pub struct Cube<'a> {
    pub shape: Shape,
    pub elements: Elements<'a>,
}

impl<'a> Cube<'a> {
    /// A vector is one decay.
    pub fn new(name: &str, counts: Array<'a>) -> Result<Self> {
        let shape = match *counts.shape {
            [1, bins] | [bins, 1] => Some([1, 1, bins]),
            [rows, columns] if rows == 0 || columns == 0 => Some([rows, columns, 1]),
            [rows, columns, bins] => Some([rows, columns, bins]),
            _ => None,
        };
        match shape {
            Some([rows, columns, bins @ 1..=MOST_BINS]) => Ok(Self {
                shape: Shape {
                    rows,
                    columns,
                    bins,
                },
                elements: counts.elements,
            }),
            _ => Err(Error::bad_size(format!(
                "{name} must be rows x columns x bins, or a vector for one decay, with 1 to \
                 {MOST_BINS} bins, but is {}",
                describe_shape(counts.shape)
            ))),
        }
    }

    pub fn class(self) -> Class {
        self.elements.class()
    }

    /// One bin of some pixels.
    pub fn run(self, bin: usize, pixels: Range<usize>) -> Elements<'a> {
        let start = bin * self.shape.pixels();
        self.elements
            .slice(start + pixels.start..start + pixels.end)
    }

    /// The sum of one bin's finite counts, over the pixels of a mask or over all.
    fn bin_sum(self, bin: usize, mask: Option<&[bool]>) -> f64 {
        let plane = self.run(bin, 0..self.shape.pixels());
        for_class!(self.class(), E => match mask {
            None => finite_sum(plane.values::<E>()),
            Some(mask) => {
                let chosen = plane.values::<E>().iter().zip(mask).filter(|pair| *pair.1);
                chosen.map(|pair| finite_or_zero(*pair.0)).sum()
            }
        })
    }

    /// The same for every bin.
    pub fn summed(self, mask: Option<&[bool]>) -> Vec<f64> {
        let bins = (0..self.shape.bins).into_par_iter();
        bins.map(|bin| self.bin_sum(bin, mask)).collect()
    }
}

#[inline(always)]
pub fn finite_or_zero<E: Element>(count: E) -> f64 {
    let count = count.to_double();
    if count.is_finite() { count } else { 0.0 }
}

/// Several partial sums let the loop be vectorised.
fn finite_sum<E: Element>(values: &[E]) -> f64 {
    let mut sums = [0.0; 16];
    let (chunks, rest) = values.as_chunks::<16>();
    let mut add = |chunk: &[E]| {
        for (sum, &value) in sums.iter_mut().zip(chunk) {
            *sum += finite_or_zero(value);
        }
    };
    chunks.iter().for_each(|chunk| add(chunk));
    add(rest);
    sums.iter().sum()
}

#[derive(Debug, Clone, Copy)]
pub struct Decays<'a> {
    pub cube: Cube<'a>,
    pub timing: Timing,
}
