//! RTK's geometry files. A value holds from where it is given until it is given again.

mod read;
mod write;

pub use read::read;
pub use write::write;

use crate::geometry::View;

const ROOT: &str = "RTKThreeDCircularGeometry";
const GANTRY_ANGLE: &str = "GantryAngle";

type Place = fn(&mut View) -> &mut f64;

/// The tag of each parameter.
const PARAMETERS: [(&str, Place); 9] = [
    ("SourceToIsocenterDistance", |view| &mut view.sid),
    ("SourceToDetectorDistance", |view| &mut view.sdd),
    (GANTRY_ANGLE, |view| &mut view.gantry),
    ("SourceOffsetX", |view| &mut view.source_offset[0]),
    ("SourceOffsetY", |view| &mut view.source_offset[1]),
    ("ProjectionOffsetX", |view| &mut view.projection_offset[0]),
    ("ProjectionOffsetY", |view| &mut view.projection_offset[1]),
    ("InPlaneAngle", |view| &mut view.in_plane),
    ("OutOfPlaneAngle", |view| &mut view.out_of_plane),
];
