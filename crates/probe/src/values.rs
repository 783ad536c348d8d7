//! Commands that carry each kind of value in and out.

use lumex_base::{Precision, Result, for_class, for_precision};
use lumex_mex::{Argument, Call, Handles, Job, Output, Value};
use num_complex::Complex;

static TEXTS: Handles<String> = Handles::new();

pub fn conjugate<'a>(call: &'a Call) -> Result<Job<'a>> {
    let input = call.get("X")?;
    let precision = Precision::of(input.class()?);
    let output = Output::complex(precision.class(), input.shape());
    Ok(Job::filling(output, move |mut output, _| {
        for_precision!(precision, T => {
            let values = input.complex::<T>()?;
            for (to, from) in output.values::<T>().chunks_mut(2).zip(&*values) {
                let Complex { re, im } = from.conj();
                to.copy_from_slice(&[re, im]);
            }
        });
        Ok(())
    }))
}

/// Returns a real array inside a struct, filled in place.
pub fn copy<'a>(call: &'a Call) -> Result<Job<'a>> {
    let input = call.get("X")?.array()?;
    let outputs = vec![Output::real(input.class(), input.shape)];
    Ok(Job::new(outputs, move |mut outputs, _| {
        outputs[0].bytes().copy_from_slice(input.elements.bytes());
        Ok(vec![Value::record([("copy", Value::Filled(0))])])
    }))
}

/// Rebuilds nested structs, cells, text and arrays; a complex array becomes its sum's two parts.
pub fn mirror<'a>(call: &'a Call) -> Result<Job<'a>> {
    let input = call.get("X")?;
    Ok(Job::returning(|_| Ok(vec![rebuild(input)?])))
}

fn rebuild(input: &Argument) -> Result<Value> {
    if let Ok(text) = input.text() {
        Ok(text.into())
    } else if let Ok(items) = input.items() {
        Ok(Value::Cell(
            items.iter().map(rebuild).collect::<Result<_>>()?,
        ))
    } else if let Ok(fields) = input.fields() {
        let fields: Vec<_> = fields.iter().map(|field| field.0.clone()).collect();
        let row = fields.iter().map(|name| rebuild(input.field(name)?));
        let rows = vec![row.collect::<Result<_>>()?];
        Ok(Value::Structs { fields, rows })
    } else if let Ok(array) = input.array() {
        for_class!(array.class(), E => Value::array(array.shape, array.elements.values::<E>().iter().copied()))
    } else {
        let sum: Complex<f64> = input.complex::<f64>()?.iter().sum();
        Value::array(&[1, 2], [sum.re, sum.im])
    }
}

pub fn store<'a>(call: &'a Call) -> Result<Job<'a>> {
    let text = call.get("text")?.text()?;
    Ok(Job::returning(|_| Ok(vec![TEXTS.insert(text.into())])))
}

pub fn fetch<'a>(call: &'a Call) -> Result<Job<'a>> {
    let text = TEXTS.get(call.get("handle")?)?;
    Ok(Job::returning(move |_| Ok(vec![text.as_str().into()])))
}

pub fn discard<'a>(call: &'a Call) -> Result<Job<'a>> {
    let handle = call.get("handle")?;
    Ok(Job::returning(|_| {
        TEXTS.remove(handle).map(|()| Vec::new())
    }))
}
