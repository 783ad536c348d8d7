//! CUDA arrays, each with the texture object that reads it. The pool owns them.

use std::ptr::{null, null_mut};

use cudarc::driver::sys::{self, CUdevice_attribute as Attribute};
use cudarc::driver::{DriverError, result};

use super::{Address, Interpolation, Sampling};
use crate::Span;
use crate::stream::Stream;

type Outcome<T> = Result<T, DriverError>;

/// The hardware stores each slice in tiles of at least this many texels.
const TILE: [usize; 3] = [16, 8, 1];

/// What an array is made for. One of the same form can take its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Form {
    pub size: [usize; 3],
    pub sampling: Sampling,
}

impl Form {
    pub fn bytes(self) -> usize {
        let padded = [0, 1, 2].map(|axis| self.size[axis].next_multiple_of(TILE[axis]));
        padded.iter().product::<usize>() * size_of::<f32>()
    }

    /// Whether the device of the current context takes an array of this size.
    pub fn is_within_limits(self) -> Outcome<bool> {
        let limits = match self.sampling.layered {
            true => [
                Attribute::CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH,
                Attribute::CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_HEIGHT,
                Attribute::CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_LAYERS,
            ],
            false => [
                Attribute::CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH,
                Attribute::CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT,
                Attribute::CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH,
            ],
        };
        let mut device = 0;
        // SAFETY: writes one integer.
        unsafe { sys::cuCtxGetDevice(&raw mut device) }.result()?;
        for (length, limit) in self.size.into_iter().zip(limits) {
            // SAFETY: the driver has just named this device.
            if length > unsafe { result::device::get_attribute(device, limit) }? as usize {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn array_description(self) -> sys::CUDA_ARRAY3D_DESCRIPTOR {
        sys::CUDA_ARRAY3D_DESCRIPTOR {
            Width: self.size[0],
            Height: self.size[1],
            Depth: self.size[2],
            Format: sys::CUarray_format::CU_AD_FORMAT_FLOAT,
            NumChannels: 1,
            Flags: u32::from(self.sampling.layered) * sys::CUDA_ARRAY3D_LAYERED,
        }
    }

    fn texture_description(self) -> sys::CUDA_TEXTURE_DESC {
        let address = match self.sampling.address {
            Address::Border => sys::CUaddress_mode::CU_TR_ADDRESS_MODE_BORDER,
            Address::Clamp => sys::CUaddress_mode::CU_TR_ADDRESS_MODE_CLAMP,
        };
        sys::CUDA_TEXTURE_DESC {
            addressMode: [address; 3],
            filterMode: match self.sampling.interpolation {
                Interpolation::Linear => sys::CUfilter_mode::CU_TR_FILTER_MODE_LINEAR,
                Interpolation::Nearest => sys::CUfilter_mode::CU_TR_FILTER_MODE_POINT,
            },
            flags: 0,
            maxAnisotropy: 0,
            mipmapFilterMode: sys::CUfilter_mode::CU_TR_FILTER_MODE_POINT,
            mipmapLevelBias: 0.0,
            minMipmapLevelClamp: 0.0,
            maxMipmapLevelClamp: 0.0,
            borderColor: [0.0; 4],
            reserved: [0; 12],
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Array {
    pub form: Form,
    pub object: sys::CUtexObject,
    raw: sys::CUarray,
}

// SAFETY: the driver lets any thread use an array, and several at once.
unsafe impl Send for Array {}
// SAFETY: as above.
unsafe impl Sync for Array {}

impl Array {
    pub fn create(form: Form) -> Outcome<Self> {
        let (mut raw, mut object) = (null_mut(), 0);
        // SAFETY: the descriptions outlive the calls, and zeros are a valid one of a resource.
        // Nothing has used the array when a failure destroys it.
        unsafe {
            sys::cuArray3DCreate_v2(&raw mut raw, &form.array_description()).result()?;
            let mut resource: sys::CUDA_RESOURCE_DESC = std::mem::zeroed();
            resource.resType = sys::CUresourcetype::CU_RESOURCE_TYPE_ARRAY;
            resource.res.array.hArray = raw;
            let texture = form.texture_description();
            (sys::cuTexObjectCreate(&raw mut object, &resource, &texture, null()).result())
                .inspect_err(|_| _ = sys::cuArrayDestroy(raw))?;
        }
        Ok(Self { form, object, raw })
    }

    /// # Safety
    /// No copy of this array may be used again.
    pub unsafe fn destroy(self) -> Outcome<()> {
        // Unlike freeing memory, destroying a texture object does not wait for its kernels.
        let finished = result::ctx::synchronize();
        // SAFETY: the caller's promise, and nothing is running.
        let statuses = unsafe {
            [
                sys::cuTexObjectDestroy(self.object),
                sys::cuArrayDestroy(self.raw),
            ]
        };
        finished.and(statuses.into_iter().try_for_each(sys::CUresult::result))
    }

    /// Queues a copy of whole slices.
    pub fn fill(self, first_slice: usize, source: Span<f32>, stream: &Stream) -> Outcome<()> {
        let [width, height, depth] = self.form.size;
        let (slices, row_bytes) = (source.len() / (width * height), width * size_of::<f32>());
        assert!(first_slice + slices <= depth);
        let copy = sys::CUDA_MEMCPY3D {
            srcXInBytes: 0,
            srcY: 0,
            srcZ: 0,
            srcLOD: 0,
            srcMemoryType: sys::CUmemorytype::CU_MEMORYTYPE_DEVICE,
            srcHost: null(),
            srcDevice: source.ptr().0,
            srcArray: null_mut(),
            reserved0: null_mut(),
            srcPitch: row_bytes,
            srcHeight: height,
            dstXInBytes: 0,
            dstY: 0,
            dstZ: first_slice,
            dstLOD: 0,
            dstMemoryType: sys::CUmemorytype::CU_MEMORYTYPE_ARRAY,
            dstHost: null_mut(),
            dstDevice: 0,
            dstArray: self.raw,
            reserved1: null_mut(),
            dstPitch: 0,
            dstHeight: 0,
            WidthInBytes: row_bytes,
            Height: height,
            Depth: slices,
        };
        // SAFETY: both sides hold that many slices, and no host memory is involved.
        unsafe { sys::cuMemcpy3DAsync_v2(&copy, stream.raw) }.result()
    }
}
