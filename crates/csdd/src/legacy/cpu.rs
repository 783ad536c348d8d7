//! The CPU back end: the two filters side by side, for [`Planes`] to run.

use fearless_simd::{Level as InstructionSet, Simd, SimdBase, dispatch};
use lumex_base::{Monitor, Result};

use crate::bins::BinnedImage;
use crate::lines::{Direct, LineFilter, Recurrence, TAPS};
use crate::planes::{PlaneFilter, Planes, State, widened};

pub fn add_responses(
    filters: [LineFilter; 2],
    image: &BinnedImage,
    sums: &mut [f64],
    monitor: &Monitor,
) -> Result<()> {
    dispatch!(InstructionSet::new(), simd => {
        Planes::new(simd, image, monitor)?.add_responses(&Pair::new(simd, filters), 1.0, sums)
    })
}

/// `gau` and `gau2`, each by direction. Along the columns each takes what the other made.
struct Pair<S: Simd> {
    zero: S::f64s,
    taps: [[[S::f64s; TAPS]; 2]; 2],
    steady: [[f64; 2]; 2],
}

impl<S: Simd> Pair<S> {
    fn new(simd: S, filters: [LineFilter; 2]) -> Self {
        let splat = |value| S::f64s::splat(simd, value);
        Self {
            zero: splat(0.0),
            taps: filters.map(|filter| filter.taps.map(|taps| taps.map(splat))),
            steady: filters.map(|filter| filter.taps.map(|taps| Direct::steady_state(&taps)[0])),
        }
    }
}

impl<S: Simd<f64s = V>, V: fearless_simd::SimdFloat<S, Element = f64>> PlaneFilter<V, 2>
    for Pair<S>
{
    #[inline(always)]
    fn row_steady(&self, direction: usize, sample: V) -> State<V, 2> {
        self.column_steady(direction, [sample; 2])
    }

    #[inline(always)]
    fn row_advance(&self, direction: usize, state: &mut State<V, 2>, sample: V) {
        self.column_advance(direction, state, [sample; 2]);
    }

    #[inline(always)]
    fn row_output(&self, direction: usize, state: &State<V, 2>, sums: [V; 2]) -> [V; 2] {
        [
            Direct::output(&self.taps[0][direction], &widened(state[0]), sums[0]),
            Direct::output(&self.taps[1][direction], &widened(state[1]), sums[1]),
        ]
    }

    #[inline(always)]
    fn column_steady(&self, direction: usize, samples: [V; 2]) -> State<V, 2> {
        [
            [samples[1] * self.steady[0][direction]; 4],
            [samples[0] * self.steady[1][direction]; 4],
        ]
    }

    #[inline(always)]
    fn column_advance(&self, direction: usize, states: &mut State<V, 2>, samples: [V; 2]) {
        for (filter, state) in states.iter_mut().enumerate() {
            let mut wide = widened(*state);
            Direct::advance(
                &self.taps[filter][direction],
                &mut wide,
                samples[1 - filter],
            );
            state.copy_from_slice(&wide[..4]);
        }
    }

    #[inline(always)]
    fn column_output(&self, direction: usize, state: &State<V, 2>) -> V {
        let [first, second] = self.row_output(direction, state, [self.zero; 2]);
        first + second
    }
}
