//! The deviance and its derivatives for one pixel in each vector lane.
//! `kernels/flim/model.cuh` is the GPU's copy.

use fearless_simd::{Level, Select, Simd, SimdBase, SimdFloat, dispatch};
use lumex_base::{MOST_LANES, Real, logarithm};

use super::problem::{MOST_PARAMETERS, Problem};
use super::search::{Local, Search};
use crate::response::{Taps, carry_over};

/// As shares of a pixel's photons: below the first, the model's logarithm goes on as a line.
const LEAST_MODEL: f64 = 1e-12;
/// An empty bin does not bend the deviance, so its weight is limited as if it expected this share,
/// or [`EMPTY_BIN_COUNT`] if that is less.
const EMPTY_BIN_SHARE: f64 = 1e-5;
const EMPTY_BIN_COUNT: f64 = 0.01;

pub struct Evaluator<'a, T> {
    pub instructions: Level,
    problem: &'a Problem<'a>,
    excitation: Vec<T>,
    history: Vec<T>,
}

impl<'a, T: Real> Evaluator<'a, T> {
    pub fn new(problem: &'a Problem) -> Self {
        let [excitation, history] = problem.excitation_and_history();
        Self {
            instructions: Level::new(),
            problem,
            excitation,
            history,
        }
    }

    pub fn lanes(&self) -> usize {
        fn lanes<T: Real, S: Simd>(_: S) -> usize {
            T::Vector::<S>::LEN
        }
        dispatch!(self.instructions, simd => lanes::<T, _>(simd))
    }

    /// Evaluates each lane's trial. `counts` holds the lanes of one used bin after another.
    pub fn run(&self, counts: &[T], searches: &[Search], locals: &mut [Local]) {
        dispatch!(self.instructions, simd => match self.problem.unknowns.components {
            1 => self.sum::<_, 1>(simd, counts, searches, locals),
            2 => self.sum::<_, 2>(simd, counts, searches, locals),
            _ => self.sum::<_, 3>(simd, counts, searches, locals),
        });
    }

    #[inline(always)]
    fn sum<S: Simd, const C: usize>(
        &self,
        simd: S,
        counts: &[T],
        searches: &[Search],
        locals: &mut [Local],
    ) {
        let (model, size) = (self.problem.model, 1 + 2 * C);
        let zero = T::Vector::<S>::splat(simd, T::zero());
        let one = zero + T::one();
        let each = |value: &dyn Fn(usize) -> f64| {
            T::Vector::<S>::from_fn(simd, |lane| T::from_double(value(lane)))
        };
        let background = each(&|lane| searches[lane].trial[0]);
        let least = each(&|lane| LEAST_MODEL * searches[lane].photons);
        let least_if_empty =
            each(&|lane| EMPTY_BIN_COUNT.min(EMPTY_BIN_SHARE * searches[lane].photons));

        let mut lifetimes = [[1.0; MOST_LANES]; C];
        let mut photons = [zero; C];
        let mut decays = [Decay::new(zero); C];
        for i in 0..C {
            let mut taps = [Taps::default(); MOST_LANES];
            for (lane, search) in searches.iter().enumerate() {
                lifetimes[i][lane] = search.trial[1 + C + i].exp();
                taps[lane] = Taps::new(model.kind(), lifetimes[i][lane]);
            }
            photons[i] = each(&|lane| searches[lane].trial[1 + i]);
            for part in 0..2 {
                decays[i].gain[part] = each(&|lane| -taps[lane].loss[part]);
                decays[i].direct[part] = each(&|lane| taps[lane].direct[part]);
                decays[i].delayed[part] = each(&|lane| taps[lane].delayed[part]);
            }
        }

        if let Some(response) = &model.response {
            advance_all(&mut decays, &self.history, zero);
            for (decay, lifetimes) in decays.iter_mut().zip(&lifetimes) {
                let mut carried = [[0.0; 2]; MOST_LANES];
                for (carried, &tau) in carried.iter_mut().zip(&lifetimes[..searches.len()]) {
                    *carried = carry_over(response.gap(), response.cycle, tau);
                }
                let [share, slope] = [
                    each(&|lane| carried[lane][0]),
                    each(&|lane| carried[lane][1]),
                ];
                decay.state = [
                    decay.state[0] * share,
                    decay.state[1] * share + decay.state[0] * slope,
                ];
            }
            advance_all(
                &mut decays,
                &self.excitation[..self.problem.runs[0].first as usize],
                zero,
            );
        }

        let mut deviance = zero;
        let mut score = [zero; MOST_PARAMETERS];
        let mut information = [[zero; MOST_PARAMETERS]; MOST_PARAMETERS];
        let mut counts = counts.chunks_exact(T::Vector::<S>::LEN);
        for run in &self.problem.runs {
            if model.response.is_none() {
                for (decay, lifetimes) in decays.iter_mut().zip(&lifetimes) {
                    let left = each(&|lane| (-run.delay / lifetimes[lane]).exp());
                    decay.state = [left, left * each(&|lane| run.delay / lifetimes[lane])];
                }
            }
            let excitation = &self.excitation[run.first as usize..][..run.length as usize];
            for (&r, count) in excitation.iter().zip(&mut counts) {
                let (r, count) = (
                    T::Vector::<S>::splat(simd, r),
                    T::Vector::<S>::from_slice(simd, count),
                );
                let (mut expected, mut slopes) = (background, [one; MOST_PARAMETERS]);
                for i in 0..C {
                    [slopes[1 + i], slopes[1 + C + i]] = decays[i].value(r);
                    decays[i].advance(r);
                    expected = photons[i].mul_add(slopes[1 + i], expected);
                }
                let is_lit = count.simd_gt(zero);
                let weight = one / expected.max(is_lit.select(least, least_if_empty));
                let ratio = count * weight;
                // In this form the ratio's rounding cancels, however large the count.
                let excess = ratio - one;
                deviance += count.mul_sub(logarithm::<T, S>(simd, ratio), expected * excess);
                for a in 0..size {
                    let weighted = slopes[a] * weight;
                    score[a] = slopes[a].mul_add(excess, score[a]);
                    for b in 0..MOST_PARAMETERS {
                        if b <= a {
                            information[a][b] = weighted.mul_add(slopes[b], information[a][b]);
                        }
                    }
                }
            }
        }

        for (lane, (local, search)) in locals.iter_mut().zip(searches).enumerate() {
            // The slopes by `ln τ` were those of one photon.
            let scale = |a: usize| if a > C { search.trial[a - C] } else { 1.0 };
            local.deviance = 2.0 * deviance.as_slice()[lane].to_double();
            for a in 0..size {
                local.score[a] = scale(a) * score[a].as_slice()[lane].to_double();
                for (b, sums) in information[a][..=a].iter().enumerate() {
                    let sum = scale(a) * scale(b) * sums.as_slice()[lane].to_double();
                    (local.information[a][b], local.information[b][a]) = (sum, sum);
                }
            }
        }
    }
}

/// The recurrence of [`crate::response`]. Each pair is a value and its derivative by `ln τ`.
#[derive(Clone, Copy)]
struct Decay<V> {
    /// Minus the loss.
    gain: [V; 2],
    direct: [V; 2],
    delayed: [V; 2],
    state: [V; 2],
}

impl<V: Copy> Decay<V> {
    #[inline(always)]
    fn new(zero: V) -> Self {
        Self {
            gain: [zero; 2],
            direct: [zero; 2],
            delayed: [zero; 2],
            state: [zero; 2],
        }
    }

    #[inline(always)]
    fn value<S: Simd>(&self, r: V) -> [V; 2]
    where
        V: SimdFloat<S>,
    {
        let [state, slope] = self.state;
        let moved = self.delayed[0].mul_add(slope, self.direct[1] * r);
        [
            self.delayed[0].mul_add(state, self.direct[0] * r),
            self.delayed[1].mul_add(state, moved),
        ]
    }

    #[inline(always)]
    fn advance<S: Simd>(&mut self, r: V)
    where
        V: SimdFloat<S>,
    {
        let [state, slope] = self.state;
        self.state = [
            self.gain[0].mul_add(state, state + r),
            self.gain[0].mul_add(slope, self.gain[1].mul_add(state, slope)),
        ];
    }
}

#[inline(always)]
fn advance_all<S: Simd, V: SimdFloat<S>, const C: usize>(
    decays: &mut [Decay<V>; C],
    excitation: &[V::Element],
    zero: V,
) {
    for &r in excitation {
        for decay in &mut *decays {
            decay.advance(zero + r);
        }
    }
}
