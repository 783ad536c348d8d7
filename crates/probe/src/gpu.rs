//! Commands that exercise the GPU layer.

use lumex_base::{Class, Result};
use lumex_gpu::{Gpu, Launch, Ptr};
use lumex_kernels::probe::PROBE;
use lumex_mex::{Call, Job, Output};

#[derive(Clone, Copy)]
#[repr(C)]
struct Increment {
    values: Ptr<u32>,
    length: u64,
}

/// Uploads an array as double, and downloads it in its own class.
pub fn round_trip<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (number, input) = (call.get("gpu")?.count()?, call.get("X")?.array()?);
    let output = Output::real(input.class(), input.shape);
    Ok(Job::filling(output, move |mut output, _| {
        let gpu = Gpu::open(number)?;
        let values = gpu.allocate::<f64>(input.elements.len())?;
        gpu.upload_as(input.elements, values.all())?;
        gpu.download_as(values.all(), &mut output)
    }))
}

/// Adds 1 to a uint32 matrix column by column, with each copy running beside a kernel.
pub fn pipeline<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (number, input) = (call.get("gpu")?.count()?, call.get("X")?.array()?);
    let output = Output::real(Class::Uint32, input.shape);
    Ok(Job::filling(output, move |mut output, _| {
        let gpu = Gpu::open(number)?;
        let kernel = gpu.kernel(&PROBE, "increment")?;
        let length = input.length(0);
        let buffers = [gpu.allocate::<u32>(length)?, gpu.allocate(length)?];
        let mut sources = input.elements.values().chunks(length);
        gpu.upload(sources.next().unwrap_or_default(), buffers[0].all())?;
        for (index, target) in output.values().chunks_mut(length).enumerate() {
            let (current, spare) = (&buffers[index % 2], &buffers[1 - index % 2]);
            let free = gpu.mark()?;
            let increment = Increment {
                values: current.ptr(),
                length: length as u64,
            };
            kernel.launch(Launch::covering(length, 256), &increment)?;
            let ready = gpu.mark()?;
            if let Some(source) = sources.next() {
                gpu.upload_after(&free, source, spare.all())?;
            }
            gpu.download_after(&ready, current.all(), target)?;
        }
        Ok(())
    }))
}

/// Runs a kernel that traps, after which this process cannot use the GPU.
pub fn fault<'a>(call: &'a Call) -> Result<Job<'a>> {
    let number = call.get("gpu")?.count()?;
    Ok(Job::returning(move |_| {
        let gpu = Gpu::open(number)?;
        gpu.kernel(&PROBE, "fault")?
            .launch(Launch::covering(1, 1), &0_u32)?;
        gpu.synchronize().map(|()| Vec::new())
    }))
}
