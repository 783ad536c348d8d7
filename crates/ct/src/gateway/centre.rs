//! Finding the rotation centre.

use lumex_base::Result;
use lumex_mex::{Call, Job};

use super::arguments::measured;
use super::layout::geometry_value;
use crate::centre::{corrected, find};

pub fn find_centre<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (projections, views) = measured(call)?;
    Ok(Job::returning(move |monitor| {
        let offset = find(projections.elements, &views, &projections.grid, monitor)?;
        Ok(vec![
            offset.into(),
            geometry_value(&corrected(&views, offset))?,
        ])
    }))
}
