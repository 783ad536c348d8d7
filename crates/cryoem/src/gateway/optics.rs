//! The struct `optics`.

use lumex_base::Result;
use lumex_mex::{Argument, Value};

use crate::ctf::Optics;

pub fn read(_optics: &Argument) -> Result<Optics> {
    todo!()
}

pub fn value(_optics: &Optics) -> Value {
    todo!()
}
