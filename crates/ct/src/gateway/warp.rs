//! `warp` and `warpAdjoint`.

use lumex_base::{Error, Result, for_precision};
use lumex_mex::{Call, Job};

use super::arguments::{self, image_value};
use crate::warp::{self, Direction, Warp};

pub fn forward<'a>(call: &'a Call) -> Result<Job<'a>> {
    apply(call, Direction::Forward)
}

pub fn adjoint<'a>(call: &'a Call) -> Result<Job<'a>> {
    apply(call, Direction::Adjoint)
}

fn apply<'a>(call: &'a Call, direction: Direction) -> Result<Job<'a>> {
    let (volume, given) = (arguments::volume(call.get("vol")?)?, call.get("field")?);
    let (field, 1) = arguments::field(given)? else {
        let wanted = "x by y by z by 3, a single frame";
        return Err(Error::bad_size(given.field("data")?.mismatch(wanted)));
    };
    // Checked, although the weights always have full precision.
    arguments::exact(call)?;
    let (precision, device) = (call.precision(volume.elements.class())?, call.device()?);
    let output = arguments::output(precision.class(), &volume.grid);
    Ok(Job::new(vec![output], move |mut outputs, monitor| {
        let warp = Warp::new(volume.grid, field.grid, field.elements);
        for_precision!(precision, T => {
            warp::run::<T>(&warp, direction, volume.elements, outputs[0].values(), device, monitor)
        })?;
        Ok(vec![image_value(&volume.grid)?])
    }))
}
