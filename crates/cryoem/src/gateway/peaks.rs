//! To come.

use lumex_base::Result;
use lumex_mex::{Call, Job};

pub fn peaks<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}

pub fn threshold<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}

pub fn merge_duplicates<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}
