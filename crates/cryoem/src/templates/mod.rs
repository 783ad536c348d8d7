//! Projections of a map, and the templates that a search makes of them.

pub mod cpu;
mod density;
pub mod gpu;
pub mod project;
mod sampling;
mod shaping;
#[cfg(test)]
mod tests;

use lumex_base::Elements;

/// The most voxels along a side of a map, and the most pixels along a side of a box.
pub const MOST_SIDE: usize = 1024;
/// A smaller box has no pixel inside its border.
pub const LEAST_BOX: usize = 3;

/// What templates are made from: a cubic map, or a stack of its ready projections.
#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub values: Elements<'a>,
    /// The length of a side.
    pub size: usize,
    /// How many projections, if it is a stack.
    pub views: Option<usize>,
    pub pixel_size: f64,
}

#[derive(Debug, Clone, Copy)]
pub struct Pose {
    /// Which projection of a stack; 0 for a map.
    pub view: usize,
    /// For a stack, `[0, 0, turn]`: a further turn in its plane.
    pub euler: [f64; 3],
    pub defocus_offset: f64,
}

/// The factor `gain · sin 2π(turns + defocus offset · turns_per_angstrom)` for each frequency of
/// a box: `size / 2 + 1` values of kx, fastest, by `size` of ky in an FFT's order.
pub struct Filter {
    pub gain: Vec<f64>,
    pub turns: Vec<f64>,
    pub turns_per_angstrom: Vec<f64>,
    /// Whether each projection is first divided by the root of its own radial mean power.
    pub flattens: bool,
}

/// A disc with a cosine edge outside it, in ångströms.
#[derive(Debug, Clone, Copy)]
pub struct SoftMask {
    pub diameter: f64,
    pub edge: f64,
}

/// The side of a template. It is odd, so that half a turn maps the template onto itself: an
/// even box loses its first row and column.
pub fn template_width(box_size: usize) -> usize {
    box_size - (1 - box_size % 2)
}

pub struct Recipe<'a> {
    pub model: Model<'a>,
    /// The side of the box, in the micrograph's pixels, and their size.
    pub box_size: usize,
    pub pixel_size: f64,
    pub filter: Filter,
    pub mask: Option<SoftMask>,
}

impl Recipe<'_> {
    pub fn width(&self) -> usize {
        template_width(self.box_size)
    }
}
