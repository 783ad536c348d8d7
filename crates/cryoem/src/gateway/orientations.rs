//! To come.

use lumex_base::Result;
use lumex_mex::{Call, Job};

pub fn orientations<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}

pub fn angular_distance<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}
