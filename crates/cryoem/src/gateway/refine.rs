//! To come.

use lumex_base::Result;
use lumex_mex::{Call, Job};

pub fn refine<'a>(_: &'a Call) -> Result<Job<'a>> {
    todo!()
}
