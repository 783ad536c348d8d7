//! A band of frequencies with smooth edges.

use lumex_base::{Error, Result, describe_number};

use super::grid::Grid;

/// The width of the lower and of the upper edge, as a share of its frequency.
const EDGES: [f64; 2] = [0.25, 0.05];

/// In 1/Å. The gain is zero at both ends and outside them.
#[derive(Debug, Clone, Copy)]
pub struct Band {
    pub ends: [f64; 2],
    edges: [f64; 2],
}

impl Band {
    /// `resolution` is `[low, high]` in Å, and is cut at the Nyquist frequency.
    pub fn new(resolution: Option<[f64; 2]>, grid: &Grid) -> Result<Self> {
        let [low, high] = resolution.unwrap_or([f64::INFINITY, 0.0]);
        let ends = [low.recip(), high.recip().min(grid.nyquist())];
        if ends[0] >= ends[1] {
            return Err(Error::bad_value(format!(
                "Resolution must reach beyond {} angstroms, two pixels, but its low limit is {}",
                describe_number(2.0 * grid.pixel_size),
                describe_number(low)
            )));
        }
        let edges = [0, 1].map(|end| (EDGES[end] * ends[end]).min((ends[1] - ends[0]) / 4.0));
        Ok(Self { ends, edges })
    }

    #[inline]
    pub fn gain(&self, s: f64) -> f64 {
        let rise = |inside: f64, edge: f64| match inside {
            ..=0.0 => 0.0,
            _ if inside >= edge => 1.0,
            _ => 0.5 - 0.5 * (std::f64::consts::PI * inside / edge).cos(),
        };
        rise(s - self.ends[0], self.edges[0]) * rise(self.ends[1] - s, self.edges[1])
    }
}
