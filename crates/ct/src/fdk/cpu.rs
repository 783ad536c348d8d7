//! Weighing and filtering on the CPU. Each row has a vector lane, in the real or the imaginary
//! part of a line, so the result lies in columns, as the back-projector wants it.

use fearless_simd::{Level, Simd, SimdBase, SimdFloat, dispatch};
use lumex_base::{Elements, MOST_LANES, Monitor, Real, Result, memory};
use lumex_lanes::fft::Convolution;
use lumex_lanes::{Pair, lanes};
use ndarray::{ArrayViewMut2, Axis};

use super::{Plan, require_finite};
use crate::motion::Motion;
use crate::voxel::cpu::{Filler, Projector};

pub fn run<T: Real>(
    plan: &Plan,
    motion: Option<&Motion>,
    projections: Elements,
    volume: &mut [T],
    monitor: &Monitor,
) -> Result<()> {
    let (level, ramp) = (Level::new(), Convolution::new(&plan.response));
    let filler = || dispatch!(level, simd => RowFilter::filler(simd, plan, &ramp, projections));
    let projector = Projector {
        scan: &plan.filtered,
        is_weighted: true,
        motion,
        level,
    };
    projector.run(&filler, volume, monitor)
}

/// One thread's filter.
struct RowFilter<'a, T: Real, S: Simd> {
    simd: S,
    plan: &'a Plan,
    ramp: &'a Convolution<T>,
    projections: Elements<'a>,
    factors: Vec<[f64; 2]>,
    /// The measured rows of one line, each padded to whole vectors.
    rows: Vec<T>,
    line: Vec<Pair<T, S>>,
}

impl<'a, T: Real, S: Simd> RowFilter<'a, T, S> {
    fn filler(
        simd: S,
        plan: &'a Plan,
        ramp: &'a Convolution<T>,
        projections: Elements<'a>,
    ) -> Result<Filler<'a, T>> {
        let width = plan.scan.panel.size[0];
        let mut filter = Self {
            simd,
            plan,
            ramp,
            projections,
            factors: memory::zeroed(width)?,
            rows: memory::zeroed(2 * lanes::<T, S>() * (width + MOST_LANES))?,
            line: memory::filled(plan.response.len(), Pair::zero(simd))?,
        };
        Ok(Box::new(move |view, first_row, band| {
            simd.vectorize(
                #[inline(always)]
                || filter.fill(view, first_row, band),
            )
        }))
    }

    #[inline(always)]
    fn fill(&mut self, view: usize, first_row: usize, mut band: ArrayViewMut2<T>) -> Result<()> {
        self.plan.columns(view, &mut self.factors);
        let most = 2 * lanes::<T, S>();
        let parts = band.axis_chunks_iter_mut(Axis(1), most);
        for (first, mut part) in (first_row..).step_by(most).zip(parts) {
            self.read(view, first, part.ncols());
            require_finite(self.weigh(view, first))?;
            self.extend();
            self.ramp.run(self.simd, &mut self.line);
            for (mut column, pair) in part.rows_mut().into_iter().zip(&self.line) {
                store(pair, column.as_slice_mut().expect("v is fastest"));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn read(&mut self, view: usize, first_row: usize, count: usize) {
        let [width, height, _] = self.plan.scan.panel.size;
        let (read, unused) = self.rows.split_at_mut(count * (width + MOST_LANES));
        for (row, values) in (first_row..).zip(read.chunks_exact_mut(width + MOST_LANES)) {
            let start = (view * height + row) * width;
            (self.projections.slice(start..start + width)).read_into(&mut values[..width]);
        }
        unused.fill(T::zero());
    }

    /// Puts the rows into the line, and says whether they are finite.
    #[inline(always)]
    fn weigh(&mut self, view: usize, first_row: usize) -> bool {
        let (simd, lanes, width) = (self.simd, lanes::<T, S>(), self.factors.len());
        let [first, step] = self.plan.heights(view);
        let squares = |row: usize| {
            let square = |lane| (first + (row + lane) as f64 * step).powi(2);
            <T::Vector<S>>::from_fn(simd, |lane| T::from_double(square(lane)))
        };
        let (lower, upper) = (squares(first_row), squares(first_row + lanes));

        let zero = Pair::<T, S>::zero(simd);
        let (before, rest) = self.line.split_at_mut(self.plan.lead);
        let (measured, after) = rest.split_at_mut(width);
        before.fill(zero);
        after.fill(zero);
        let (mut rows, mut columns, mut poison) = ([zero; MOST_LANES], [zero; MOST_LANES], zero);
        let blocks = measured.chunks_mut(lanes).zip(self.factors.chunks(lanes));
        for (block, (pairs, factors)) in blocks.enumerate() {
            for (row, pair) in rows[..lanes].iter_mut().enumerate() {
                let values =
                    |row| &self.rows[row * (width + MOST_LANES) + block * lanes..][..lanes];
                pair.re = SimdBase::from_slice(simd, values(row));
                pair.im = SimdBase::from_slice(simd, values(row + lanes));
                poison = poison.plus_scaled(T::zero(), *pair);
            }
            Pair::transpose(&rows, &mut columns);
            for ((pair, column), &[gain, square]) in pairs.iter_mut().zip(&columns).zip(factors) {
                let (gain, square) = (T::from_double(gain), T::from_double(square));
                pair.re = column.re * gain / (lower + square).sqrt();
                pair.im = column.im * gain / (upper + square).sqrt();
            }
        }
        (poison.re + poison.im).reduce_sum() == T::zero()
    }

    #[inline(always)]
    fn extend(&mut self) {
        let (last, length) = (self.plan.filtered.panel.size[0] - 1, self.line.len());
        let (line, zero) = (&mut self.line, Pair::zero(self.simd));
        for (k, &weight) in (1..).zip(&self.plan.taper) {
            for (edge, inside, outside) in [(0, k, length - k), (last, last - k, last + k)] {
                let mirrored = line[edge] + line[edge] - line[inside];
                line[outside] = zero.plus_scaled(T::from_double(weight), mirrored);
            }
        }
    }
}

/// Writes as many of a pair's lanes as fit.
#[inline(always)]
fn store<T: Real, S: Simd>(pair: &Pair<T, S>, column: &mut [T]) {
    let lanes = lanes::<T, S>();
    if column.len() == 2 * lanes {
        pair.re.store_slice(&mut column[..lanes]);
        return pair.im.store_slice(&mut column[lanes..]);
    }
    let values = pair.re.as_slice().iter().chain(pair.im.as_slice());
    column
        .iter_mut()
        .zip(values)
        .for_each(|(to, from)| *to = *from);
}
