//! Feldkamp, Davis and Kress's reconstruction: weigh, filter along u, and back-project.
#![allow(unused_variables)]

pub mod gpu;

use lumex_base::{Error, Result};

use crate::scan::Scan;

/// What both back ends follow. For each row of each view:
///
/// 1. Pixel `(u, v)` is multiplied by `gain / sqrt(square + height²)`, from [`Plan::columns`] and
///    [`Plan::heights`], and put at `lead + u` in a row of zeros as wide as `filtered.panel`.
/// 2. That row, of width `W`, starts a cyclic line as long as `response`. For `k` from 1,
///    `line[-k] = (2 row[0] - row[k]) taper[k - 1]`, and
///    `line[W - 1 + k] = (2 row[W - 1] - row[W - 1 - k]) taper[k - 1]`. The rest is zero.
/// 3. The line's DFT is multiplied by `response`, and transformed back without further scaling.
/// 4. Its first `W` values are back-projected through `filtered`, weighted by `1 / w²`.
pub struct Plan {
    /// As measured.
    pub scan: Scan,
    /// The same, with the panel widened if it is displaced.
    pub filtered: Scan,
    pub lead: usize,
    /// Shorter than `W`; `W + 2 * taper.len()` is at most `response.len()`.
    pub taper: Vec<f64>,
    /// Real and even. Its length is a power of two, from 2.
    pub response: Vec<f64>,
}

impl Plan {
    /// `[gain, square]` for each measured column of a view; `square` is positive.
    pub fn columns(&self, view: usize, factors: &mut [[f64; 2]]) {
        todo!()
    }

    /// The `height` of a view's first row, and its change from row to row.
    pub fn heights(&self, view: usize) -> [f64; 2] {
        todo!()
    }
}

/// Fails if a back end has met NaN or Inf in the projections, which the ramp would spread.
pub fn require_finite(is_finite: bool) -> Result<()> {
    let message = "proj holds NaN or Inf; lumex.ct.lineIntegrals turns counts into finite values";
    (is_finite.then_some(())).ok_or_else(|| Error::rejected("notFinite", message))
}
