//! The arguments that several commands take.

use lumex_base::{Element, Error, Result, describe_number, for_class};
use lumex_mex::{Argument, Call, Value};

use crate::decays::{Cube, Decays, Timing};
use crate::resample::resample;

/// Double holds every whole number up to this.
const LARGEST_COUNT: usize = 1 << 53;

/// A data set: a struct with `counts`, `binWidth` and `frequency`.
pub fn data_set<'a>(argument: &'a Argument, name: &str) -> Result<Decays<'a>> {
    if argument.fields().is_err() {
        let wanted = "a data set, as lumex.flim.read, count and decays return";
        return Err(Error::bad_class(argument.mismatch(wanted)));
    }
    let [counts, bin_width, frequency] = ["counts", "binWidth", "frequency"];
    let path = |field| format!("{name}.{field}");
    Ok(Decays {
        cube: Cube::new(&path(counts), argument.field(counts)?.array()?)?,
        timing: Timing::new(
            argument.field(bin_width)?.number()?,
            argument.field(frequency)?.number()?,
            [&path(bin_width), &path(frequency)],
        )?,
    })
}

/// The argument `d`.
pub fn decays<'a>(call: &'a Call) -> Result<Decays<'a>> {
    data_set(call.get("d")?, "d")
}

/// The fields of a data set, for [`Value::record`].
pub fn data_set_fields(counts: Value, timing: Timing) -> [(&'static str, Value); 3] {
    [
        ("counts", counts),
        ("binWidth", timing.bin_width.into()),
        ("frequency", timing.frequency.into()),
    ]
}

/// A finite number from 0.
pub fn non_negative(argument: &Argument) -> Result<f64> {
    match argument.number()? {
        value if value.is_finite() && value >= 0.0 => Ok(value),
        _ => Err(Error::bad_value(argument.mismatch("a number from 0"))),
    }
}

pub fn finite(argument: &Argument) -> Result<f64> {
    match argument.number()? {
        value if value.is_finite() => Ok(value),
        _ => Err(Error::bad_value(argument.mismatch("a finite number"))),
    }
}

/// A whole number from 0 that has not been rounded or saturated on its way here.
pub fn finite_count(argument: &Argument) -> Result<usize> {
    match argument.count()? {
        count @ ..=LARGEST_COUNT => Ok(count),
        _ => Err(Error::bad_value(
            argument.mismatch("a whole number up to 2^53"),
        )),
    }
}

/// A time in ns, or `None` for the word that has it found.
pub fn time_or(argument: &Argument, word: &str) -> Result<Option<f64>> {
    match argument.text() {
        Ok(text) if text.eq_ignore_ascii_case(word) => Ok(None),
        Ok(_) => Err(Error::bad_value(
            argument.mismatch(&format!("a time in ns, or '{word}'")),
        )),
        Err(_) => finite(argument).map(Some),
    }
}

pub const SHIFT_ALONE: &str = "Shift delays an IRF or a Reference; without either, give TimeZero";

/// An instrument response or a reference dye's decay: a vector on the data's bins, or a data set.
pub struct Measured<'a> {
    name: &'a str,
    decays: Decays<'a>,
    timing: Timing,
    bins: usize,
}

impl<'a> Measured<'a> {
    /// Reads the option `name`, for data with this time base and so many bins.
    pub fn read(
        call: &'a Call,
        name: &'a str,
        timing: Timing,
        bins: usize,
    ) -> Result<Option<Self>> {
        call.option(name, |argument| {
            let decays = match argument.fields() {
                Ok(_) => data_set(argument, name)?,
                Err(_) if argument.text().is_ok() => {
 let wanted = "counts or a data set, which lumex.flim.readIrf and read get from files";
 return Err(Error::bad_class(argument.mismatch(wanted)));
 }
 Err(_) => { let cube = Cube::new(name, argument.array()?)?;
                    if cube.shape.bins > bins {
                        let wanted = format!("a data set, or a vector of at most {bins} bins");
                        return Err(Error::bad_size(argument.mismatch(&wanted)));
                    }
                    Decays { cube, timing }
                }
            };
            if (decays.timing.frequency / timing.frequency - 1.0).abs() > 0.01 {
                return Err(Error::bad_value(format!(
                    "{name} was recorded at {} MHz, but the data at {} MHz; they must agree",
                    describe_number(decays.timing.frequency),
                    describe_number(timing.frequency),
                )));
            }
            // An image may have invalid pixels, which are left out of its sum.
 let is_finite = || for_class!(decays.cube.class(), E => {
   decays.cube.elements.values::<E>().iter().all(|count| count.to_double().is_finite())
 });
 if decays.cube.shape.pixels() == 1 && !is_finite() {
   return Err(Error::bad_value(format!("{name} must be finite, but holds NaN or Inf")));
 }
 Ok(Self { name, decays,
                timing,
                bins,
            })
        })
    }

    pub fn name(&self) -> &'a str {
        self.name
    }

    /// On its own bins, under the data's laser.
    pub fn as_recorded(&self) -> Decays<'a> {
        let mut decays = self.decays;
        decays.timing.frequency = self.timing.frequency;
        decays
    }

    /// Its sum over pixels, on the data's bins. Call it from a job, since it uses the threads.
    pub fn summed(&self) -> Result<Vec<f64>> {
        let own = self.decays.cube.summed(None);
        let width = self.timing.bin_width / self.decays.timing.bin_width;
        // Text files round their times, which must not blur the curve.
        let is_same = (width - 1.0).abs() * (self.bins as f64) < 0.01;
        let summed = resample(&own, 0.0, if is_same { 1.0 } else { width }, self.bins);
        match summed.iter().sum::<f64>() > 0.0 {
            true => Ok(summed),
            false => Err(Error::bad_value(format!(
                "{} holds no photons within the data's window",
                self.name
            ))),
        }
    }
}

/// Refuses two options that contradict each other.
pub fn exclusive(call: &Call, [first, second]: [&str; 2]) -> Result<()> {
    match call.get(first).is_ok() && call.get(second).is_ok() {
        true => Err(Error::bad_value(format!(
            "give {first} or {second}, not both"
        ))),
        false => Ok(()),
    }
}

pub fn least_photons(call: &Call, default: f64) -> Result<f64> {
    Ok(call.option("MinPhotons", non_negative)?.unwrap_or(default))
}

/// `Reference` with its `ReferenceLifetime` in ns, or `IRF` with 0.
pub fn reference<'a>(
    call: &'a Call,
    timing: Timing,
    bins: usize,
) -> Result<Option<(Measured<'a>, f64)>> {
    exclusive(call, ["IRF", "Reference"])?;
    let lifetime = call.option("ReferenceLifetime", non_negative)?;
    let missing = |message| Err(Error::rejected("missingArgument", message));
    match (Measured::read(call, "Reference", timing, bins)?, lifetime) {
        (Some(reference), Some(lifetime)) => Ok(Some((reference, lifetime))),
        (Some(_), None) => missing("Reference needs its ReferenceLifetime in ns, 0 for an IRF"),
        (None, Some(_)) => missing("ReferenceLifetime needs the Reference that it belongs to"),
        (None, None) => Ok(Measured::read(call, "IRF", timing, bins)?.map(|irf| (irf, 0.0))),
    }
}
