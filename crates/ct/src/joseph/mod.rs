//! Joseph's projector and its exact adjoint. Each overwrites its output.

pub mod cpu;
pub mod gpu;

/// A later axis is a ray's main axis only if the ray moves this many times as fast along it, so
/// that rounding does not decide the rays at exactly 45°.
pub const MAIN_AXIS_MARGIN: f64 = 1.0 + 1.0 / (1 << 20) as f64;
/// In voxels: a ray that stays this close to a face of the box is inside it.
pub const FACE_TOLERANCE: f64 = 1e-4;
