//! The methods of `lumex.ct.Texture`.

use lumex_base::{Error, Precision, Result};
use lumex_gpu::{Address, Interpolation, Sampling};
use lumex_mex::{Argument, Call, Handles, Job, Output, Value};

use super::arguments::{exact, row};
use crate::texture::{Layout, Texture};

const INTERPOLATIONS: [(&str, Interpolation); 2] = [
    ("linear", Interpolation::Linear),
    ("nearest", Interpolation::Nearest),
];
const ADDRESSES: [(&str, Address); 2] = [("border", Address::Border), ("clamp", Address::Clamp)];

static TEXTURES: Handles<Held> = Handles::new();

struct Held {
    layout: Layout,
    precision: Precision,
    is_on_gpu: bool,
    texture: Typed,
}

enum Typed {
    Single(Texture<f32>),
    Double(Texture<f64>),
}

/// Evaluates an expression with a name bound to the texture, whatever its precision.
macro_rules! with_texture {
    ($typed:expr, $name:ident => $body:expr) => {
        match &$typed {
            Typed::Single($name) => $body,
            Typed::Double($name) => $body,
        }
    };
}

fn layout(call: &Call) -> Result<Layout> {
    let given = call.get("array")?;
    let array = given.array()?;
    if given.is_empty() || array.shape.len() > 4 {
        let wanted = "x by y by z, or x by y by z by channels, and not empty";
        return Err(Error::bad_size(given.mismatch(wanted)));
    }
    let interpolation = call.option("Interpolation", |name| name.choice(&INTERPOLATIONS))?;
    let address = call.option("Address", |name| name.choice(&ADDRESSES))?;
    Ok(Layout {
        size: [0, 1, 2].map(|axis| array.length(axis)),
        channels: array.length(3),
        sampling: Sampling {
            interpolation: interpolation.unwrap_or_default(),
            address: address.unwrap_or_default(),
            layered: call.option("Layered", Argument::flag)?.unwrap_or(false),
            exact: exact(call)?,
        },
    })
}

pub fn create<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (layout, values) = (layout(call)?, call.get("array")?.array()?.elements);
    let (precision, device) = (call.precision(values.class())?, call.device()?);
    Ok(Job::returning(move |monitor| {
        let texture = match precision {
            Precision::Single => Typed::Single(Texture::new(layout, values, device, monitor)?),
            Precision::Double => Typed::Double(Texture::new(layout, values, device, monitor)?),
        };
        let held = Held {
            layout,
            precision,
            is_on_gpu: with_texture!(texture, texture => matches!(texture, Texture::Gpu(..))),
            texture,
        };
        let description = describe(&held)?;
        Ok(vec![TEXTURES.insert(held), description])
    }))
}

fn describe(held: &Held) -> Result<Value> {
    let (layout, sampling) = (held.layout, held.layout.sampling);
    Ok(Value::record([
        ("arraySize", row(&layout.size.map(|side| side as f64))?),
        ("channels", layout.channels.into()),
        (
            "interpolation",
            INTERPOLATIONS[sampling.interpolation as usize].0.into(),
        ),
        ("address", ADDRESSES[sampling.address as usize].0.into()),
        ("layered", sampling.layered.into()),
        (
            "exact",
            with_texture!(held.texture, texture => texture.is_exact()).into(),
        ),
        ("precision", held.precision.class().name().into()),
    ]))
}

pub fn sample<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (held, given) = (TEXTURES.get(call.get("handle")?)?, call.get("points")?);
    let points = given.array()?;
    let (&[count, 3] | &[count @ 0, 0]) = points.shape else {
        let wanted = "n x 3, with a row of indices from 1 for each point";
        return Err(Error::bad_size(given.mismatch(wanted)));
    };
    let output = Output::real(held.precision.class(), &[count, held.layout.channels]);
    Ok(Job::filling(output, move |mut values, monitor| {
        with_texture!(held.texture, texture => {
            texture.sample(points.elements, values.values(), monitor)
        })
    }))
}

pub fn delete<'a>(call: &'a Call) -> Result<Job<'a>> {
    let handle = call.get("handle")?;
    // In a job, because freeing GPU memory must stay off the host's thread.
    Ok(Job::returning(move |_| {
        let was_on_gpu = TEXTURES.get(handle).is_ok_and(|held| held.is_on_gpu);
        TEXTURES.remove(handle)?;
        // Whoever deletes a texture wants its memory back, not kept in the pool.
        if was_on_gpu {
            lumex_gpu::trim();
        }
        Ok(Vec::new())
    }))
}
