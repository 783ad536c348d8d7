//! Where a texture's values lie: in a CUDA array for each channel, or in one buffer.

use lumex_base::{Class, Elements, Real, Result};

use super::Sampling;
use super::array::Form;
use crate::driver::During;
use crate::pool::Lease;
use crate::{Buffer, Gpu, Ptr, Span};

/// Beyond these a buffer serves, as it does beyond the sides that the hardware takes.
const MOST_ARRAY_TEXELS: usize = i32::MAX as usize;
const MOST_ARRAYS: usize = 1024;
/// Values from the host travel in pieces of about this size.
const PIECE_BYTES: usize = 64 << 20;
/// Smaller ones would take so long that an error is better.
const LEAST_PIECE_BYTES: usize = 128 << 10;

enum Place<T> {
    Arrays(Vec<Lease>),
    Buffer(Buffer<T>),
}

/// Column-major values: x, y, z, channel. Slices are counted on from channel to channel.
pub(super) struct Storage<T> {
    pub form: Form,
    pub channels: usize,
    place: Place<T>,
}

impl Gpu {
    /// Whether a texture like this is read by the texture units. If not, it is exact.
    pub fn interpolates_in_hardware<T: Real>(
        &self,
        size: [usize; 3],
        channels: usize,
        sampling: Sampling,
    ) -> Result<bool> {
        let is_eligible = T::CLASS == Class::Single
            && !sampling.exact
            && channels <= MOST_ARRAYS
            && texel_count(size, 1) <= MOST_ARRAY_TEXELS;
        self.context.bind()?;
        let form = Form { size, sampling };
        Ok(is_eligible && form.is_within_limits().during("reading texture limits")?)
    }

    /// What a texture like this takes from [`Gpu::available_memory`].
    pub fn texture_bytes<T: Real>(
        &self,
        size: [usize; 3],
        channels: usize,
        sampling: Sampling,
    ) -> Result<usize> {
        let in_hardware = self.interpolates_in_hardware::<T>(size, channels, sampling)?;
        Ok(match in_hardware {
            true => (Form { size, sampling }.bytes() + size_of::<u64>()) * channels,
            false => texel_count(size, channels).saturating_mul(size_of::<T>()),
        })
    }
}

fn texel_count(size: [usize; 3], channels: usize) -> usize {
    size.into_iter().fold(channels, usize::saturating_mul)
}

impl<T: Real> Storage<T> {
    pub fn new(gpu: &Gpu, size: [usize; 3], channels: usize, sampling: Sampling) -> Result<Self> {
        let (form, texels) = (Form { size, sampling }, texel_count(size, channels));
        assert!(texels > 0, "a texture cannot be empty");
        let place = if gpu.interpolates_in_hardware::<T>(size, channels, sampling)? {
            let arrays = (0..channels).map(|_| gpu.pool.lease_array(form));
            Place::Arrays(arrays.collect::<Result<_>>()?)
        } else {
            Place::Buffer(gpu.allocate(texels)?)
        };
        Ok(Self {
            form,
            channels,
            place,
        })
    }

    /// The texture object of each channel; none if it is exact.
    pub fn objects(&self) -> impl Iterator<Item = u64> {
        let arrays = match &self.place {
            Place::Arrays(arrays) => arrays.as_slice(),
            Place::Buffer(_) => &[],
        };
        arrays.iter().map(|lease| lease.array().object)
    }

    /// Null unless it is exact.
    pub fn texels(&self) -> Ptr<T> {
        match &self.place {
            Place::Arrays(_) => Ptr::NULL,
            Place::Buffer(buffer) => buffer.ptr(),
        }
    }

    pub fn require_alive(&self) -> Result<()> {
        match &self.place {
            Place::Arrays(arrays) => arrays[0].require_alive(),
            Place::Buffer(buffer) => buffer.require_alive(),
        }
    }

    fn slice_length(&self) -> usize {
        self.form.size[0] * self.form.size[1]
    }

    pub fn fill(&self, gpu: &Gpu, first_slice: usize, source: Span<T>) -> Result<()> {
        let (slice, depth) = (self.slice_length(), self.form.size[2]);
        assert_eq!(source.len() % slice, 0);
        let arrays = match &self.place {
            Place::Arrays(arrays) => arrays,
            Place::Buffer(buffer) => {
                let start = first_slice * slice;
                return gpu.copy(source, buffer.span(start..start + source.len()));
            }
        };
        gpu.context.bind()?;
        let (mut next, mut rest) = (first_slice, source.cast::<f32>());
        while !rest.is_empty() {
            let length = rest.len().min((depth - next % depth) * slice);
            let array = arrays[next / depth].array();
            (array.fill(next % depth, rest.span(0..length), &gpu.stream))
                .during("filling a texture")?;
            (next, rest) = (next + length / slice, rest.span(length..rest.len()));
        }
        Ok(())
    }

    pub fn upload(&self, gpu: &Gpu, first_slice: usize, source: Elements) -> Result<()> {
        let slice = self.slice_length();
        assert_eq!(source.len() % slice, 0);
        let passing_bytes = size_of::<T>() + Gpu::conversion_bytes::<T>(source.class());
        let affordable = gpu
            .available_memory()?
            .clamp(LEAST_PIECE_BYTES, PIECE_BYTES)
            / passing_bytes;
        let pieces = |length| {
            let starts = (0..source.len()).step_by(length);
            starts.map(move |start| (start, source.slice(start..source.len().min(start + length))))
        };
        if let Place::Buffer(buffer) = &self.place {
            return pieces(affordable).try_for_each(|(start, piece)| {
                let start = first_slice * slice + start;
                gpu.upload_as(piece, buffer.span(start..start + piece.len()))
            });
        }
        let length = (affordable / slice).max(1) * slice;
        let staging = gpu.allocate::<T>(length.min(source.len()))?;
        pieces(length).try_for_each(|(start, piece)| {
            let staged = staging.span(0..piece.len());
            gpu.upload_as(piece, staged)?;
            self.fill(gpu, first_slice + start / slice, staged)
        })
    }
}
