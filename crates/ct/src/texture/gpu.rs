//! Sampling on the GPU, where the texture stays and the points pass through in batches.

use lumex_base::{Elements, Monitor, Real, Result};
use lumex_gpu::{Gpu, Launch, Ptr, VectorTexture};
use lumex_kernels::ct::TEXTURE;

use super::{Layout, PIECE};
use crate::bands::room;

pub struct Texture<T> {
    pub is_exact: bool,
    channels: usize,
    kind: Kind<T>,
}

enum Kind<T> {
    Scalar(lumex_gpu::Texture<T>),
    Vector(VectorTexture<T>),
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Samples<Handle, T> {
    texture: Handle,
    batch: Batch<T>,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Batch<T> {
    points: Ptr<f64>,
    values: Ptr<T>,
    count: u64,
}

impl<T: Real> Batch<T> {
    fn sample(self, gpu: &Gpu, kernel: &str, texture: impl Copy) -> Result<()> {
        let samples = Samples {
            texture,
            batch: self,
        };
        gpu.kernel_in::<T>(&TEXTURE, kernel)?
            .launch(Launch::covering(self.count as usize, 256), &samples)
    }
}

impl<T: Real> Texture<T> {
    pub fn new(gpu: &Gpu, layout: Layout, values: Elements, monitor: &Monitor) -> Result<Self> {
        let (size, channels) = (layout.size, layout.channels);
        let kind = match channels {
            1 => Kind::Scalar(gpu.texture(size, layout.sampling)?),
            _ => Kind::Vector(gpu.vector_texture(size, channels, layout.sampling)?),
        };
        let slice = size[0] * size[1];
        let length = PIECE.next_multiple_of(slice);
        for start in (0..values.len()).step_by(length) {
            let piece = values.slice(start..values.len().min(start + length));
            match &kind {
                Kind::Scalar(texture) => texture.upload(gpu, start / slice, piece)?,
                Kind::Vector(texture) => texture.upload(gpu, start / slice, piece)?,
            }
            monitor.advance(piece.len())?;
        }
        Ok(Self {
            is_exact: !gpu.interpolates_in_hardware::<T>(size, channels, layout.sampling)?,
            channels,
            kind,
        })
    }

    pub fn require_alive(&self) -> Result<()> {
        match &self.kind {
            Kind::Scalar(texture) => texture.require_alive(),
            Kind::Vector(texture) => texture.require_alive(),
        }
    }

    pub fn sample(
        &self,
        gpu: &Gpu,
        points: Elements,
        values: &mut [T],
        monitor: &Monitor,
    ) -> Result<()> {
        let (total, channels) = (points.len() / 3, self.channels);
        let point_bytes = 3 * size_of::<f64>()
            + Gpu::conversion_bytes::<f64>(points.class())
            + channels * size_of::<T>();
        let most = (room(gpu)? / point_bytes).min(PIECE / (3 + channels));
        let most = most.min(total).max(1);
        let (coordinates, results) = (gpu.allocate(3 * most)?, gpu.allocate(channels * most)?);
        for start in (0..total).step_by(most) {
            let count = most.min(total - start);
            let on_host = |column: usize| column * total + start..column * total + start + count;
            let on_device = |column: usize| column * count..(column + 1) * count;
            for axis in 0..3 {
                gpu.upload_as(
                    points.slice(on_host(axis)),
                    coordinates.span(on_device(axis)),
                )?;
            }
            let batch = Batch {
                points: coordinates.ptr(),
                values: results.ptr(),
                count: count as u64,
            };
            match &self.kind {
                Kind::Scalar(texture) => batch.sample(gpu, "sample_scalars", texture.handle())?,
                Kind::Vector(texture) => batch.sample(gpu, "sample_vectors", texture.handle())?,
            }
            // A lone batch lies as the host wants it, however many channels there are.
            if count == total {
                return gpu.download(results.all(), values);
            }
            for channel in 0..channels {
                gpu.download(
                    results.span(on_device(channel)),
                    &mut values[on_host(channel)],
                )?;
                monitor.advance(count)?;
            }
        }
        Ok(())
    }
}
