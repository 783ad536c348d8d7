//! A cycle of displacement fields, and the place of each view in it.

use lumex_base::Elements;

use crate::grid::Grid;

pub struct Motion<'a> {
    pub grid: Grid,
    pub frames: usize,
    /// `[x, y, z, 3, frames]`, in millimetres.
    pub field: Elements<'a>,
    /// One for each view. Frame `f` lies at `f / frames`, and the period is 1.
    pub phases: Vec<f64>,
}

impl Motion<'_> {
    /// The two frames around a view, and the share of the second.
    pub fn blend(&self, view: usize) -> ([usize; 2], f64) {
        let place = self.phases[view].rem_euclid(1.0) * self.frames as f64;
        let earlier = place.floor();
        let frames = [0, 1].map(|step| (earlier as usize + step) % self.frames);
        (frames, place - earlier)
    }
}
