//! To come.

use lumex_base::Result;
use lumex_mex::{Call, Job};

pub fn extract<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}
