//! The mask of the field of view.

use lumex_base::{Class, Result};
use lumex_mex::{Call, Job};

use super::arguments::{self, image_value, output};
use super::layout::views;
use crate::field_of_view::mark;
use crate::scan::Scan;

pub fn field_of_view<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (views, panel) = (
        views(call.get("g")?)?,
        arguments::panel(call.get("panel")?)?,
    );
    let (grid, device) = (arguments::grid(call.get("grid")?)?, call.device()?);
    let outputs = vec![output(Class::Logical, &grid)];
    Ok(Job::new(outputs, move |mut outputs, monitor| {
        mark(
            Scan::new(views, panel, grid),
            outputs[0].values(),
            device,
            monitor,
        )?;
        Ok(vec![image_value(&grid)?])
    }))
}
