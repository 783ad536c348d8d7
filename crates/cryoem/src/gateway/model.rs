//! The argument `map`, and the options that say how templates are cut from it.

use lumex_base::Result;
use lumex_mex::{Argument, Call};

use crate::templates::{Model, SoftMask};

/// A map, or a struct of `projections` and `eulers`, with `'MapPixelSize'`.
pub fn read<'a>(_call: &'a Call, _pixel_size: f64) -> Result<Model<'a>> {
    todo!()
}

/// `'Box'`, or else the map's side in the micrograph's pixels.
pub fn box_size(_call: &Call, _model: &Model, _pixel_size: f64) -> Result<usize> {
    todo!()
}

pub fn mask(_call: &Call, _pixel_size: f64) -> Result<Option<SoftMask>> {
    todo!()
}

/// An n x 3 array of finite angles.
pub fn eulers(_eulers: &Argument) -> Result<Vec<[f64; 3]>> {
    todo!()
}
