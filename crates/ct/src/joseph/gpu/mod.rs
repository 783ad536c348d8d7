#![allow(unused_variables)]
use std::marker::PhantomData;
use std::ops::Range;

use lumex_base::{Elements, Monitor, Real, Result};
use lumex_gpu::{Gpu, Span};

use crate::scan::Scan;

/// From host to host, split to fit the device.
pub fn project<T: Real>(
    gpu: &Gpu,
    scan: &Scan,
    volume: Elements,
    projections: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    todo!()
}

/// From host to host, split to fit the device.
pub fn backproject<T: Real>(
    gpu: &Gpu,
    scan: &Scan,
    projections: Elements,
    volume: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    todo!()
}

/// The pair for data that stays on the device, laid out as on the host. `projections` holds just
/// the `views` named. Each call overwrites its output, and advances the monitor by voxels times
/// those views.
pub struct Resident<'a, T>(PhantomData<&'a T>);

impl<'a, T: Real> Resident<'a, T> {
    /// What [`Self::new`] allocates: about one volume and a few views.
    pub fn bytes(scan: &Scan) -> usize {
        todo!()
    }

    pub fn new(gpu: &'a Gpu, scan: &'a Scan) -> Result<Self> {
        todo!()
    }

    pub fn project(
        &self,
        views: Range<usize>,
        volume: Span<T>,
        projections: Span<T>,
        monitor: &Monitor,
    ) -> Result<()> {
        todo!()
    }

    pub fn backproject(
        &self,
        views: Range<usize>,
        projections: Span<T>,
        volume: Span<T>,
        monitor: &Monitor,
    ) -> Result<()> {
        todo!()
    }
}
