//! Grids of orientations, and distances between orientations.

use lumex_base::{Class, Error, Result};
use lumex_mex::{Argument, Call, Job, Output};

use super::model::eulers;
use crate::orientations::{Grid, Symmetry, distances};

/// The option `'Symmetry'`.
pub fn symmetry(call: &Call) -> Result<Symmetry> {
    let read = |name: &Argument| {
        let refusal = || name.mismatch(Symmetry::CHOICES);
        let text = name.text().map_err(|_| Error::bad_class(refusal()))?;
        Symmetry::parse(text).ok_or_else(|| Error::bad_value(refusal()))
    };
    Ok(call.option("Symmetry", read)?.unwrap_or_default())
}

pub fn orientations<'a>(call: &'a Call) -> Result<Job<'a>> {
    let step = |name| (call.get(name)?).number_that("an angle above 0 degrees", |step| step > 0.0);
    let grid = Grid::new(step("step")?, step("inPlaneStep")?, symmetry(call)?)?;
    let output = Output::real(Class::Double, &[grid.count(), 3]);
    Ok(Job::filling(output, move |mut table, monitor| {
        grid.write(table.values(), monitor)
    }))
}

pub fn angular_distance<'a>(call: &'a Call) -> Result<Job<'a>> {
    let given = call.get("eulers2")?;
    let (first, second) = (eulers(call.get("eulers1")?)?, eulers(given)?);
    let count = match (first.len(), second.len()) {
        (1, count) | (count, 1) => count,
        (count, other) if count == other => count,
        (count, _) => {
            let wanted = format!("one row, or {count} rows like eulers1");
            return Err(Error::bad_size(given.mismatch(&wanted)));
        }
    };
    let symmetry = symmetry(call)?;
    let output = Output::real(Class::Double, &[count, 1]);
    Ok(Job::filling(output, move |mut column, monitor| {
        distances([&first, &second], &symmetry, column.values(), monitor)
    }))
}
