//! RELION's Euler angles.

/// By rows.
pub type Matrix = [[f64; 3]; 3];

/// `Rz(psi) Ry(tilt) Rz(rot)`, whose first two rows are the image's axes in the map.
pub fn matrix(euler: [f64; 3]) -> Matrix {
    let [(sa, ca), (sb, cb), (sg, cg)] = euler.map(|angle| (angle % 360.0).to_radians().sin_cos());
    [
        [cg * cb * ca - sg * sa, cg * cb * sa + sg * ca, -cg * sb],
        [-sg * cb * ca - cg * sa, -sg * cb * sa + cg * ca, sg * sb],
        [sb * ca, sb * sa, cb],
    ]
}
