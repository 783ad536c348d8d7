//! Which part of the circle the views cover, and how much of it each stands for. Angles are in
//! degrees, and may come in any order, wrap and repeat.

/// A smaller gap is bridged by the views beside it, as in RTK.
const LEAST_HOLE: f64 = 20.0;
/// So is a larger one that is not this many typical steps: the scan is merely sparse. The gaps
/// between golden angles differ by up to 2.62 times.
const HOLE_STEPS: f64 = 2.75;
/// Angles closer than this are the same.
pub const SAME_ANGLE: f64 = 1e-6;

/// How angles lie on a circle.
#[derive(Debug, Clone, Copy)]
pub struct Coverage {
    /// The angle that follows the largest gap.
    pub start: f64,
    /// From there to the angle before that gap; the whole circle if the gap is no hole.
    pub arc: f64,
    /// The number of gaps too wide to bridge.
    pub holes: usize,
    /// The circle less its holes.
    pub covered: f64,
    /// The widest gap that is no hole.
    pub step: f64,
}

impl Coverage {
    pub fn of(angles: &[f64], period: f64) -> Self {
        let mut sorted: Vec<_> = angles.iter().map(|a| a.rem_euclid(period)).collect();
        sorted.sort_by(f64::total_cmp);
        let before = std::iter::once(sorted[sorted.len() - 1] - period).chain(sorted.clone());
        let gap_before = |(angle, before): (f64, f64)| (angle - before, angle);
        let mut gaps: Vec<_> = sorted.into_iter().zip(before).map(gap_before).collect();
        gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (largest, start) = gaps[gaps.len() - 1];

        // The median by length, which repeated angles cannot pull down.
        let mut to_middle = (period - largest) / 2.0;
        let passes_middle = |gap: &f64| {
            to_middle -= gap;
            to_middle <= 0.0
        };
        let mut others = gaps[..gaps.len() - 1].iter().map(|gap| gap.0);
        let typical = others.find(passes_middle).unwrap_or(0.0);

        // More than half the circle is never a step.
        let least_hole = (HOLE_STEPS * typical).clamp(LEAST_HOLE, period / 2.0 + 2.0 * SAME_ANGLE);
        let first_hole = gaps.partition_point(|gap| gap.0 < least_hole - SAME_ANGLE);
        let (steps, holes) = gaps.split_at(first_hole);
        Self {
            start,
            arc: period - holes.last().map_or(0.0, |hole| hole.0),
            holes: holes.len(),
            covered: period - holes.iter().map(|hole| hole.0).sum::<f64>(),
            step: steps.last().map_or(0.0, |step| step.0),
        }
    }

    /// How far along the arc an angle lies, on a circle of 360°.
    pub fn past_start(&self, angle: f64) -> f64 {
        (angle.rem_euclid(360.0) - self.start).rem_euclid(360.0)
    }
}

/// Half the angle between each angle's neighbours, shared evenly by angles that are the same. The
/// angles lie on a circle if it has a `period`, and otherwise on a line that ends with them.
pub fn shares(angles: &[f64], period: Option<f64>) -> Vec<f64> {
    // What rounding has put just below 0 stays with 0.
    let wrap = |angle: f64| period.map_or(angle, |p| (angle + SAME_ANGLE).rem_euclid(p));
    let mut sorted: Vec<_> = angles.iter().copied().map(wrap).zip(0..).collect();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (first, last) = (sorted[0].0, sorted[sorted.len() - 1].0);
    let (mut before, end) = period.map_or((first, last), |p| (last - p, first + p));
    let mut shares = vec![0.0; angles.len()];
    let mut groups = sorted.chunk_by(|a, b| b.0 - a.0 < SAME_ANGLE).peekable();
    while let Some(group) = groups.next() {
        let (low, high) = (group[0].0, group[group.len() - 1].0);
        let after = groups.peek().map_or(end, |next| next[0].0);
        for &(_, index) in group {
            shares[index] = ((high + after) - (before + low)) / (2 * group.len()) as f64;
        }
        before = high;
    }
    shares
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn evenly(first: f64, step: f64, count: usize) -> Vec<f64> {
        (0..count).map(|k| first + step * k as f64).collect()
    }

    #[test]
    fn sparse_circles_have_no_hole() {
        for count in 2..40 {
            for step in [360.0 / count as f64, -360.0 / count as f64] {
                assert_eq!(Coverage::of(&evenly(7.0, step, count), 360.0).holes, 0);
            }
            let golden = evenly(0.0, 137.507_764, count + 1);
            assert_eq!(Coverage::of(&golden, 360.0).holes, 0, "{count}");
        }
    }

    #[test]
    fn an_arc_is_found_across_zero_and_despite_repeats() {
        let once = evenly(100.0, -30.0, 8);
        let found = Coverage::of(&[&once[..], &once, &once].concat(), 360.0);
        assert_eq!((found.start, found.arc, found.holes), (250.0, 210.0, 1));
        assert_eq!((found.step, found.past_start(100.0)), (30.0, 210.0));
    }

    #[test]
    fn repeated_angles_share_evenly() {
        let found = shares(&[10.0, 0.0, 10.0, 40.0, 10.0], None);
        assert_eq!(found, [20.0 / 3.0, 5.0, 20.0 / 3.0, 15.0, 20.0 / 3.0]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn shares_fill_the_circle(steps in prop::collection::vec(-100..100, 1..50)) {
            let angles: Vec<_> = steps.iter().map(|&step| 7.2 * f64::from(step)).collect();
            let found = shares(&angles, Some(360.0));
            prop_assert!(found.iter().all(|&share| share > 0.0));
            prop_assert!((found.iter().sum::<f64>() - 360.0).abs() < 1e-9);
        }
    }
}
