//! Drawing particles at random.

use lumex_base::{Error, Monitor, Result, describe_shape, memory};
use rand::Rng;

use crate::peaks::Particle;

/// What the particles are drawn from.
pub struct Lottery {
    /// All rotations alike, if there is no list. Neither list is empty.
    pub orientations: Option<Vec<[f64; 3]>>,
    pub defocus_offsets: Vec<f64>,
}

/// How many boxes fit side by side.
pub fn capacity(size: [usize; 2], box_size: usize) -> usize {
    (size[0] / box_size) * (size[1] / box_size)
}

fn one_of<T: Copy>(list: &[T], random: &mut impl Rng) -> T {
    list[random.random_range(0..list.len())]
}

fn any_rotation(random: &mut impl Rng) -> [f64; 3] {
    let [rot, height, psi]: [f64; 3] = random.random();
    [
        360.0 * rot,
        (2.0 * height - 1.0).acos().to_degrees(),
        360.0 * psi,
    ]
}

impl Lottery {
    /// Each box lies anywhere in a cell of its own, in the coarsest lattice that has enough. Unlike
    /// trial and error, this succeeds whenever the boxes fit.
    pub fn draw(
        &self,
        count: usize,
        size: [usize; 2],
        box_size: usize,
        random: &mut impl Rng,
        monitor: &Monitor,
    ) -> Result<Vec<Particle>> {
        let most = capacity(size, box_size);
        if count > most {
            return Err(Error::bad_value(format!(
                "Particles must be at most {most}, as many boxes of {box_size} pixels as fit in \
                 {}, but is {count}; enlarge the micrograph, or list the particles in a struct",
                describe_shape(&size)
            )));
        }
        let lattices = (box_size..=size[0].max(size[1])).rev();
        let mut lattices = lattices.map(|side| size.map(|length| (length / side).max(1)));
        let cells = (lattices.find(|[across, down]| across * down >= count)).unwrap_or([0, 0]);
        let (total, mut particles) = (cells[0] * cells[1], Vec::new());
        memory::reserve(&mut particles, count)?;
        for cell in 0..total {
            monitor.check()?;
            if random.random_range(0..total - cell) >= count - particles.len() {
                continue;
            }
            let place = [cell % cells[0], cell / cells[0]];
            let position = [0, 1].map(|axis| {
                let [start, end] = [0, 1].map(|k| (place[axis] + k) * size[axis] / cells[axis]);
                (random.random_range(start..=end - box_size) + box_size / 2) as f64
            });
            particles.push(Particle {
                position,
                euler: match &self.orientations {
                    Some(list) => one_of(list, random),
                    None => any_rotation(random),
                },
                defocus_offset: one_of(&self.defocus_offsets, random),
            });
        }
        Ok(particles)
    }
}
