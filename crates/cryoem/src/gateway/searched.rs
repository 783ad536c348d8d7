//! Reading the struct `r` that a search returned.

use lumex_base::{Elements, Error, Result, describe_shape};
use lumex_mex::Argument;

use crate::merge::Coverage;

/// Of that struct, which users store.
pub const VERSION: f64 = 1.0;
/// Doubles hold every whole number up to this.
const LARGEST_COUNT: f64 = (1_u64 << 53) as f64;

fn is_count(value: f64) -> bool {
    value.fract() == 0.0 && (0.0..=LARGEST_COUNT).contains(&value)
}

/// Refuses the result of a later Lumex, whose fields may mean something else.
pub fn check_version(r: &Argument) -> Result<()> {
    r.fields()?;
    match r.field("version") {
        Ok(version) if version.finite()? > VERSION => {
            let wanted = format!("{VERSION}, the newest that this Lumex reads");
            Err(Error::rejected("unsupported", version.mismatch(&wanted)))
        }
        _ => Ok(()),
    }
}

/// The size of the maps.
pub fn size(r: &Argument) -> Result<[usize; 2]> {
    let score = r.field("score")?;
    (score.shape().try_into()).map_err(|_| Error::bad_size(score.mismatch("an image")))
}

pub fn maps<'a, const N: usize>(
    r: &'a Argument,
    names: [&str; N],
    size: [usize; 2],
) -> Result<[Elements<'a>; N]> {
    let mut maps = [Elements::new::<f64>(&[]); N];
    for (map, name) in maps.iter_mut().zip(names) {
        let given = r.field(name)?;
        *map = given.array()?.elements;
        if !map.class().is_float() {
            return Err(Error::bad_class(given.mismatch("single or double")));
        } else if given.shape() != size {
            let wanted = format!("{}, like the other maps", describe_shape(&size));
            return Err(Error::bad_size(given.mismatch(&wanted)));
        }
    }
    Ok(maps)
}

pub fn hypotheses(r: &Argument) -> Result<f64> {
    (r.field("hypotheses")?).number_that("a whole number from 0", is_count)
}

/// The field `part`.
pub fn coverage(part: &Argument) -> Result<Coverage> {
    let numbers = part.fixed_numbers::<3>()?;
    if !(numbers.into_iter().all(is_count) && numbers.is_sorted()) {
        let wanted = "[from to total], whole numbers from 0 in ascending order";
        return Err(Error::bad_value(part.mismatch(wanted)));
    }
    let [from, to, total] = numbers.map(|number| number as u64);
    Ok(Coverage { from, to, total })
}
