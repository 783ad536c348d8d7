//! The struct `optics`.

use std::ops::RangeInclusive;

use lumex_base::{Error, Result};
use lumex_mex::{Argument, Value};

use crate::ctf::Optics;

pub fn read(optics: &Argument) -> Result<Optics> {
    read_with(optics, None)
}

/// For work in 1/Å alone. A pixel size that is left out is NaN.
pub fn read_without_pixels(optics: &Argument) -> Result<Optics> {
    read_with(optics, Some(f64::NAN))
}

fn read_with(optics: &Argument, default_pixel_size: Option<f64>) -> Result<Optics> {
    let fields =
        optics
            .fields()
            .map_err(|error| match optics.shape().iter().product::<usize>() {
                2.. if optics.array().is_err() && optics.text().is_err() => {
                    let (mismatch, name) = (optics.mismatch("one struct"), optics.name());
                    Error::bad_class(format!("{mismatch}; choose one of several with {name}(k)"))
                }
                _ => error,
            })?;
    // A misspelt phaseShift would otherwise pass for none.
    let find = |name: &str| {
        let exact = fields.iter().find(|field| field.0 == name);
        let found = exact.or_else(|| {
            fields
                .iter()
                .find(|field| field.0.eq_ignore_ascii_case(name))
        });
        found.map(|field| &field.1)
    };
    let field = |name: &str, meaning: &str| {
        find(name).ok_or_else(|| {
            let message = format!("{} needs the field {name}, {meaning}", optics.name());
            Error::rejected("missingField", message)
        })
    };
    let number = |name: &str, meaning: &str, range: RangeInclusive<f64>| {
        within(field(name, meaning)?, meaning, range)
    };
    let defocus = |name| number(name, "a defocus in angstroms", -1e7..=1e7);
    Ok(Optics {
        pixel_size: match (find("pixelSize"), default_pixel_size) {
            (None, Some(default)) => default,
            _ => pixel_size(field("pixelSize", PIXEL_SIZE)?)?,
        },
        voltage: number("voltage", "a voltage in kilovolts", 1.0..=5000.0)?,
        cs: number(
            "cs",
            "a spherical aberration in millimetres",
            -100.0..=100.0,
        )?,
        amplitude_contrast: number("amplitudeContrast", "a fraction", 0.0..=1.0)?,
        defocus: [defocus("defocusU")?, defocus("defocusV")?],
        defocus_angle: field("defocusAngle", "an angle in degrees")?.finite()?,
        phase_shift: (find("phaseShift").filter(|shift| !shift.is_empty()))
            .map_or(Ok(0.0), Argument::finite)?,
    })
}

const PIXEL_SIZE: &str = "a pixel size in angstroms";

pub fn pixel_size(argument: &Argument) -> Result<f64> {
    within(argument, PIXEL_SIZE, 0.01..=10000.0)
}

fn within(argument: &Argument, meaning: &str, range: RangeInclusive<f64>) -> Result<f64> {
    let wanted = format!("{meaning}, from {} to {}", range.start(), range.end());
    argument.number_that(&wanted, |value| range.contains(&value))
}

pub fn value(optics: &Optics) -> Value {
    Value::record([
        ("pixelSize", optics.pixel_size.into()),
        ("voltage", optics.voltage.into()),
        ("cs", optics.cs.into()),
        ("amplitudeContrast", optics.amplitude_contrast.into()),
        ("defocusU", optics.defocus[0].into()),
        ("defocusV", optics.defocus[1].into()),
        ("defocusAngle", optics.defocus_angle.into()),
        ("phaseShift", optics.phase_shift.into()),
    ])
}
