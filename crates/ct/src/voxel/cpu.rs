#![allow(unused_variables)]
use lumex_base::{Elements, Monitor, Real, Result};

use crate::scan::Scan;

pub fn run<T: Real>(
    scan: &Scan,
    projections: Elements,
    volume: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    todo!()
}
