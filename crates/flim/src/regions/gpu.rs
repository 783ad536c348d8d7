//! The GPU back end: the device sums each band's regions, and the host adds the bands in order.

use lumex_base::{Monitor, Result, memory};
use lumex_gpu::{Gpu, Launch, Ptr};
use lumex_kernels::flim::REGIONS;

use super::Labels;
use crate::bands::{Bands, DeviceCube};
use crate::decays::Cube;

const WARP: usize = 32;
/// The most bytes of sums on the device at a time.
const LARGEST_BATCH: usize = 64 << 20;

#[derive(Clone, Copy)]
#[repr(C)]
struct RegionSums {
    cube: DeviceCube,
    members: Ptr<usize>,
    bounds: Ptr<usize>,
    sums: Ptr<f64>,
    regions: usize,
}

pub fn add_decays(
    gpu: &Gpu,
    cube: Cube,
    labels: &Labels,
    sums: &mut [f64],
    monitor: &Monitor,
) -> Result<()> {
    let (kernel, bins) = (gpu.kernel(&REGIONS, "sum_regions")?, cube.shape.bins);
    let room = (gpu.available_memory()? / 4).min(LARGEST_BATCH);
    let batch = (room / ((bins + 1) * size_of::<f64>())).clamp(1, labels.regions);
    let (partial, bounds) = (gpu.allocate(batch * bins)?, gpu.allocate(batch + 1)?);
    let mut received = memory::zeroed::<f64>(batch * bins)?;
    let mut bands = Bands::new(gpu, cube, size_of::<usize>())?;
    let members = gpu.allocate(bands.length())?;
    bands.visit(|band| {
        let groups = labels.grouped(band.pixels.clone())?;
        if !groups.members.is_empty() {
            gpu.upload(&groups.members, members.span(0..groups.members.len()))?;
        }
        for first in (0..labels.regions).step_by(batch) {
            let regions = batch.min(labels.regions - first);
            let own_bounds = &groups.bounds[first..=first + regions];
            if own_bounds[0] == own_bounds[regions] {
                continue;
            }
            gpu.upload(own_bounds, bounds.span(0..regions + 1))?;
            let arguments = RegionSums {
                cube: band.cube,
                members: members.ptr(),
                bounds: bounds.ptr(),
                sums: partial.ptr(),
                regions,
            };
            let received = &mut received[..regions * bins];
            kernel.launch(Launch::covering(received.len() * WARP, 256), &arguments)?;
            gpu.download(partial.span(0..received.len()), received)?;
            for (sums, parts) in (sums.chunks_mut(labels.regions)).zip(received.chunks(regions)) {
                for (sum, part) in sums[first..].iter_mut().zip(parts) {
                    *sum += part;
                }
            }
            monitor.check()?;
        }
        monitor.advance(band.pixels.len() * bins)
    })
}
