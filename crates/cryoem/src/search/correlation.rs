//! What the back ends of a search have in common.

use std::ops::Range;

/// A filtered micrograph, and the positions at which templates are tried.
///
/// The score at the centre `c` is the sum over `u` of `image[c + u] · template[width / 2 + u]`.
pub struct Field<'a, T> {
    pub image: &'a [T],
    pub size: [usize; 2],
    /// The side of a template, which is odd.
    pub width: usize,
    /// Every one is at least `width / 2` from the border.
    pub centres: [Range<usize>; 2],
    /// The most pixels that a tile may take along an axis; at least `width`.
    pub most_tile: usize,
}

impl<T> Field<'_, T> {
    pub fn counts(&self) -> [usize; 2] {
        self.centres.each_ref().map(Range::len)
    }
}

/// Two hypotheses travel as the real and imaginary part of one complex correlation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(i32)]
pub enum Pairing {
    /// One template, and the same turned by 180°.
    Turned,
    /// Two templates.
    Distinct,
    /// One template, and no second hypothesis.
    Lone,
}

impl Pairing {
    pub fn templates(self) -> usize {
        if self == Self::Distinct { 2 } else { 1 }
    }
}

/// Pairs that follow one another. Pair `p` has the slots `2p` and `2p + 1`.
#[derive(Debug, Clone)]
pub struct Batch {
    pub pairing: Pairing,
    pub pairs: Range<usize>,
}

/// For each centre, x fastest.
pub struct Tally<T> {
    pub best: Vec<T>,
    /// The first slot to reach the best score.
    pub slot: Vec<u32>,
    /// The sum of the squared scores.
    pub squares: Vec<f64>,
}
