//! Ordered subsets: of `n`, each takes every `n`th view.

use std::ops::Range;

/// The golden ratio less one. Its multiples keep falling into the widest gaps left so far.
const GOLDEN_STEP: f64 = 0.618_033_988_749_894_9;

pub struct Subsets {
    /// The views, subset after subset. Solvers hold projections in this order.
    pub order: Vec<usize>,
    /// Where in that order each subset lies.
    pub ranges: Vec<Range<usize>>,
}

impl Subsets {
    pub fn new(views: usize, count: usize) -> Self {
        assert!((1..=views).contains(&count));
        let position = |turn: usize| (turn as f64 * GOLDEN_STEP).fract();
        let mut turns: Vec<_> = (0..count).collect();
        turns.sort_by(|&a, &b| position(a).total_cmp(&position(b)));
        let mut first_views: Vec<_> = (0..count).collect();
        first_views.sort_by_key(|&view| turns[view]);

        let (mut order, mut ranges) = (Vec::new(), Vec::new());
        for first in first_views {
            let start = order.len();
            order.extend((first..views).step_by(count));
            ranges.push(start..order.len());
        }
        Self { order, ranges }
    }

    pub fn most_views(&self) -> usize {
        self.order.len().div_ceil(self.ranges.len())
    }

    /// The stretches of the measured projections that make up the order.
    pub fn runs(&self, pixels: usize) -> Vec<Range<usize>> {
        (self.order.chunk_by(|a, b| a + 1 == *b))
            .map(|views| views[0] * pixels..(views[0] + views.len()) * pixels)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_view_comes_once_and_successive_subsets_lie_apart() {
        for count in 1..=101 {
            let Subsets { mut order, ranges } = Subsets::new(101, count);
            for pair in ranges.windows(2) {
                let apart = order[pair[0].start].abs_diff(order[pair[1].start]);
                assert!(apart.min(count - apart) >= count / 4, "{count}");
            }
            order.sort_unstable();
            assert!(order.into_iter().eq(0..101));
        }
    }
}
