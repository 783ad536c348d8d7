//! The contrast transfer function.

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Optics {
    pub pixel_size: f64,
    /// In kilovolts.
    pub voltage: f64,
    /// In millimetres.
    pub cs: f64,
    pub amplitude_contrast: f64,
    /// U and V, underfocus positive.
    pub defocus: [f64; 2],
    pub defocus_angle: f64,
    pub phase_shift: f64,
}
