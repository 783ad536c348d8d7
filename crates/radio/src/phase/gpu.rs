//! The GPU back end: bands of pixels, each uploaded while the one before is summed.

use std::ops::Range;

use lumex_base::{Class, Monitor, Real, Result};
use lumex_gpu::{Buffer, Gpu, Launch, Mark, Ptr, Span};
use lumex_kernels::radio::PHASE;
use num_complex::Complex;

use super::{Correction, Form, Planes};

const THREADS: u32 = 256;
/// Each plane of a band is a transfer of its own, which must be long to fill the bus.
const LARGEST_BAND_BYTES: usize = 1 << 30;
/// Keeps a launch short when the values are narrow.
const LARGEST_BAND_VALUES: usize = 1 << 27;

/// Mirrors `Correction` in `phase.cu`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Arguments<T> {
    planes: Ptr<u8>,
    image: Ptr<Complex<T>>,
    squares: [Ptr<f64>; 2],
    w: Ptr<f64>,
    w_step: f64,
    first_pixel: usize,
    pixels: usize,
    width: usize,
    plane_count: u32,
    form: Form,
    class: Class,
    is_complex: u32,
}

/// A plan's tables on the device.
pub struct Resident<'a> {
    gpu: &'a Gpu,
    plan: &'a Correction,
    squares: [Buffer<f64>; 2],
    w: Buffer<f64>,
}

impl<'a> Resident<'a> {
    pub fn new(gpu: &'a Gpu, plan: &'a Correction) -> Result<Self> {
        let [l_squared, m_squared] = &plan.squares;
        Ok(Self {
            gpu,
            plan,
            squares: [gpu.buffer_from(l_squared)?, gpu.buffer_from(m_squared)?],
            w: gpu.buffer_from(&plan.w)?,
        })
    }

    /// Queues the correction of whole planes that are on the device.
    pub fn run<T: Real>(&self, planes: Span<Complex<T>>, image: Span<Complex<T>>) -> Result<()> {
        let pixels = self.plan.pixels();
        assert_eq!(
            (planes.len(), image.len()),
            (pixels * self.plan.w.len(), pixels)
        );
        self.launch(planes.bytes().ptr(), Planes::complex::<T>(&[]), 0, image)
    }

    /// `planes` holds the pixels of `image` alone, in values of the kind that `like` has.
    fn launch<T: Real>(
        &self,
        planes: Ptr<u8>,
        like: Planes,
        first_pixel: usize,
        image: Span<Complex<T>>,
    ) -> Result<()> {
        let arguments = Arguments {
            planes,
            image: image.ptr(),
            squares: self.squares.each_ref().map(Buffer::ptr),
            w: self.w.ptr(),
            w_step: self.plan.w_step.unwrap_or_default(),
            first_pixel,
            pixels: image.len(),
            width: self.plan.squares[0].len(),
            plane_count: self.plan.w.len() as u32,
            form: self.plan.form,
            class: like.elements.class(),
            is_complex: like.is_complex.into(),
        };
        let spacing = self.plan.w_step.map_or("uneven", |_| "even");
        let name = format!("correct_{spacing}");
        (self.gpu.kernel_in::<T>(&PHASE, &name)?)
            .launch(Launch::covering(image.len(), THREADS), &arguments)
    }
}

/// Room for a band, and the end of the last kernel that used it.
struct Slot<T> {
    planes: Buffer<u8>,
    image: Buffer<Complex<T>>,
    done: Mark,
}

pub(super) fn run<T: Real>(
    gpu: &Gpu,
    plan: &Correction,
    planes: Planes,
    image: &mut [Complex<T>],
    monitor: &Monitor,
) -> Result<()> {
    let resident = Resident::new(gpu, plan)?;
    let (pixels, pixel_bytes) = (image.len(), plan.w.len() * planes.value_bytes());
    let room = gpu.available_memory()? / (pixel_bytes + size_of::<Complex<T>>());
    let largest = (LARGEST_BAND_BYTES / pixel_bytes).min(LARGEST_BAND_VALUES / plan.w.len());
    let (length, slot_count) = match pixels <= room.min(largest) {
        true => (pixels, 1),
        false => ((room / 2).clamp(1, largest), room.clamp(1, 2)),
    };
    let slot = |_| {
        Ok(Slot::<T> {
            planes: gpu.allocate(length * pixel_bytes)?,
            image: gpu.allocate(length)?,
            done: gpu.mark()?,
        })
    };
    let mut slots = (0..slot_count).map(slot).collect::<Result<Vec<_>>>()?;
    let band = |index: usize| index * length..pixels.min((index + 1) * length);
    let bands = pixels.div_ceil(length);
    for index in 0..bands + slot_count - 1 {
        if index < bands {
            let (slot, band) = (&mut slots[index % slot_count], band(index));
            upload(gpu, planes, pixels, band.clone(), slot, monitor)?;
            let part = slot.image.span(0..band.len());
            resident.launch(slot.planes.ptr(), planes, band.start, part)?;
            slot.done = gpu.mark()?;
        }
        if let Some(oldest) = (index + 1).checked_sub(slot_count) {
            let (slot, part) = (&slots[oldest % slot_count], &mut image[band(oldest)]);
            gpu.download_after(&slot.done, slot.image.span(0..part.len()), part)?;
            monitor.advance(part.len())?;
        }
    }
    Ok(())
}

fn upload<T>(
    gpu: &Gpu,
    planes: Planes,
    pixels: usize,
    band: Range<usize>,
    slot: &Slot<T>,
    monitor: &Monitor,
) -> Result<()> {
    let (bytes, size) = (planes.elements.bytes(), planes.value_bytes());
    if band.len() == pixels {
        return gpu.upload_after(&slot.done, bytes, slot.planes.all());
    }
    for (index, plane) in bytes.chunks(pixels * size).enumerate() {
        let run = &plane[band.start * size..band.end * size];
        let place = slot.planes.span(index * run.len()..(index + 1) * run.len());
        gpu.upload_after(&slot.done, run, place)?;
        monitor.check()?;
    }
    Ok(())
}
