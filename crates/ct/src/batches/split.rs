//! Choosing the sizes of slabs and batches.

use lumex_base::{Error, Result};

use crate::scan::Scan;

/// A batch has enough views to outweigh its pass over the volume, and enough pixels to outweigh its
/// launches; more would only delay the first kernel.
const LEAST_VIEWS: usize = 32;
const LEAST_PIXELS: usize = 8 << 20;
const MOST_VIEWS: usize = 256;
/// A volume is kept whole only if this many views fit beside it.
const FEWEST_VIEWS: usize = 8;

/// Bytes of device memory.
#[derive(Debug, Clone, Copy)]
pub struct Needs {
    pub fixed: usize,
    pub slice: usize,
    pub view: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Split {
    pub slices: usize,
    pub views: usize,
}

impl Split {
    /// What is taken when memory is plentiful.
    pub fn ideal(scan: &Scan) -> Self {
        let views = (LEAST_PIXELS / scan.panel.slice_count()).clamp(LEAST_VIEWS, MOST_VIEWS);
        Self {
            slices: scan.volume.size[2],
            views: views.min(scan.views.len()),
        }
    }

    /// No larger than this, and within `available` bytes.
    pub fn shrunk(self, needs: Needs, available: usize) -> Result<Self> {
        let needed = needs.fixed + needs.slice + needs.view;
        if needed > available {
            return Err(Error::GpuMemory { needed, available });
        }
        let room = available - needs.fixed;
        let beside_volume = room.saturating_sub(self.slices * needs.slice) / needs.view;
        let views = match beside_volume >= FEWEST_VIEWS.min(self.views) {
            true => beside_volume,
            false => (room - needs.slice) / 4 / needs.view,
        };
        let views = views.clamp(1, self.views);
        let slices = self.slices.min((room - views * needs.view) / needs.slice);
        Ok(Self { slices, views })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_split_fits_and_is_refused_only_if_none_does(
            (fixed, slice, view) in (0..500_usize, 1..500_usize, 1..500_usize),
            (slices, views) in (1..100_usize, 1..40_usize),
            available in 0..20_000_usize,
        ) {
            let (needs, ideal) = (Needs { fixed, slice, view }, Split { slices, views });
            let bytes = |split: Split| fixed + split.slices * slice + split.views * view;
            match ideal.shrunk(needs, available) {
                Ok(split) => {
                    prop_assert!(split.slices > 0 && bytes(split) <= available);
                    prop_assert_eq!(split == ideal, bytes(ideal) <= available);
                }
                Err(_) => prop_assert!(fixed + slice + view > available),
            }
        }
    }
}
