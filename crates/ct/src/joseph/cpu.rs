#![allow(unused_variables)]
use lumex_base::{Elements, Monitor, Real, Result};

use crate::scan::Scan;

pub fn project<T: Real>(
    scan: &Scan,
    volume: Elements,
    projections: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    todo!()
}

pub fn backproject<T: Real>(
    scan: &Scan,
    projections: Elements,
    volume: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    todo!()
}
