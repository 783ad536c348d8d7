//! Images and maps.

use lumex_base::{Class, Elements, Error, Result, describe_number};
use lumex_mex::{Argument, Call, Job, Output, Value};

use crate::formats::mrc::{self, Header, Image, Reader};

pub fn read_mrc<'a>(call: &'a Call) -> Result<Job<'a>> {
    let is_header_only = call.option("HeaderOnly", Argument::flag)?.unwrap_or(false);
    let reader = Reader::open(call.get("file")?.text()?)?;
    let (mode, depth) = (reader.header.mode, reader.header.size()[2]);
    let planes = call.option("Sections", |sections| planes(sections, depth))?;
    let output = match is_header_only {
        true => Output::real(mode.class(), &[0, 0]),
        false if mode.is_complex() => {
            Output::complex(mode.class(), &reader.shape(planes.as_deref())?)
        }
        false => Output::real(mode.class(), &reader.shape(planes.as_deref())?),
    };
    Ok(Job::new(
        vec![output.lazily()],
        move |mut outputs, monitor| {
            if !is_header_only {
                reader.read(planes.as_deref(), outputs[0].bytes(), monitor)?;
            }
            let header = header_value(&reader.header, reader.extended_header(monitor)?)?;
            Ok(vec![Value::Filled(0), header])
        },
    ))
}

/// From 0.
fn planes(sections: &Argument, depth: usize) -> Result<Vec<usize>> {
    let numbers = sections.numbers()?;
    if sections.class()? == Class::Logical {
        return Err(Error::bad_class(
            sections.mismatch("numbers, such as find(mask)"),
        ));
    }
    let exists = |number: f64| number.fract() == 0.0 && (1.0..=depth as f64).contains(&number);
    match numbers.iter().find(|&&number| !exists(number)) {
        None => Ok(numbers
            .into_iter()
            .map(|number| number as usize - 1)
            .collect()),
        Some(&number) => Err(Error::bad_value(format!(
            "Sections holds {}, but must hold whole numbers from 1 to {depth}, the file's last",
            describe_number(number)
        ))),
    }
}

fn header_value(header: &Header, extended: Vec<u8>) -> Result<Value> {
    let row = |values: [f64; 3]| Value::array(&[1, 3], values);
    let pixel_size = header.pixel_size().map(|size| Ok(size.into()));
    let layout = Output::real(Class::Uint8, &[extended.len(), 1]);
    Ok(Value::record([
        ("size", row(header.size().map(|length| length as f64))?),
        (
            "pixelSize",
            pixel_size.unwrap_or_else(|| row(header.voxel_size))?,
        ),
        ("voxelSize", row(header.voxel_size)?),
        ("origin", row(header.origin.map(f64::from))?),
        ("start", row(header.start.map(f64::from))?),
        ("cellAngles", row(header.cell_angles.map(f64::from))?),
        ("spaceGroup", f64::from(header.space_group).into()),
        ("mode", f64::from(header.mode.number()).into()),
        ("axisOrder", row(header.axes.map(|axis| axis as f64 + 1.0))?),
        ("labels", Value::texts(&header.labels)?),
        ("extendedType", header.extended_type.as_str().into()),
        (
            "extended",
            Value::Numbers {
                layout,
                bytes: extended,
            },
        ),
    ]))
}

pub fn write_mrc<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (name, data) = (call.get("file")?.text()?, call.get("data")?);
    let voxel_size = voxel_size(call.get("pixelSize")?)?;
    let is_stack = call.option("Stack", Argument::flag)?;
    let class = data.class()?;
    let size = match *data.shape() {
        [x, y] => [x, y, 1],
        [x, y, z] => [x, y, z],
        _ => return Err(Error::bad_size(data.mismatch("x by y, or x by y by z"))),
    };
    Ok(Job::returning(move |monitor| {
        let (singles, doubles);
        let (elements, is_complex) = match data.array() {
            Ok(array) => (array.elements, false),
            Err(_) if class == Class::Single => {
                singles = data.complex::<f32>()?;
                (Elements::new::<f32>(bytemuck::cast_slice(&singles)), true)
            }
            Err(_) => {
                doubles = data.complex::<f64>()?;
                (Elements::new::<f64>(bytemuck::cast_slice(&doubles)), true)
            }
        };
        let image = Image {
            size,
            elements,
            is_complex,
            voxel_size,
            is_stack,
        };
        mrc::write(name, &image, monitor).map(|()| Vec::new())
    }))
}

fn voxel_size(given: &Argument) -> Result<[f64; 3]> {
    let wanted = "the size of a pixel in angstroms, from 1e-6 to 1e12, or three for x, y and z";
    given.per_axis(wanted, |size| (1e-6..=1e12).contains(&size))
}
