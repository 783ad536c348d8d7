//! Where a panel's columns lie in the fan, and the weights of rays that a scan measures twice.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use lumex_base::Result;

use super::unsuitable;
use crate::geometry::View;
use crate::scan::Scan;

/// A panel is displaced if the sum of its ends exceeds this share of its width.
const LEAST_DISPLACEMENT: f64 = 0.1;

/// Where the ray of panel coordinate `u` crosses the line through the isocentre that is square to
/// the source: 0 for the ray that meets the axis.
pub fn lateral(view: &View, u: f64) -> f64 {
    let (sx, u) = (view.source_offset[0], u + view.projection_offset[0]);
    if view.is_parallel() {
        return u;
    }
    let (crossing, radius) = ((u - sx) * view.sid / view.sdd + sx, radius(view));
    crossing * view.sid * radius / (radius * radius - crossing * sx)
}

fn radius(view: &View) -> f64 {
    (view.sid.powi(2) + view.source_offset[0].powi(2)).sqrt()
}

/// In radians, from the ray that meets the axis to the one at a [`lateral`] position.
pub fn angle(view: &View, lateral: f64) -> f64 {
    match view.is_parallel() {
        true => 0.0,
        false => (lateral / radius(view)).atan(),
    }
}

/// The [`lateral`] positions of the first and the last column.
pub fn ends(scan: &Scan, view: &View) -> [f64; 2] {
    let width = (scan.panel.size[0] - 1) as f64 * scan.panel.spacing[0];
    [0.0, width].map(|u| lateral(view, scan.panel.origin[0] + u))
}

/// A panel that reaches much further to one side of the axis than to the other.
#[derive(Debug, Clone, Copy)]
pub struct Displacement {
    /// How far every view reaches to both sides.
    overlap: f64,
    /// 1 if the long side is that of high u, else −1.
    pub side: f64,
}

impl Displacement {
    pub fn find(scan: &Scan) -> Result<Option<Self>> {
        let all = [f64::NEG_INFINITY, f64::INFINITY];
        let [low, high] = (scan.views.iter().map(|view| ends(scan, view)))
            .fold(all, |a, b| [a[0].max(b[0]), a[1].min(b[1])]);
        if !(low..=high).contains(&0.0) {
            let fault = format!(
                "the panel must see the rotation axis in every view, but some begin at {low:.4} mm \
                 or end at {high:.4} mm from it. Check proj.origin and g.projectionOffset"
            );
            return Err(unsuitable("axisOffPanel", &fault));
        }
        let is_displaced = (low + high).abs() > LEAST_DISPLACEMENT * (high - low);
        Ok(is_displaced.then(|| Self {
            overlap: high.min(-low),
            side: (low + high).signum(),
        }))
    }

    /// Rises from 0 to 2 across the overlap, so that a ray and its opposite add up to 2.
    pub fn weights(self, view: &View) -> impl Fn(f64) -> f64 {
        let edge = angle(view, self.overlap);
        move |lateral| {
            let rise = match lateral {
                0.0 => 0.0,
                _ if lateral.abs() >= self.overlap => lateral.signum(),
                _ if view.is_parallel() => (FRAC_PI_2 * lateral / self.overlap).sin(),
                _ => (FRAC_PI_2 * angle(view, lateral) / edge).sin(),
            };
            1.0 + self.side * rise
        }
    }
}

/// Parker's weights for one view of a short scan, in radians.
pub struct Parker {
    /// The whole scan, from π.
    pub arc: f64,
    /// How far along it the view lies.
    pub along: f64,
}

impl Parker {
    /// Whether every ray within this fan angle has the weight 2.
    pub fn is_flat(&self, widest: f64) -> bool {
        (self.arc - PI + 2.0 * widest..=PI - 2.0 * widest).contains(&self.along)
    }

    /// For a fan angle that grows in the direction of rising gantry angles.
    pub fn weight(&self, angle: f64) -> f64 {
        let excess = (self.arc - PI) / 2.0;
        let rise = |from_end: f64, half: f64| 2.0 * (FRAC_PI_4 * from_end / half).sin().powi(2);
        let to_end = (self.arc - self.along).max(0.0);
        if self.along < 2.0 * (excess + angle) {
            rise(self.along, excess + angle)
        } else if to_end < 2.0 * (excess - angle) {
            rise(to_end, excess - angle)
        } else {
            2.0
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_and_its_opposite_weigh_two_together() {
        for arc in [PI, 3.3, 3.8, 5.9] {
            for (along, angle) in [(0.01, 0.1), (0.15, 0.2), (0.3, -0.05), (1.0, 0.0)] {
                let weight = |along: f64, angle| match along <= arc {
                    true => Parker { arc, along }.weight(angle),
                    false => 0.0,
                };
                let sum = weight(along, angle) + weight(along + PI - 2.0 * angle, -angle);
                assert!((sum - 2.0).abs() < 1e-12, "{sum} for {arc} {along} {angle}");
            }
        }
    }
}
