//! The launches of `kernels/ct/moving.cu`.

use std::ops::Range;

use lumex_base::{Real, Result};
use lumex_gpu::{
    Address, Gpu, HardwareLayers, Sampling, Span, Texture, VectorTexture, VectorTextureHandle,
    ViewTable, ViewTableHandle,
};
use lumex_kernels::ct::MOVING;

use super::{Smearer, Smearing, pitch};
use crate::batches::{Needs, Queue, Slab, Split, scaled};
use crate::motion::Motion;
use crate::scan::Scan;

/// A slab's part of the field has at most this many slices more than the slab is deep.
const SPARE_SLICES: usize = 5;
/// A thread's voxels along y.
const LINE: usize = 4;
/// Compared with a still scan, if the frames change at every view.
const SLOWNESS: f64 = 4.0;

#[derive(Clone, Copy)]
#[repr(C)]
struct Moving<T> {
    smearing: Smearing<T>,
    phases: ViewTableHandle<[T; 3]>,
    field: VectorTextureHandle<T>,
    layers: HardwareLayers,
    scale: [f64; 3],
    shift: [f64; 3],
    voxels_a_millimetre: [T; 3],
}

/// Back-projects one slab through a motion.
pub struct Follower<'a, T> {
    smearer: &'a Smearer<'a, T>,
    phases: ViewTable<[T; 3]>,
    /// The part of the field around the slab.
    field: VectorTexture<T>,
    /// A batch of views, if the hardware interpolates them.
    layers: Option<Texture<T>>,
    scale: [f64; 3],
    shift: [f64; 3],
}

fn field_sampling(exact: bool) -> Sampling {
    Sampling {
        address: Address::Clamp,
        exact,
        ..Sampling::default()
    }
}

/// The size and sampling of a texture of so many views, if the hardware can take it.
fn layers<T: Real>(
    gpu: &Gpu,
    scan: &Scan,
    views: usize,
    exact: bool,
) -> Result<Option<([usize; 3], Sampling)>> {
    let size = [pitch::<T>(scan), scan.panel.size[1], views];
    let sampling = Sampling {
        layered: true,
        exact,
        ..Sampling::default()
    };
    Ok((gpu.interpolates_in_hardware::<T>(size, 1, sampling)?).then_some((size, sampling)))
}

impl<'a, T: Real> Follower<'a, T> {
    /// Adds what [`Self::new`] takes.
    pub fn add_needs(
        gpu: &Gpu,
        scan: &Scan,
        motion: &Motion,
        exact: bool,
        needs: &mut Needs,
    ) -> Result<()> {
        let [width, height, depth] = motion.grid.size;
        let slice =
            gpu.texture_bytes::<T>([width, height, 1], 3 * motion.frames, field_sampling(exact))?;
        let ratio = scan.volume.spacing[2] / motion.grid.spacing[2];
        let passing = 2 * motion.grid.slice_count() * size_of::<f64>();
        needs.fixed +=
            scan.views.len() * size_of::<[T; 3]>() + passing + SPARE_SLICES.min(depth) * slice;
        if depth > SPARE_SLICES {
            needs.slice += (ratio.min(depth as f64) * slice as f64).ceil() as usize;
        }
        if let Some((size, sampling)) = layers::<T>(gpu, scan, 1, exact)? {
            needs.view += gpu.texture_bytes::<T>(size, 1, sampling)?;
        }
        Ok(())
    }

    pub fn new(
        gpu: &Gpu,
        smearer: &'a Smearer<'a, T>,
        motion: &Motion,
        (split, slices): (Split, &Range<usize>),
        exact: bool,
    ) -> Result<Self> {
        let (scan, [width, height, depth]) = (smearer.scan, motion.grid.size);
        let scale = [0, 1, 2].map(|i| scan.volume.spacing[i] / motion.grid.spacing[i]);
        let mut shift = motion.grid.indices(scan.volume.origin);
        let below = |slice: usize| (slice as f64 * scale[2] + shift[2]).floor();
        let first = ((below(slices.start) - 1.0) as usize).min(depth - 1);
        let kept = first..((below(slices.end - 1) + 3.0) as usize).clamp(first + 1, depth);
        shift[2] -= first as f64;

        let phases = (0..scan.views.len()).map(|view| {
            let ([earlier, later], share) = motion.blend(view);
            [earlier as f64, later as f64, share].map(T::from_double)
        });
        let phases = gpu.view_table(&phases.collect::<Vec<_>>())?;
        let layers = layers::<T>(gpu, scan, split.views, exact)?
            .map(|(size, sampling)| gpu.texture(size, sampling))
            .transpose()?;
        let channels = 3 * motion.frames;
        let field =
            gpu.vector_texture([width, height, kept.len()], channels, field_sampling(exact))?;
        for channel in 0..channels {
            let stored = channel * depth + kept.start..channel * depth + kept.end;
            let values = motion.field.slice(scaled(&stored, width * height));
            field.upload(gpu, channel * kept.len(), values)?;
        }
        Ok(Self {
            smearer,
            phases,
            field,
            layers,
            scale,
            shift,
        })
    }

    /// Adds a batch of padded views to the slab.
    pub fn add(
        &self,
        queue: &Queue,
        views: &Range<usize>,
        padded: Span<T>,
        slab: &Slab<T>,
    ) -> Result<()> {
        let name = match &self.layers {
            Some(layers) => layers
                .fill(queue.gpu, 0, padded)
                .map(|()| "follow_in_hardware")?,
            None => "follow_exactly",
        };
        let (kernel, work) = (
            queue.gpu.kernel_in::<T>(&MOVING, name)?,
            self.smearer.work(views, slab, LINE).slowed(SLOWNESS),
        );
        let spacing = self.smearer.scan.volume.spacing;
        queue.launch(&kernel, work, |first| Moving {
            smearing: self.smearer.arguments(first, views, padded, slab),
            phases: self.phases.views(views.clone()),
            field: self.field.handle(),
            layers: self
                .layers
                .as_ref()
                .and_then(Texture::hardware_layers)
                .unwrap_or_default(),
            scale: self.scale,
            shift: self.shift,
            voxels_a_millimetre: spacing.map(|length| T::from_double(1.0 / length)),
        })
    }
}
