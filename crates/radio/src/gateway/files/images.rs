//! The commands for FITS images and sky positions.

use lumex_base::{Class, Error, Result, Source, describe_shape, for_precision};
use lumex_mex::{Argument, Call, Job, Output, Value};
use rayon::prelude::*;

use super::sky_image;
use crate::formats::image::{self, Extension, Reader};
use crate::formats::sky::Mapping;

/// Positions converted by one task.
const TASK_LENGTH: usize = 1 << 12;

pub fn read_fits<'a>(call: &'a Call) -> Result<Job<'a>> {
    let extension = call.option("Extension", |extension| match extension.text() {
        Ok(name) => Ok(Extension::Name(name.into())),
        Err(_) => extension.count().map(Extension::Number),
    })?;
    let precision = call.requested_precision()?;
    let reader = Reader::open(
        &Source::open(call.get("file")?.text()?)?,
        extension.as_ref(),
    )?;
    let precision = precision.unwrap_or(reader.precision());
    let output = Output::real(precision.class(), &reader.shape);
    Ok(Job::new(vec![output], move |mut outputs, monitor| {
        for_precision!(precision, T => reader.read::<T>(outputs[0].values(), monitor))?;
        let header = sky_image::header(&reader.description, reader.cards())?;
        Ok(vec![Value::Filled(0), header])
    }))
}

pub fn write_fits<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (name, r) = (call.get("file")?.text()?, call.option("r", Ok)?);
    let (image, field) = match call.option("img", Ok)? {
        Some(image) => (image.array()?, None),
        None => {
            let fields = ["restored", "model", "residual", "dirty", "psf"].map(|name| (name, name));
            let field = call.option("Image", |image| image.choice(&fields))?;
            let field = field.unwrap_or("restored");
            (call.get("r")?.field(field)?.array()?, Some(field))
        }
    };
    let mut about = sky_image::description(r, [image.length(0), image.length(1)])?;
    match field {
        Some("model") => (about.unit, about.beam) = ("JY/PIXEL".into(), [f64::NAN; 3]),
        Some(_) if about.unit.is_empty() => about.unit = "JY/BEAM".into(),
        _ => {}
    }
    let precision = call.precision(image.class())?;
    Ok(Job::returning(move |monitor| {
        for_precision!(precision, T => image::write::<T>(name, image, &about, monitor))?;
        Ok(Vec::new())
    }))
}

pub fn pixel_to_sky<'a>(call: &'a Call) -> Result<Job<'a>> {
    convert(call, ["ix", "iy"], Mapping::to_sky)
}

pub fn sky_to_pixel<'a>(call: &'a Call) -> Result<Job<'a>> {
    convert(call, ["ra", "dec"], Mapping::to_pixel)
}

fn convert<'a>(
    call: &'a Call,
    names: [&str; 2],
    map: fn(&Mapping, [f64; 2]) -> [f64; 2],
) -> Result<Job<'a>> {
    let r = call.get("r")?;
    let size: &Argument = r.field("imageSize")?;
    if size.is_empty() {
        return Err(Error::bad_size(size.mismatch("[Nx Ny]")));
    }
    let mapping = sky_image::geometry(Some(r), [0; 2])?.mapping()?;
    let (first, second) = (call.get(names[0])?.array()?, call.get(names[1])?.array()?);
    let shape = match (first.shape, second.shape) {
        ([1, 1], shape) | (shape, [1, 1]) => shape,
        (shape, other) if shape == other => shape,
        (shape, other) => {
            return Err(Error::bad_size(format!(
                "{} must have one size, or one of them be a number, but they are {} and {}",
                names.join(" and "),
                describe_shape(shape),
                describe_shape(other)
            )));
        }
    };
    let outputs = vec![Output::real(Class::Double, shape); 2];
    Ok(Job::new(outputs, move |mut outputs, monitor| {
        let inputs = [
            first.elements.converted::<f64>()?,
            second.elements.converted()?,
        ];
        let [xs, ys] = &mut outputs[..] else {
            unreachable!("the job has two outputs")
        };
        let (xs, ys) = (xs.values::<f64>(), ys.values::<f64>());
        monitor.begin(xs.len());
        let tasks = (xs.par_chunks_mut(TASK_LENGTH)).zip(ys.par_chunks_mut(TASK_LENGTH));
        tasks.enumerate().try_for_each(|(task, (xs, ys))| {
            for ((x, y), at) in xs.iter_mut().zip(ys).zip(task * TASK_LENGTH..) {
                [*x, *y] = map(
                    &mapping,
                    [0, 1].map(|k| inputs[k][at.min(inputs[k].len() - 1)]),
                );
            }
            monitor.advance(xs.len())
        })?;
        Ok(vec![Value::Filled(0), Value::Filled(1)])
    }))
}
