//! The commands that read and write files.

use std::borrow::Cow;

use lumex_base::{Class, Elements, Error, Monitor, Result, describe_number, memory};
use lumex_mex::{Argument, Call, Job, Output, Value};
use rayon::prelude::*;

use crate::formats::mrc::{self, Header, Image, Reader};
use crate::formats::star::{self, Block, Column, Values};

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
        ("labels", Value::texts(&header.labels)),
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
    data.class()?;
    let size = match *data.shape() {
        [x, y] => [x, y, 1],
        [x, y, z] => [x, y, z],
        _ => return Err(Error::bad_size(data.mismatch("x by y, or x by y by z"))),
    };
    Ok(Job::returning(move |monitor| {
        let real = data.array().ok();
        let complex = real
            .is_none()
            .then(|| data.complex::<f32>())
            .transpose()?
            .unwrap_or_default();
        let parts = Elements::new::<f32>(bytemuck::cast_slice(&complex));
        let elements = real.map_or(parts, |array| array.elements);
        let image = Image {
            size,
            elements,
            is_complex: real.is_none(),
            voxel_size,
            is_stack,
        };
        mrc::write(name, &image, monitor).map(|()| Vec::new())
    }))
}

fn voxel_size(given: &Argument) -> Result<[f64; 3]> {
    let wanted = "the size of a pixel in angstroms, from 1e-6 to 1e12, or three for x, y and z";
    let sizes = match given.numbers()?[..] {
        [size] => [size; 3],
        [x, y, z] => [x, y, z],
        _ => return Err(Error::bad_size(given.mismatch(wanted))),
    };
    match sizes.iter().all(|size| (1e-6..=1e12).contains(size)) {
        true => Ok(sizes),
        false => Err(Error::bad_value(given.mismatch(wanted))),
    }
}

pub fn read_star<'a>(call: &'a Call) -> Result<Job<'a>> {
    let name = call.get("file")?.text()?;
    Ok(Job::returning(move |monitor| {
        star::read(name, monitor, |blocks| {
            let fields = star::to_fields(blocks).into_iter().map(|block| {
                let field =
                    |column: Column| Ok((column.label, column_value(column.values, monitor)?));
                Ok((
                    block.name,
                    record(
                        block
                            .columns
                            .into_par_iter()
                            .map(field)
                            .collect::<Result<_>>()?,
                    ),
                ))
            });
            Ok(vec![record(fields.collect::<Result<_>>()?)])
        })
    }))
}

fn record(fields: Vec<(String, Value)>) -> Value {
    let (fields, values) = fields.into_iter().unzip();
    Value::Structs {
        fields,
        rows: vec![values],
    }
}

fn column_value(values: Values, monitor: &Monitor) -> Result<Value> {
    monitor.check()?;
    let column = |numbers: &[f64]| Value::array(&[numbers.len(), 1], numbers.iter().copied());
    match values {
        Values::Numbers(numbers) => column(&numbers),
        Values::Singles(numbers) => column(numbers),
        Values::Texts(texts) => {
            let mut items = Vec::new();
            memory::reserve(&mut items, texts.len())?;
            for text in texts {
                let mut item = String::new();
                item.try_reserve_exact(text.len())
                    .map_err(|_| Error::OutOfMemory { bytes: text.len() })?;
                items.push(Value::Text(item + &text));
            }
            Ok(Value::Cell(items))
        }
    }
}

/// Takes the struct as `lumex.internal.packStar` flattens it.
pub fn write_star<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (name, packed) = (call.get("file")?.text()?, call.get("star")?);
    Ok(Job::returning(move |monitor| {
        let doubles = |field| packed.field(field)?.array()?.elements.converted::<f64>();
        let (plan, numbers, lengths) = (doubles("plan")?, doubles("numbers")?, doubles("lengths")?);
        let text = packed.field("text")?.array()?.elements.bytes();
        let mut rest = Packed {
            plan: &plan,
            numbers: &numbers,
            lengths: &lengths,
            text,
        };
        let mut blocks = Vec::new();
        while !rest.plan.is_empty() {
            blocks.push(rest.block()?);
            monitor.check()?;
        }
        star::write(name, &star::from_fields(blocks)?, monitor).map(|()| Vec::new())
    }))
}

/// What is left to unpack.
struct Packed<'a> {
    plan: &'a [f64],
    numbers: &'a [f64],
    lengths: &'a [f64],
    text: &'a [u8],
}

fn take<'a, T>(values: &mut &'a [T], count: f64) -> Result<&'a [T]> {
    let split = values.split_at_checked(count as usize);
    let (head, rest) = split.ok_or_else(|| Error::Internal("star is packed wrongly".into()))?;
    *values = rest;
    Ok(head)
}

impl<'a> Packed<'a> {
    fn text(&mut self, place: impl Fn() -> String) -> Result<&'a str> {
        let bytes = take(&mut self.text, take(&mut self.lengths, 1.0)?[0])?;
        let refusal =
            |_| Error::bad_value(format!("{} must be text in UTF-8, but is not", place()));
        std::str::from_utf8(bytes).map_err(refusal)
    }

    fn block(&mut self) -> Result<Block<'a>> {
        let (rows, count) = take(&mut self.plan, 2.0).map(|size| (size[0], size[1]))?;
        let name = self.text(|| "each field name of star".into())?;
        let mut columns = Vec::new();
        for &kind in take(&mut self.plan, count)? {
            let label = self.text(|| format!("each field name of star.{name}"))?;
            let values = match kind {
                0.0 => Values::Numbers(take(&mut self.numbers, rows)?.into()),
                1.0 => Values::Singles(take(&mut self.numbers, rows)?),
                _ => {
                    let mut texts = Vec::new();
                    memory::reserve(&mut texts, rows as usize)?;
                    for row in 1..=rows as usize {
                        texts.push(Cow::from(
                            self.text(|| format!("star.{name}.{label}{{{row}}}"))?,
                        ));
                    }
                    Values::Texts(texts)
                }
            };
            columns.push(Column {
                label: label.into(),
                values,
            });
        }
        Ok(Block {
            name: name.into(),
            is_loop: true,
            continues: false,
            columns,
        })
    }
}
