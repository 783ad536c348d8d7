//! Where the voxels of a row land, for the CPU, in loops that the compiler can vectorise.

use fearless_simd::{Level, dispatch};
use lumex_base::{Elements, Real};

use super::{Bracket, Warp};

/// The corner of a voxel that lands outside: beyond any volume, and exact in a double.
pub const OUTSIDE: usize = 1 << 51;
/// Adding this leaves a whole number in a double's low bits, which vectorises as a cast does not.
const LOW_BITS: f64 = (1_u64 << 52) as f64;

/// The most voxels in a [`Run`].
const RUN: usize = 8;

/// Voxels along x between the same two nodes. A short run is computed as a whole vector too, and
/// the next one overwrites the excess.
struct Run<T> {
    start: usize,
    nodes: [usize; 2],
    fractions: [T; RUN],
}

fn runs<T: Real>(brackets: &[Bracket]) -> Vec<Run<T>> {
    let cells = brackets.chunk_by(|a, b| (a.lower, a.upper) == (b.lower, b.upper));
    let mut end = 0;
    let run = |brackets: &[Bracket]| {
        let fraction = |i| {
            brackets
                .get(i)
                .map_or(0.0, |bracket: &Bracket| bracket.fraction)
        };
        end += brackets.len();
        Run {
            start: end - brackets.len(),
            nodes: [brackets[0].lower as usize, brackets[0].upper as usize],
            fractions: std::array::from_fn(|i| T::from_double(fraction(i))),
        }
    };
    cells.flat_map(|cell| cell.chunks(RUN)).map(run).collect()
}

pub struct Landings<'a, T> {
    warp: &'a Warp<'a>,
    level: Level,
    /// Whether the field's nodes along x are the voxels themselves.
    is_dense: bool,
    runs: Vec<Run<T>>,
    /// 0, 1, 2 and so on.
    indices: Vec<T>,
    /// Rows of the field's nodes.
    nodes: [Vec<T>; 3],
    /// The number of the first of the eight voxels around each landing, or [`OUTSIDE`].
    pub corners: Vec<usize>,
    /// How far each landing is past its corner, along each axis. It is 0 at the last voxel.
    pub fractions: [Vec<T>; 3],
}

#[inline(always)]
fn between<T: Real>(lower: T, upper: T, fraction: T) -> T {
    lower + fraction * (upper - lower)
}

#[inline(always)]
fn move_towards<T: Real>(values: &mut [T], uppers: &[T], bracket: Bracket) {
    let fraction = T::from_double(bracket.fraction);
    for (value, &upper) in values.iter_mut().zip(uppers) {
        *value = between(*value, upper, fraction);
    }
}

/// Not inlined, as it holds a loop for every class.
#[inline(never)]
pub fn read_row<T: Real>(source: Elements, row: usize, target: &mut [T]) {
    let source = source.slice(row * target.len()..(row + 1) * target.len());
    match source.class() == T::CLASS {
        true => target.copy_from_slice(source.values()),
        false => source.read_into(target),
    }
}

/// Whether a shift from `index` stays inside, and its whole and fractional voxels once clamped.
#[inline(always)]
fn land<T: Real>(shift: T, index: T, last: T) -> (bool, f64, T) {
    let (least, most, half) = (-index, last - index, T::from_double(0.5));
    let is_inside = (shift >= least - half) & (shift < most + half);
    let shift = if shift > least { shift } else { least };
    let shift = if shift < most { shift } else { most };
    let whole = shift.floor();
    (is_inside, (index + whole).to_double(), shift - whole)
}

impl<'a, T: Real> Landings<'a, T> {
    pub fn new(warp: &'a Warp<'a>) -> Self {
        let (width, nodes) = (warp.grid.size[0], warp.field_grid.size[0]);
        let mut brackets = (0..).zip(&warp.axes[0].brackets);
        Self {
            warp,
            level: Level::new(),
            is_dense: brackets.all(|(i, bracket)| [bracket.lower, bracket.upper] == [i, i]),
            runs: runs(&warp.axes[0].brackets),
            indices: (0..width).map(|i| T::from_double(i as f64)).collect(),
            nodes: [(); 3].map(|()| vec![T::zero(); nodes]),
            corners: vec![0; width],
            fractions: [(); 3].map(|()| vec![T::zero(); width + RUN]),
        }
    }

    /// Rows are numbered along y, then z.
    pub fn find(&mut self, row: usize) {
        let (j, k) = (row % self.warp.grid.size[1], row / self.warp.grid.size[1]);
        dispatch!(self.level, _ => {
            for component in 0..3 {
                self.displace(component, j, k);
            }
            self.locate(j, k);
        });
    }

    /// Leaves one component of the row's displacements, in millimetres, in `fractions`.
    #[inline(always)]
    fn displace(&mut self, component: usize, j: usize, k: usize) {
        let (warp, [x, y, z]) = (self.warp, &self.warp.axes);
        let shifts = self.fractions[component].as_mut_slice();
        if !(y.covered.contains(&j) && z.covered.contains(&k)) {
            return shifts.fill(T::zero());
        }
        let (along_y, along_z, [nodes, uppers, spare]) =
            (y.brackets[j], z.brackets[k], &mut self.nodes);
        let [_, height, depth] = warp.field_grid.size;
        let row = |j: u32, k: u32| j as usize + height * (k as usize + depth * component);
        let rows = [(along_y.lower, &mut *nodes), (along_y.upper, &mut *uppers)];
        for (j, target) in rows
            .into_iter()
            .take(1 + usize::from(along_y.fraction > 0.0))
        {
            read_row(warp.field, row(j, along_z.lower), target);
            if along_z.fraction > 0.0 {
                read_row(warp.field, row(j, along_z.upper), spare);
                move_towards(target, spare, along_z);
            }
        }
        if along_y.fraction > 0.0 {
            move_towards(nodes, uppers, along_y);
        }
        if self.is_dense {
            shifts[..x.brackets.len()].copy_from_slice(&nodes[..x.brackets.len()]);
        } else {
            for run in &self.runs {
                let (lower, upper) = (nodes[run.nodes[0]], nodes[run.nodes[1]]);
                let (shifts, fractions) = (&mut shifts[run.start..][..RUN], run.fractions);
                for i in 0..RUN {
                    shifts[i] = between(lower, upper, fractions[i]);
                }
            }
        }
        shifts[..x.covered.start].fill(T::zero());
        shifts[x.covered.end..].fill(T::zero());
    }

    #[inline(always)]
    fn locate(&mut self, j: usize, k: usize) {
        let grid = &self.warp.grid;
        let [row, slice] = [grid.size[0], grid.slice_count()].map(|stride| stride as f64);
        let last = grid.size.map(|side| T::from_double(side as f64 - 1.0));
        let spacing = grid.spacing.map(T::from_double);
        let [j, k] = [j, k].map(|index| T::from_double(index as f64));
        let [xs, ys, zs] = &mut self.fractions;
        let voxels = self.corners.iter_mut().zip(&self.indices);
        for ((corner, &i), ((x, y), z)) in voxels.zip(xs.iter_mut().zip(ys).zip(zs)) {
            let along_x = land(*x / spacing[0], i, last[0]);
            let along_y = land(*y / spacing[1], j, last[1]);
            let along_z = land(*z / spacing[2], k, last[2]);
            let number = along_x.1 + along_y.1 * row + along_z.1 * slice;
            let number = ((number + LOW_BITS).to_bits() - LOW_BITS.to_bits()) as usize;
            *corner = if along_x.0 & along_y.0 & along_z.0 {
                number
            } else {
                OUTSIDE
            };
            (*x, *y, *z) = (along_x.2, along_y.2, along_z.2);
        }
    }
}
