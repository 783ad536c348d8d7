//! What a solver needs of the place where its vectors live.

use std::ops::Range;

use lumex_base::{Elements, Monitor, Real, Result};

use super::tv::Smoothing;

/// One sweep through vectors, element by element, which may also take two sums in double.
pub struct Pass<'v, V, const WRITTEN: usize, const READ: usize> {
    /// Its kernel in `kernels/ct/vectors.cu`.
    pub name: &'static str,
    pub scalars: [f64; 3],
    pub written: [&'v mut V; WRITTEN],
    pub read: [&'v V; READ],
    /// The part of the vectors read. Those written hold that part at their start.
    pub part: Range<usize>,
}

/// Vectors, which may borrow input that lives for `'a`, and the projector pair between them.
pub trait Space<'a> {
    type Value: Real;
    type Vector;

    fn monitor(&self) -> &Monitor;

    /// How many volumes a solver may keep beyond those that it needs.
    fn spare_volumes(&self) -> usize;

    fn length(vector: &Self::Vector) -> usize;

    fn zeros(&self, length: usize) -> Result<Self::Vector>;

    /// All of `source`, reordered so that these runs follow one another.
    fn load(&self, source: Elements<'a>, runs: &[Range<usize>]) -> Result<Self::Vector>;

    fn store(&self, vector: &Self::Vector, target: &mut [Self::Value]) -> Result<()>;

    /// Overwrites the start of `projections` with these views.
    fn project(
        &self,
        views: Range<usize>,
        volume: &Self::Vector,
        projections: &mut Self::Vector,
    ) -> Result<()>;

    /// Overwrites `volume` from the start of `projections`, which holds these views.
    fn backproject(
        &self,
        views: Range<usize>,
        projections: &Self::Vector,
        volume: &mut Self::Vector,
    ) -> Result<()>;

    /// `element` is what the pass's kernel does to the values written, given those read and the
    /// scalars. The sums of what it returns are taken in a fixed order.
    fn sweep<const WRITTEN: usize, const READ: usize>(
        &self,
        pass: Pass<Self::Vector, WRITTEN, READ>,
        element: impl Fn(&mut [Self::Value; WRITTEN], [Self::Value; READ], [Self::Value; 3]) -> [f64; 2]
        + Sync,
    ) -> Result<[f64; 2]>;

    /// `x = max(target - reach * steps * grad'(dual), lowest)`.
    fn smooth(
        &self,
        smoothing: &Smoothing<Self::Vector>,
        dual: &[Self::Vector; 3],
        x: &mut Self::Vector,
    ) -> Result<()>;

    /// Adds `grad(x)` to `dual`, times `rate` over the largest of `steps` among the voxels that it
    /// involves, and shortens each voxel's vector to `radius` at most.
    fn raise_dual(
        &self,
        smoothing: &Smoothing<Self::Vector>,
        x: &Self::Vector,
        dual: &mut [Self::Vector; 3],
    ) -> Result<()>;
}
