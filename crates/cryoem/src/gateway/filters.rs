//! The CTF, and the filters of whole images.

use lumex_base::{Array, Class, Element, Error, Result, describe_shape, for_precision};
use lumex_mex::{Argument, Call, Job, Output, Value};

use super::{optics, weighting};
use crate::ctf::samples::Samples;
use crate::filters::resample;
use crate::filters::stacks::Stack;
use crate::fourier::LONGEST_SIDE;

const MOST_RESAMPLED: f64 = (1_u64 << 33) as f64;

pub fn ctf<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (optics, device) = (
        optics::read_without_pixels(call.get("optics")?)?,
        call.device()?,
    );
    let (kx, ky) = (call.get("kx")?.array()?, call.get("ky")?.array()?);
    let b_factor = call.option("BFactor", Argument::finite)?.unwrap_or(0.0);
    let precision = call.precision(match kx.class() {
        Class::Double => ky.class(),
        other => other,
    })?;
    let samples = Samples::new(&optics, b_factor, kx, ky)?;
    let output = Output::real(precision.class(), &samples.shape);
    Ok(Job::filling(output, move |mut output, monitor| {
        optics.doubt(monitor);
        for_precision!(precision, T => samples.evaluate::<T>(output.values(), device, monitor))
    }))
}

pub fn phase_flip<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (images, optics) = (
        call.get("image")?.array()?,
        optics::read(call.get("optics")?)?,
    );
    let precision = call.precision(images.class())?;
    let output = Output::real(precision.class(), images.shape);
    Ok(Job::filling(output, move |mut output, monitor| {
        for_precision!(precision, T => {
            let stack = Stack::<T>::new("image", images, optics.pixel_size)?;
            stack.flip_phases(&optics, output.values(), monitor)
        })
    }))
}

pub fn radial_power<'a>(call: &'a Call) -> Result<Job<'a>> {
    let images = call.get("images")?.array()?;
    let pixel_size = optics::pixel_size(call.get("pixelSize")?)?;
    let precision = call.precision(images.class())?;
    Ok(Job::returning(move |monitor| {
        for_precision!(precision, T => {
            let rows = Stack::<T>::new("images", images, pixel_size)?.radial_power(monitor)?;
            let shape = [rows.len(), 1];
            let power = Value::array(&shape, rows.iter().map(|row| T::from_double(row[1])))?;
            Ok(vec![power, Value::array(&shape, rows.iter().map(|row| row[0]))?])
        })
    }))
}

pub fn whiten<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (images, options) = (call.get("image")?.array()?, weighting::read(call)?);
    let pixel_size = optics::pixel_size(call.get("pixelSize")?)?;
    let precision = call.precision(images.class())?;
    let output = Output::real(precision.class(), images.shape);
    Ok(Job::filling(output, move |mut output, monitor| {
        for_precision!(precision, T => {
            let stack = Stack::<T>::new("image", images, pixel_size)?;
            stack.whiten(&options.whitening, options.resolution, output.values(), monitor)
        })
    }))
}

pub fn resample<'a>(call: &'a Call) -> Result<Job<'a>> {
    let array = call.get("A")?.array()?;
    let pixel_size = optics::pixel_size(call.get("pixelSize")?)?;
    let precision = call.precision(array.class())?;
    let sides = new_sides(call.get("newSize")?, array)?;
    let shape = [
        sides[0],
        sides[1],
        sides.get(2).copied().unwrap_or(array.length(2)),
    ];
    if shape.iter().map(|&side| side as f64).product::<f64>() > MOST_RESAMPLED {
        let shape = describe_shape(&shape);
        let message = format!("newSize may give {MOST_RESAMPLED} values, but gives {shape}");
        return Err(Error::rejected("tooLarge", message));
    }
    let ratio = |axis: usize| array.length(axis) as f64 / sides[axis] as f64;
    let mut pixel_sizes: Vec<_> = (0..sides.len())
        .map(|axis| pixel_size * ratio(axis))
        .collect();
    if pixel_sizes.iter().all(|size| *size == pixel_sizes[0]) {
        pixel_sizes.truncate(1);
    }
    let output = Output::real(precision.class(), &shape);
    Ok(Job::new(vec![output], move |mut outputs, monitor| {
        for_precision!(precision, T => {
            resample::resample::<T>(array, &sides, outputs[0].values(), monitor)
        })?;
        Ok(vec![
            Value::Filled(0),
            Value::array(&[1, pixel_sizes.len()], pixel_sizes)?,
        ])
    }))
}

fn new_sides(argument: &Argument, array: Array) -> Result<Vec<usize>> {
    let count = argument.array()?.elements.len();
    let is_regular = array.shape.len() <= 3 && array.shape.iter().all(|&n| n == array.shape[0]);
    let sides = match count {
        1 if is_regular => vec![argument.number()?; array.shape.len()],
        2 | 3 => argument.numbers()?,
        _ => {
            return Err(Error::bad_size(argument.mismatch(&format!(
                "[nx ny] for images or [nx ny nz] for a volume, since A is {}",
                describe_shape(array.shape)
            ))));
        }
    };
    let is_side = |side: &f64| side.fract() == 0.0 && (1.0..=LONGEST_SIDE as f64).contains(side);
    if !sides.iter().all(is_side) {
        let wanted = format!("whole numbers from 1 to {LONGEST_SIDE}");
        return Err(Error::bad_value(argument.mismatch(&wanted)));
    }
    Ok(sides.into_iter().map(|side| side as usize).collect())
}
