//! Scalar textures, vector textures and per-view tables; `kernels/common/texture.cuh` reads them.
//!
//! Single-precision textures lie in CUDA arrays, and the hardware interpolates them with weights of
//! 8 fractional bits. Exact ones, double ones and those beyond the hardware's limits lie in plain
//! memory, and the kernel interpolates. All come from the pool, so that making one again is cheap,
//! and dropping one is safe while its kernels are queued.

pub(crate) mod array;
mod storage;
mod table;

use lumex_base::{Elements, Real, Result};

use crate::{Buffer, Gpu, Ptr, Span};
use storage::Storage;
pub use table::{ViewTable, ViewTableHandle};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Interpolation {
    #[default]
    Linear,
    /// Ties go to the higher index.
    Nearest,
}

/// What lies beyond the texels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Address {
    /// Zeros, to which linear interpolation fades over one texel.
    #[default]
    Border,
    /// The nearest texel.
    Clamp,
}

/// By default 3-D, linear, with a border of zeros, and in hardware.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Sampling {
    pub interpolation: Interpolation,
    pub address: Address,
    /// Takes the nearest slice, instead of interpolating along z.
    pub layered: bool,
    /// Asks for weights in full precision.
    pub exact: bool,
}

/// `Lattice` of the kernels.
#[derive(Clone, Copy)]
#[repr(C)]
struct Lattice {
    size: [u64; 3],
    sampling: Sampling,
}

impl<T> Storage<T> {
    fn lattice(&self) -> Lattice {
        Lattice {
            size: self.form.size.map(|length| length as u64),
            sampling: self.form.sampling,
        }
    }
}

/// `Texture<T>` of the kernels.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TextureHandle<T> {
    lattice: Lattice,
    texels: Ptr<T>,
    object: u64,
}

/// `HardwareLayers` of the kernels.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct HardwareLayers {
    object: u64,
}

/// `VectorTexture<T>` of the kernels.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VectorTextureHandle<T> {
    lattice: Lattice,
    texels: Ptr<T>,
    objects: Ptr<u64>,
    channels: u64,
}

const _: () = assert!(size_of::<TextureHandle<f32>>() == 48);
const _: () = assert!(size_of::<VectorTextureHandle<f32>>() == 56);

/// One value for each texel.
pub struct Texture<T>(Storage<T>);

/// Several values for each texel, stored channel after channel.
pub struct VectorTexture<T> {
    storage: Storage<T>,
    objects: Option<Buffer<u64>>,
}

impl Gpu {
    /// A texture whose values are undefined until it is filled. No side may be 0.
    pub fn texture<T: Real>(&self, size: [usize; 3], sampling: Sampling) -> Result<Texture<T>> {
        Storage::new(self, size, 1, sampling).map(Texture)
    }

    /// As [`Gpu::texture`], with at least one channel.
    pub fn vector_texture<T: Real>(
        &self,
        size: [usize; 3],
        channels: usize,
        sampling: Sampling,
    ) -> Result<VectorTexture<T>> {
        let storage = Storage::new(self, size, channels, sampling)?;
        let objects: Vec<_> = storage.objects().collect();
        let objects = (!objects.is_empty()).then(|| self.buffer_from(&objects));
        Ok(VectorTexture {
            storage,
            objects: objects.transpose()?,
        })
    }
}

impl<T: Real> Texture<T> {
    /// Queues a copy into as many whole slices as `source` holds.
    pub fn fill(&self, gpu: &Gpu, first_slice: usize, source: Span<T>) -> Result<()> {
        self.0.fill(gpu, first_slice, source)
    }

    /// As [`Texture::fill`], from the host. It may need the memory of one more slice meanwhile.
    pub fn upload(&self, gpu: &Gpu, first_slice: usize, source: Elements) -> Result<()> {
        self.0.upload(gpu, first_slice, source)
    }

    pub fn handle(&self) -> TextureHandle<T> {
        TextureHandle {
            lattice: self.0.lattice(),
            texels: self.0.texels(),
            object: self.0.objects().next().unwrap_or(0),
        }
    }

    /// The handle for an inner loop, if the texture is layered and the hardware interpolates it.
    pub fn hardware_layers(&self) -> Option<HardwareLayers> {
        let object = self.0.objects().next()?;
        (self.0.form.sampling.layered).then_some(HardwareLayers { object })
    }

    /// See [`Buffer::require_alive`].
    pub fn require_alive(&self) -> Result<()> {
        self.0.require_alive()
    }
}

impl<T: Real> VectorTexture<T> {
    /// As [`Texture::upload`]. Slice z of channel c has the number `z + c * size[2]`.
    pub fn upload(&self, gpu: &Gpu, first_slice: usize, source: Elements) -> Result<()> {
        self.storage.upload(gpu, first_slice, source)
    }

    pub fn handle(&self) -> VectorTextureHandle<T> {
        VectorTextureHandle {
            lattice: self.storage.lattice(),
            texels: self.storage.texels(),
            objects: self.objects.as_ref().map_or(Ptr::NULL, Buffer::ptr),
            channels: self.storage.channels as u64,
        }
    }

    /// See [`Buffer::require_alive`].
    pub fn require_alive(&self) -> Result<()> {
        self.storage.require_alive()
    }
}
