//! The share of one image's regions that are found again in another.
//!
//! The measure is that of Mikolajczyk et al., "A comparison of affine region detectors" (2005).

mod bands;
mod greedy;
mod overlap;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use lumex_base::{Error, Monitor, Result, memory};
use rayon::prelude::*;

use crate::frames::Frame;
use crate::transform::{Point, Transform};
use bands::Bands;
use greedy::{Candidates, one_to_one};
use overlap::Comparison;

pub const DEFAULT_MAX_ERROR: f64 = 0.4;

/// They are all held at once. Only regions that lie in heaps give so many.
const MOST_CANDIDATES: usize = 20_000_000;

/// The regions of one image.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub frames: &'a [Frame],
    /// Height and width.
    pub size: [usize; 2],
}

#[derive(Debug, PartialEq)]
pub struct Repeatability {
    /// Indices into the two lists of frames, by rising first index.
    pub pairs: Vec<[usize; 2]>,
    /// How many centres of each list lie in both images.
    pub counts: [usize; 2],
}

impl Repeatability {
    pub fn percent(&self) -> f64 {
        let fewer = self.counts[0].min(self.counts[1]);
        100.0 * self.pairs.len() as f64 / fewer.max(1) as f64
    }
}

/// A frame, and its place in the list that it came from.
type Numbered = (usize, Frame);

/// `transform` takes the first view to the second. `max_error` lies between 0 and 1.
pub fn repeatability(
    [first, second]: [View; 2],
    transform: &Transform,
    max_error: f64,
    monitor: &Monitor,
) -> Result<Repeatability> {
    let inverse = (transform.inverse()).ok_or_else(|| Error::bad_value("H has no inverse"))?;
    let own = first.shared_with(second, transform)?;
    let mut others = second.shared_with(first, &inverse)?;
    for (_, frame) in &mut others {
        *frame = inverse.apply_to_frame(frame);
    }
    let counts = [own.len(), others.len()];
    let candidates = candidates(&own, &Bands::new(&mut others), max_error, monitor)?;
    let measure = |[i, j]: [usize; 2]| {
        let other = inverse.apply_to_frame(&second.frames[j]);
        Some(Comparison::new(&own[i].1).error(&other)).filter(|&error| error < max_error)
    };
    let mut pairs = one_to_one(candidates, second.frames.len(), measure, monitor)?;
    for [i, _] in &mut pairs {
        *i = own[*i].0;
    }
    Ok(Repeatability { pairs, counts })
}

impl View<'_> {
    fn holds(self, [x, y]: Point) -> bool {
        let [height, width] = self.size.map(|length| 1.0..=length as f64);
        width.contains(&x) && height.contains(&y)
    }

    fn shared_with(self, other: Self, transform: &Transform) -> Result<Vec<Numbered>> {
        let mut shared = Vec::new();
        memory::reserve(&mut shared, self.frames.len())?;
        shared.extend(
            self.frames
                .iter()
                .copied()
                .enumerate()
                .filter(|(_, frame)| {
                    let centre = [frame.x, frame.y];
                    self.holds(centre) && other.holds(transform.apply(centre))
                }),
        );
        Ok(shared)
    }
}

/// For each of `own`, the others that cheap bounds cannot rule out.
fn candidates(
    own: &[Numbered],
    others: &Bands,
    max_error: f64,
    monitor: &Monitor,
) -> Result<Vec<Candidates>> {
    let (mut lists, total) = (Vec::new(), AtomicUsize::new(0));
    memory::reserve(&mut lists, own.len())?;
    lists.resize_with(own.len(), Candidates::new);
    monitor.begin(own.len());
    (lists.par_iter_mut().zip(own)).try_for_each(|(list, (_, frame))| {
        let (comparison, mut found) = (Comparison::new(frame), Vec::new());
        for (j, other) in others.within([frame.x, frame.y], comparison.reach(max_error)) {
            let bound = comparison.least_error(other);
            if bound < max_error {
                memory::push(&mut found, greedy::candidate(bound, *j))?;
            }
        }
        if total.fetch_add(found.len(), Relaxed) + found.len() > MOST_CANDIDATES {
            let message = format!(
                "frames1 and frames2 have over {MOST_CANDIDATES} pairs of regions that nearly \
                 coincide; keep the strongest regions, or lower MaxOverlapError"
            );
            return Err(Error::rejected("tooLarge", message));
        }
        *list = found.into();
        monitor.advance(1)
    })?;
    Ok(lists)
}
