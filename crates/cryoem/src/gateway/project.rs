//! `project`.

use lumex_base::{Error, Result, for_precision, memory};
use lumex_mex::{Argument, Call, Job, Output};

use super::model;
use crate::templates::project::{self, Projection};

pub fn project<'a>(call: &'a Call) -> Result<Job<'a>> {
    let map = model::map(call.get("map")?, 1.0)?;
    let eulers = model::eulers(call.get("eulers")?)?;
    let shifts = call.option("Shifts", |given| shifts(given, eulers.len()))?;
    let (precision, device) = (call.precision(map.values.class())?, call.device()?);
    let mut projections = Vec::new();
    memory::reserve(&mut projections, eulers.len())?;
    let shifts = shifts.unwrap_or(vec![[0.0; 2]]);
    let poses = eulers.into_iter().zip(shifts.iter().cycle());
    projections.extend(poses.map(|(euler, &shift)| Projection { euler, shift }));
    let output = Output::real(precision.class(), &[map.size, map.size, projections.len()]);
    Ok(Job::filling(output, move |mut output, monitor| {
        for_precision!(precision, T => {
            project::run::<T>(map, &projections, output.values(), device, monitor)
        })
    }))
}

fn shifts(given: &Argument, count: usize) -> Result<Vec<[f64; 2]>> {
    let wanted = format!("[x y] in pixels, or {count} x 2 with a row for each of eulers");
    let rows = model::finite_rows(given, &wanted)?;
    match rows.len() == 1 || rows.len() == count {
        true => Ok(rows),
        false => Err(Error::bad_size(given.mismatch(&wanted))),
    }
}
