//! The passes over the planes that a part's samples need, and the bands that each must hold.

use std::ops::Range;

use lumex_base::{Result, memory, pieces};
use lumex_gpu::{Buffer, Gpu, Span};

use super::layout::{GROUP, Pass};
use crate::gridder::scheme::Scheme;

#[derive(Clone)]
pub struct Step {
    pub pass: Pass,
    /// The sorted samples that may reach its planes.
    pub samples: Range<usize>,
}

pub struct Schedule {
    pub steps: Vec<Step>,
    /// What the passes point into.
    _tables: Buffer<i32>,
}

impl Schedule {
    /// Waits for the sort. Planes that no sample reaches are left out.
    pub fn new(gpu: &Gpu, scheme: &Scheme, held: usize, band_starts: Span<u32>) -> Result<Self> {
        let mut starts = memory::zeroed::<u32>(band_starts.len())?;
        gpu.download(band_starts, &mut starts)?;
        let bands = scheme.bands();
        let samples_of = |planes: &Range<usize>| {
            let tiers = scheme.tiers_reaching(planes.clone());
            starts[tiers.start * bands] as usize..starts[tiers.end * bands] as usize
        };
        let passes: Vec<_> = (pieces(0..scheme.planes, GROUP)
            .flat_map(|group| pieces(group, held)))
        .filter(|planes| !samples_of(planes).is_empty())
        .collect();

        let mut tables = memory::filled(passes.len() * 2 * bands, -1)?;
        let resident = gpu.allocate(tables.len())?;
        let mut steps = Vec::new();
        for (planes, table) in passes.into_iter().zip(tables.chunks_mut(2 * bands)) {
            let tiers = scheme.tiers_reaching(planes.clone());
            let has_samples = |band| {
                let mut indices = tiers.clone().map(|tier| tier * bands + band % bands);
                indices.any(|index| starts[index] < starts[index + 1])
            };
            let is_reached =
                |band: &usize| (0..scheme.reach()).any(|back| has_samples(band + bands - back));
            let mut slot_count = 0;
            for band in (0..bands).filter(is_reached) {
                (table[band], table[bands + slot_count]) = (slot_count as i32, band as i32);
                slot_count += 1;
            }
            let table = |index: usize| resident.span(index * bands..(index + 1) * bands).ptr();
            let pass = Pass {
                slots: table(2 * steps.len()),
                bands: table(2 * steps.len() + 1),
                slot_count: slot_count as u32,
                first_plane: planes.start as u32,
                planes: planes.len() as u32,
            };
            let samples = samples_of(&planes);
            steps.push(Step { pass, samples });
        }
        gpu.upload(&tables, resident.all())?;
        Ok(Self {
            steps,
            _tables: resident,
        })
    }
}
