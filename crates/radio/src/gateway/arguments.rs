//! The arguments that several commands take.
//!
//! What reads whole arrays uses all threads, so it belongs inside a job.

use std::borrow::Cow;

use lumex_base::{
    ElementsMut, Error, Precision, Real, Result, describe_number, describe_shape, memory,
};
use lumex_mex::{Argument, Call};
use num_complex::Complex;
use rayon::prelude::*;

use crate::baselines::Baselines;
use crate::beam::Beam;
use crate::field::{Factor, Field, LONGEST_SIDE};
use crate::imaging::Settings;
use crate::observation::Observation;
use crate::weights::{Density, Weighting};

/// One value for both axes, or one for each.
pub fn pair(argument: &Argument, wanted: &str, passes: impl Fn(f64) -> bool) -> Result<[f64; 2]> {
    let values = match argument.array()?.elements.len() {
        1 => [argument.number()?; 2],
        2 => argument.fixed_numbers()?,
        _ => return Err(Error::bad_size(argument.mismatch(wanted))),
    };
    match values.into_iter().all(passes) {
        true => Ok(values),
        false => Err(Error::bad_value(argument.mismatch(wanted))),
    }
}

pub fn image_size(argument: &Argument) -> Result<[usize; 2]> {
    let wanted = "one or two whole numbers of pixels, from 1";
    let size = pair(argument, wanted, |side| side >= 1.0 && side.fract() == 0.0)?;
    within_limit(argument, size.map(|side| side as usize))
}

/// The size of an argument that is itself an image.
pub fn size_of_image(argument: &Argument) -> Result<[usize; 2]> {
    match *argument.array()?.shape {
        [nx, ny] if nx * ny > 0 => within_limit(argument, [nx, ny]),
        _ => Err(Error::bad_size(argument.mismatch("an Nx x Ny image"))),
    }
}

fn within_limit(argument: &Argument, size: [usize; 2]) -> Result<[usize; 2]> {
    if size.iter().all(|&side| side <= LONGEST_SIDE) {
        return Ok(size);
    }
    let (name, size) = (argument.name(), describe_shape(&size));
    let message = format!("{name} is {size}, but a side may have {LONGEST_SIDE} pixels at most");
    Err(Error::rejected("tooLarge", message))
}

pub fn pixel_size(argument: &Argument) -> Result<[f64; 2]> {
    let wanted = "one or two positive angles in radians, at most 1";
    pair(argument, wanted, |angle| {
        angle.is_normal() && angle > 0.0 && angle <= 1.0
    })
}

/// The field of an image of this size, from `pixelSize`, `Centre` and `Factor`.
pub fn field(call: &Call, size: [usize; 2]) -> Result<Field> {
    let centre = |argument: &Argument| match argument.fixed_numbers()? {
        [l, m] if l * l + m * m < 1.0 => Ok([l, m]),
        centre => Err(Error::bad_value(format!(
            "Centre must be direction cosines [l m] with l^2 + m^2 below 1, but is [{}]",
            centre.map(describe_number).join(" ")
        ))),
    };
    let factors = [
        ("none", Factor::One),
        ("n", Factor::N),
        ("1/n", Factor::InverseN),
    ];
    Ok(Field {
        size,
        pixel: pixel_size(call.get("pixelSize")?)?,
        centre: call.option("Centre", centre)?.unwrap_or_default(),
        factor: (call.option("Factor", |factor| factor.choice(&factors))?).unwrap_or(Factor::One),
    })
}

pub fn epsilon(call: &Call, precision: Precision) -> Result<f64> {
    let (default, least, wanted) = match precision {
        Precision::Single => (
            1e-5,
            1e-5,
            "from 1e-5 to 0.1 in single ('Precision', 'double' reaches 1e-12)",
        ),
        Precision::Double => (1e-9, 1e-12, "from 1e-12 to 0.1"),
    };
    // single(1e-5) is a little below 1e-5, and single(0.1) a little above 0.1.
    let is_allowed = |value: f64| (least as f32..=0.1).contains(&(value as f32));
    let given = call.option("Epsilon", |epsilon| epsilon.number_that(wanted, is_allowed))?;
    Ok(given.map_or(default, |epsilon| epsilon.clamp(least, 0.1)))
}

/// One width, `[major minor positionAngle]`, or a struct with those fields.
pub fn beam(argument: &Argument) -> Result<Beam> {
    let wanted = "a width in radians, [major minor positionAngle], or a struct with those \
                  fields; widths are from 0 to 4, and the angle is in degrees";
    let field = |name| argument.field(name)?.number();
    let [major, minor, position_angle] = match argument.fields() {
        Ok(_) => [field("major")?, field("minor")?, field("positionAngle")?],
        Err(_) => match argument.array().map(|array| array.elements.len()) {
            Ok(1) => [argument.number()?, argument.number()?, 0.0],
            Ok(3) => argument.fixed_numbers()?,
            Ok(_) => return Err(Error::bad_size(argument.mismatch(wanted))),
            Err(_) => return Err(Error::bad_class(argument.mismatch(wanted))),
        },
    };
    let is_width = |width| (0.0..=4.0).contains(&width);
    match is_width(major) && is_width(minor) && position_angle.is_finite() {
        true => Ok(Beam {
            major,
            minor,
            position_angle,
        }),
        false => Err(Error::bad_value(argument.mismatch(wanted))),
    }
}

/// From `Weighting`, `Robust` and `Taper`.
pub fn weighting(call: &Call) -> Result<Weighting> {
    let robust = call.option("Robust", |robust| {
        robust.number_that("from -5 to 5", |value| value.abs() <= 5.0)
    })?;
    let briggs = Density::Briggs {
        robust: robust.unwrap_or(0.0),
    };
    let choices = [
        ("natural", Density::Natural),
        ("uniform", Density::Uniform),
        ("briggs", briggs),
    ];
    let density = match (
        call.option("Weighting", |name| name.choice(&choices))?,
        robust,
    ) {
        (None, None) => Density::Natural,
        (None, Some(_)) => briggs,
        (Some(other), Some(_)) if other != briggs => {
            return Err(Error::bad_value(
                "Robust belongs with 'Weighting', 'briggs'",
            ));
        }
        (Some(density), _) => density,
    };
    let taper = call.option("Taper", beam)?;
    Ok(Weighting { density, taper })
}

/// From `imageSize`, `pixelSize` and the options of [`field`], [`weighting`] and [`epsilon`].
pub fn settings(call: &Call, precision: Precision) -> Result<Settings> {
    Ok(Settings {
        field: field(call, image_size(call.get("imageSize")?)?)?,
        weighting: weighting(call)?,
        epsilon: epsilon(call, precision)?,
    })
}

/// The values of a complex output.
pub fn complex<'a, T: Real>(output: &'a mut ElementsMut) -> &'a mut [Complex<T>] {
    bytemuck::cast_slice_mut(output.values::<T>())
}

/// `uvw` and `frequency`, whose shapes have been checked.
#[derive(Clone, Copy)]
pub struct Sampling<'a> {
    uvw: &'a Argument<'a>,
    frequency: &'a Argument<'a>,
    /// Rows and channels.
    pub shape: [usize; 2],
}

impl<'a> Sampling<'a> {
    pub fn new(uvw: &'a Argument, frequency: &'a Argument) -> Result<Self> {
        let rows = match *uvw.array()?.shape {
            [rows, 3] => rows,
            [0, 0] => 0,
            _ => return Err(Error::bad_size(uvw.mismatch("rows x 3, in metres"))),
        };
        let channels = frequency.array()?.elements.len();
        if channels == 0 || !frequency.is_vector() {
            return Err(Error::bad_size(frequency.mismatch("a vector, in Hz")));
        }
        Ok(Self {
            uvw,
            frequency,
            shape: [rows, channels],
        })
    }

    /// From the arguments `uvw` and `frequency`.
    pub fn of_call(call: &'a Call) -> Result<Self> {
        Self::new(call.get("uvw")?, call.get("frequency")?)
    }

    /// From the fields of an observation.
    pub fn of_struct(obs: &'a Argument) -> Result<Self> {
        if obs.fields().is_err() {
            let wanted = "a struct with uvw, frequency, vis and weight, as readUvfits returns";
            return Err(Error::bad_class(obs.mismatch(wanted)));
        }
        Self::new(obs.field("uvw")?, obs.field("frequency")?)
    }

    /// For a job.
    pub fn baselines(self) -> Result<Baselines<'a>> {
        let names = [self.uvw.name(), self.frequency.name()];
        let uvw = self.uvw.array()?.elements.converted()?;
        Baselines::new(uvw, &self.frequency.numbers()?, names)
    }

    /// Whether an argument has one value for each sample.
    fn fits(self, argument: &Argument) -> bool {
        let ([rows, channels], length) = (self.shape, argument.shape().iter().product::<usize>());
        let may_lie_either_way = rows <= 1 || channels == 1;
        argument.shape() == self.shape
            || (may_lie_either_way && argument.is_vector() && length == rows * channels)
    }

    /// For a job.
    pub fn visibilities<T: Real>(self, vis: &'a Argument) -> Result<Cow<'a, [Complex<T>]>> {
        vis.class()?;
        if !self.fits(vis) {
            let wanted = format!("{} (rows x channels)", describe_shape(&self.shape));
            return Err(Error::bad_size(vis.mismatch(&wanted)));
        }
        vis.complex()
    }

    /// One weight for each sample, from as many, one a row, or one in all. For a job.
    pub fn weights<T: Real>(self, weights: &'a Argument) -> Result<Cow<'a, [T]>> {
        let ([rows, channels], elements) = (self.shape, weights.array()?.elements);
        if self.fits(weights) {
            return elements.converted();
        }
        if weights.shape() != [rows, 1] && elements.len() != 1 {
            let wanted = format!("{rows}x{channels} (rows x channels), {rows}x1 or one number");
            return Err(Error::bad_size(weights.mismatch(&wanted)));
        }
        let given = elements.converted::<T>()?;
        let mut all = memory::zeroed(rows * channels)?;
        (all.par_chunks_mut(rows.max(1))).for_each(|channel| match *given {
            [weight] => channel.fill(weight),
            _ => channel.copy_from_slice(&given),
        });
        Ok(Cow::Owned(all))
    }
}

/// The precision in which the argument `obs` is to be imaged.
pub fn precision_of_observation(call: &Call) -> Result<Precision> {
    let obs = call.get("obs")?;
    Sampling::of_struct(obs)?;
    call.precision(obs.field("vis")?.class()?)
}

/// The argument `obs`. For a job.
pub fn observation<'a, T: Real>(call: &'a Call) -> Result<Observation<'a, T>> {
    let obs = call.get("obs")?;
    let sampling = Sampling::of_struct(obs)?;
    Ok(Observation {
        vis: sampling.visibilities(obs.field("vis")?)?,
        weights: sampling.weights(obs.field("weight")?)?,
        baselines: sampling.baselines()?,
    })
}
