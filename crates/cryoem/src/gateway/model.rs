//! The argument `map`, and the options that say how templates are cut from it.

use lumex_base::{Error, Result, describe_number, memory};
use lumex_mex::{Argument, Call};

use super::weighting;
use crate::filters::band::Band;
use crate::filters::grid::Grid;
use crate::templates::{LEAST_BOX, MOST_SIDE, Model, SoftMask};

const DEFAULT_EDGE_PIXELS: f64 = 12.0;

/// A map, or a struct of `projections` and `eulers`, with `'MapPixelSize'`.
pub fn read<'a>(call: &'a Call, pixel_size: f64) -> Result<Model<'a>> {
    let positive =
        |given: &Argument| given.number_that("a number of Å above 0", |size| size > 0.0);
    let pixel_size = call.option("MapPixelSize", positive)?.unwrap_or(pixel_size);
    let given = call.get("map")?;
    match given.fields() {
        Ok(_) => stack(given, pixel_size),
        Err(_) => map(given, pixel_size),
    }
}

pub fn map<'a>(given: &'a Argument, pixel_size: f64) -> Result<Model<'a>> {
    let model = squares(given, "a cube, n x n x n", pixel_size)?;
    if model.views != Some(model.size) {
        return Err(Error::bad_size(given.mismatch("a cube, n x n x n")));
    }
    Ok(Model {
        views: None,
        ..model
    })
}

fn stack<'a>(given: &'a Argument, pixel_size: f64) -> Result<Model<'a>> {
    let (projections, angles) = (given.field("projections")?, given.field("eulers")?);
    let model = squares(projections, "square images, n x n x K", pixel_size)?;
    if model.views != Some(eulers(angles)?.len()) {
        let wanted = format!(
            "{} x 3, a row for each image",
            projections.array()?.length(2)
        );
        return Err(Error::bad_size(angles.mismatch(&wanted)));
    }
    Ok(model)
}

fn squares<'a>(given: &'a Argument, wanted: &str, pixel_size: f64) -> Result<Model<'a>> {
    let array = given.array()?;
    let (size, views) = (array.length(0), array.length(2));
    if array.length(1) != size || array.shape.len() > 3 || given.is_empty() {
        return Err(Error::bad_size(given.mismatch(wanted)));
    }
    if !(2..=MOST_SIDE).contains(&size) {
        let reason = if size < 2 { "badSize" } else { "tooLarge" };
        let wanted = format!("{wanted}, with n from 2 to {MOST_SIDE}");
        return Err(Error::rejected(reason, given.mismatch(&wanted)));
    }
    Ok(Model {
        values: array.elements,
        size,
        views: Some(views),
        pixel_size,
    })
}

/// `'Box'`, or else the map's side in the micrograph's pixels.
pub fn box_size(call: &Call, model: &Model, pixel_size: f64) -> Result<usize> {
    let range = format!("from {LEAST_BOX} to {MOST_SIDE}");
    let is_allowed = |size: f64| (LEAST_BOX as f64..=MOST_SIDE as f64).contains(&size);
    let wanted = format!("a whole number of pixels {range}");
    let whole =
        |given: &Argument| given.number_that(&wanted, |n| is_allowed(n) && n.fract() == 0.0);
    let natural = (model.size as f64 * (model.pixel_size / pixel_size)).round();
    match call.option("Box", whole)?.unwrap_or(natural) {
        size if is_allowed(size) => {
            let resolution = weighting::read(call)?.resolution;
            require_frequencies(model, size as usize, pixel_size, resolution)?;
            Ok(size as usize)
        }
        size => Err(Error::rejected(
            if size < LEAST_BOX as f64 {
                "badSize"
            } else {
                "tooLarge"
            },
            format!(
                "map must span {range} of the micrograph's pixels, but spans {}; check \
                 MapPixelSize, or give Box",
                describe_number(size)
            ),
        )),
    }
}

/// Refuses a box whose templates would be all zeros, whatever the micrograph.
fn require_frequencies(
    model: &Model,
    box_size: usize,
    pixel_size: f64,
    resolution: Option<[f64; 2]>,
) -> Result<()> {
    let (side, most) = (
        box_size as f64 * pixel_size,
        model.nyquist_square(box_size, pixel_size),
    );
    let the_box = || {
        format!(
            "a Box of {box_size} pixels ({} angstroms)",
            describe_number(side)
        )
    };
    if most == 0 {
        return Err(Error::bad_value(format!(
            "the box must span two of the map's voxels, but MapPixelSize is {} for {}",
            describe_number(model.pixel_size),
            the_box()
        )));
    }
    if resolution.is_none() {
        return Ok(());
    }
    let size = [box_size; 2];
    let band = Band::new(resolution, &Grid { size, pixel_size })?;
    let squares = (1..=(box_size - 1) / 2).flat_map(|kx| (0..=kx).map(move |ky| kx * kx + ky * ky));
    let is_passed = |square: usize| band.gain((square as f64).sqrt() / side) > 0.0;
    match squares.filter(|&square| square <= most).any(is_passed) {
        true => Ok(()),
        false => Err(Error::bad_value(format!(
            "Resolution must pass a frequency of the templates, but passes none that the map has \
             in {}; widen Resolution, or check Box and MapPixelSize",
            the_box()
        ))),
    }
}

pub fn mask(call: &Call, pixel_size: f64) -> Result<Option<SoftMask>> {
    let read = |given: &Argument| {
        let wanted = "a diameter above 0 Å, or [diameter edge] with an edge from 0 Å";
        if given.array()?.elements.len() > 2 {
            let mismatch = given.mismatch(wanted);
            let message = format!("{mismatch}; to search part of a micrograph, use Region");
            return Err(Error::bad_size(message));
        }
        let (diameter, edge) = match given.numbers()?[..] {
            [diameter] => (diameter, DEFAULT_EDGE_PIXELS * pixel_size),
            [diameter, edge] => (diameter, edge),
            _ => return Ok(None),
        };
        match diameter > 0.0 && edge >= 0.0 && diameter.is_finite() && edge.is_finite() {
            true => Ok(Some(SoftMask { diameter, edge })),
            false => Err(Error::bad_value(given.mismatch(wanted))),
        }
    };
    Ok(call.option("Mask", read)?.flatten())
}

/// An n x 3 array of finite angles.
pub fn eulers(eulers: &Argument) -> Result<Vec<[f64; 3]>> {
    finite_rows(eulers, "n x 3, with rot, tilt and psi in degrees")
}

/// The rows of a matrix of `N` columns, which `wanted` puts into words. `[]` has none.
pub fn finite_rows<const N: usize>(given: &Argument, wanted: &str) -> Result<Vec<[f64; N]>> {
    let array = given.array()?;
    let count = array.length(0);
    if array.shape != [count, N] && array.shape != [0, 0] {
        return Err(Error::bad_size(given.mismatch(wanted)));
    }
    let (values, mut rows) = (array.elements.converted::<f64>()?, memory::zeroed(count)?);
    if let Some(place) = values.iter().position(|value| !value.is_finite()) {
        let (name, found) = (given.name(), describe_number(values[place]));
        let row = place % count + 1;
        let message = format!("{name} must be finite, but row {row} holds {found}");
        return Err(Error::bad_value(message));
    }
    for (index, row) in rows.iter_mut().enumerate() {
        *row = std::array::from_fn(|column| values[column * count + index]);
    }
    Ok(rows)
}
