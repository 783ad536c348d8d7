//! Tables.

use std::borrow::Cow;

use lumex_base::{Error, Monitor, Result, memory};
use lumex_mex::{Call, Job, Value};
use rayon::prelude::*;

use crate::formats::star::{self, Block, Column, Values};

/// The columns of text are left empty, and come in a second result, each joined into one text.
/// The wrapper cuts those up several times faster than Octave takes cells from a MEX file.
pub fn read_star<'a>(call: &'a Call) -> Result<Job<'a>> {
    let name = call.get("file")?.text()?;
    Ok(Job::returning(move |monitor| {
        star::read(name, monitor, |blocks| results(blocks, monitor))
    }))
}

fn results(blocks: Vec<Block>, monitor: &Monitor) -> Result<Vec<Value>> {
    let (mut fields, mut all_texts) = (Vec::new(), Vec::new());
    for Block { name, columns, .. } in star::to_fields(blocks) {
        let convert = |Column { label, values }| {
            monitor.check()?;
            let column =
                |numbers: &[f64]| Value::array(&[numbers.len(), 1], numbers.iter().copied());
            let (value, texts) = match values {
                Values::Numbers(numbers) => (column(&numbers)?, None),
                Values::Singles(numbers) => (column(numbers)?, None),
                Values::Texts(texts) if !can_join(&texts) => (Value::texts(&texts)?, None),
                Values::Texts(texts) => (
                    Value::Cell(Vec::new()),
                    Some(joined(&name, &label, &texts)?),
                ),
            };
            Ok(((label, value), texts))
        };
        let converted: Vec<_> = columns
            .into_par_iter()
            .map(convert)
            .collect::<Result<_>>()?;
        let (columns, texts): (Vec<_>, Vec<_>) = converted.into_iter().unzip();
        fields.push((name, record(columns)));
        all_texts.extend(texts.into_iter().flatten());
    }
    let texts = Value::structs(["block", "label", "text", "lengths"], all_texts);
    Ok(vec![record(fields), texts])
}

fn record(fields: Vec<(String, Value)>) -> Value {
    let (fields, values) = fields.into_iter().unzip();
    Value::Structs {
        fields,
        rows: vec![values],
    }
}

/// The wrapper cuts by lengths in bytes, and MATLAB's characters are bytes only in ASCII.
fn can_join(texts: &[Cow<str>]) -> bool {
    !texts.is_empty() && (cfg!(feature = "octave") || texts.iter().all(|text| text.is_ascii()))
}

fn joined(block: &str, label: &str, texts: &[Cow<str>]) -> Result<[Value; 4]> {
    let text = memory::joined(texts)?;
    let length = |text: &Cow<str>| text.len() as f64;
    let lengths = Value::array(&[1, texts.len()], texts.iter().map(length))?;
    Ok([block.into(), label.into(), Value::Text(text), lengths])
}

/// Takes the struct as `lumex.internal.cryoem.packStar` flattens it.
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
