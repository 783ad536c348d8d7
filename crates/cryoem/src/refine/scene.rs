//! What the back ends of a refinement have in common.

use bytemuck::{Pod, Zeroable};

use lumex_base::{MOST_LANES, Monitor, Real, Result, memory};
use rayon::prelude::*;

use crate::templates::Pose;

/// The scores at a probe's centre and its eight neighbours, as `[y][x]`.
pub type Patch<T> = [[T; 3]; 3];

/// One template of a batch, tried around one pixel.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Probe {
    pub template: u32,
    /// In the micrograph, or one pixel beyond its last.
    pub centre: [u32; 2],
}

pub trait Score {
    /// The most poses in a batch.
    fn capacity(&self) -> usize;

    fn score(&mut self, _: &[Pose], _: &[Probe], _: &Monitor) -> Result<Vec<Patch<f64>>>;
}

/// The filtered micrograph, in a frame of zeros that no probe leaves. The first pixel that a probe
/// reads has the subscripts of its centre.
pub struct Scene<T> {
    /// A vector may be read from any pixel.
    pub pixels: Vec<T>,
    pub pitch: usize,
    /// The side of a template.
    pub width: usize,
}

impl<T: Real> Scene<T> {
    pub fn new(image: Vec<T>, size: [usize; 2], width: usize) -> Result<Self> {
        let margin = width / 2 + 1;
        let [pitch, rows] = size.map(|length| length + 2 * margin + 1);
        let mut pixels = memory::zeroed(pitch * rows + MOST_LANES)?;
        (pixels[margin * pitch..].par_chunks_mut(pitch))
            .zip(image.par_chunks(size[0]))
            .for_each(|(to, from)| to[margin..][..size[0]].copy_from_slice(from));
        Ok(Self {
            pixels,
            pitch,
            width,
        })
    }

    pub fn area(&self) -> usize {
        self.width * self.width
    }
}
