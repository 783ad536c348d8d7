//! To come.

use lumex_base::Result;
use lumex_mex::{Call, Job};

pub fn search<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}

pub fn prepare<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}
