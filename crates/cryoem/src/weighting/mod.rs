//! The filters of a search: one for the micrograph, and one for its templates.

use lumex_base::{Array, Monitor, Real, Result};

use crate::ctf::Optics;
use crate::templates::Filter;

#[derive(Debug, Clone)]
pub struct Weighting {}

/// What gives the templates' filter, for any box.
pub struct Weights {}

/// The filtered micrograph, and the weights that go with it.
pub fn weigh<T: Real>(
    _micrograph: Array,
    _optics: &Optics,
    _weighting: &Weighting,
    _monitor: &Monitor,
) -> Result<(Vec<T>, Weights)> {
    todo!()
}

impl Weights {
    pub fn template_filter(&self, _box_size: usize) -> Result<Filter> {
        todo!()
    }
}
