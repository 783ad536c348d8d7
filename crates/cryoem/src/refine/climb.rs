//! The order of trials: coarse scans of the ranges, then a compass search that narrows.
//!
//! All particles take each round together, so that batches are full. A round's trials follow from
//! the earlier rounds alone, so the size of a batch changes nothing.

use lumex_base::{Monitor, Result, memory};

use super::Particle;
use super::lattice::{Lattice, Point, sum};
use super::scene::Score;
use super::trials::{Batcher, Plan, Trial, pixel};

/// At one stride. The scan leaves the peak within a few.
const MOST_MOVES: usize = 16;
/// A particle's trials at one stride, for each of its neighbours.
const USUAL_ROUNDS: usize = 2;
/// Keeps a position in the pixel that was scored.
const MOST_FRACTION: f64 = 0.499;

/// The best that a particle has reached.
#[derive(Clone, Copy)]
struct Summit {
    point: Point,
    centre: [u32; 2],
    score: f64,
}

pub fn run(
    plan: &Plan,
    particles: &[Particle],
    scorer: &mut dyn Score,
    monitor: &Monitor,
) -> Result<Vec<(Particle, f64)>> {
    monitor.begin(particles.len() * usual_trials(&plan.lattice));
    let mut climb = Climb {
        summits: collected(particles.iter().map(|particle| Summit {
            point: [0; 4],
            centre: pixel(particle),
            score: f64::NEG_INFINITY,
        }))?,
        batcher: Batcher {
            plan,
            particles,
            scorer,
            monitor,
        },
    };
    climb.scan()?;
    for moves in plan.lattice.ladder() {
        climb.walk(&moves)?;
    }
    climb.finish()
}

/// The templates that a particle takes.
pub fn usual_trials(lattice: &Lattice) -> usize {
    let moves: usize = lattice.ladder().iter().map(Vec::len).sum();
    2 * lattice.defocus_scan().count() + lattice.angle_scan().len() + USUAL_ROUNDS * moves
}

struct Climb<'a> {
    batcher: Batcher<'a>,
    summits: Vec<Summit>,
}

impl Climb<'_> {
    /// The defocus is scanned twice: a wrong one blurs the angles' peak, and wrong angles its own.
    fn scan(&mut self) -> Result<()> {
        let lattice = &self.batcher.plan.lattice;
        let (angles, defoci) = (lattice.angle_scan(), Vec::from_iter(lattice.defocus_scan()));
        self.round(false, 0, |_, _| [[0; 4]])?;
        self.round(true, 1, |_, _| {
            defoci.iter().map(|&defocus| [0, 0, 0, defocus])
        })?;
        self.round(true, 1, |_, point| {
            angles.iter().map(move |&turn| sum(point, turn))
        })?;
        self.round(false, 1, |_, [a, b, c, best]| {
            let is_new = move |&&defocus: &&i32| defocus != best && [a, b, c] != [0; 3];
            (defoci.iter().filter(is_new)).map(move |&defocus| [a, b, c, defocus])
        })?;
        Ok(())
    }

    /// Moves each particle to its best neighbour until none is better.
    fn walk(&mut self, moves: &[Point]) -> Result<()> {
        let mut before: Option<Vec<Summit>> = None;
        for _ in 0..MOST_MOVES {
            let units = if before.is_none() { USUAL_ROUNDS } else { 0 };
            before = Some(self.round(false, units, |particle, point| {
                let came_from = before.as_ref().map(|summits| summits[particle].point);
                let moves = if came_from == Some(point) { &[] } else { moves };
                let neighbours = moves.iter().map(move |&step| sum(point, step));
                neighbours.filter(move |&next| Some(next) != came_from)
            })?);
        }
        Ok(())
    }

    /// Tries the points proposed for each particle, and returns the summits as they were before.
    fn round<I: IntoIterator<Item = Point>>(
        &mut self,
        at_every_shift: bool,
        units: usize,
        propose: impl Fn(usize, Point) -> I,
    ) -> Result<Vec<Summit>> {
        let before = collected(self.summits.iter().copied())?;
        let (batcher, summits) = (&mut self.batcher, &mut self.summits);
        let (plan, particles) = (batcher.plan, batcher.particles);
        let trials = before.iter().enumerate().flat_map(|(particle, summit)| {
            let near = (!at_every_shift).then_some(summit.centre);
            let points = propose(particle, summit.point).into_iter();
            (points.filter(|&point| plan.lattice.holds(point))).map(move |point| Trial {
                particle,
                point,
                near,
            })
        });
        batcher.evaluate(trials, units, |trial, [x, y], patch| {
            let [xs, ys] = plan.window(&particles[trial.particle]);
            let (summit, point) = (&mut summits[trial.particle], trial.point);
            // The middle comes first, and a tie leaves a particle where it is.
            for k in [4, 0, 1, 2, 3, 5, 6, 7, 8] {
                let centre = [x + k % 3, y + k / 3].map(|beyond| beyond.wrapping_sub(1));
                let score = patch[k as usize / 3][k as usize % 3];
                if score > summit.score && xs.contains(&centre[0]) && ys.contains(&centre[1]) {
                    *summit = Summit {
                        point,
                        centre,
                        score,
                    };
                }
            }
        })?;
        Ok(before)
    }

    fn finish(mut self) -> Result<Vec<(Particle, f64)>> {
        let (plan, particles) = (self.batcher.plan, self.batcher.particles);
        let mut found = collected(particles.iter().zip(&self.summits).map(|(start, summit)| {
            let pose = plan.lattice.pose(start, summit.point);
            let particle = Particle {
                position: summit.centre.map(f64::from),
                euler: pose.euler,
                defocus_offset: pose.defocus_offset,
            };
            (particle, summit.score)
        }))?;
        if plan.limits.is_subpixel {
            let trials = (self.summits.iter().enumerate()).map(|(particle, summit)| Trial {
                particle,
                point: summit.point,
                near: Some(summit.centre),
            });
            self.batcher.evaluate(trials, 0, |trial, _, patch| {
                let position = &mut found[trial.particle].0.position;
                position[0] += vertex(patch[1]);
                position[1] += vertex(patch.map(|row| row[1]));
            })?;
        }
        Ok(found)
    }
}

/// Where the parabola through three scores peaks, from the middle one; 0 if it has no peak.
fn vertex([before, middle, after]: [f64; 3]) -> f64 {
    match 2.0 * middle - before - after {
        bend if bend > 0.0 => {
            ((after - before) / (2.0 * bend)).clamp(-MOST_FRACTION, MOST_FRACTION)
        }
        _ => 0.0,
    }
}

fn collected<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut all = Vec::new();
    memory::reserve(&mut all, items.len())?;
    all.extend(items);
    Ok(all)
}
