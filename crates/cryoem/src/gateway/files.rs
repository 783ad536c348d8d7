//! To come.

use lumex_base::Result;
use lumex_mex::{Call, Job};

pub fn read_mrc<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}

pub fn write_mrc<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}

pub fn read_star<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}

pub fn write_star<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}
