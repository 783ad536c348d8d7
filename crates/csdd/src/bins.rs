//! Cutting an image into its 128 threshold planes `grey ≤ 2k + 1.01`, without forming them.
//!
//! A pixel's bin is the first `k` whose plane holds it, so plane `k` is `bin ≤ k`. Both back ends
//! start from these bytes, and so agree on every comparison.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level as InstructionSet, dispatch};
use lumex_base::{Array, Elements, Error, Result, describe_shape, memory};
use rayon::prelude::*;

use crate::range::{GreyRange, WHITE};

pub const THRESHOLDS: usize = 128;
/// Grey levels between thresholds.
pub const BIN_WIDTH: f64 = 2.0;
const FIRST_THRESHOLD: f64 = 1.01;

/// Pixels binned at a time, and by one task.
const RUN: usize = 512;
const TASK: usize = 64 * RUN;

/// A plane that is not constant, and how many consecutive thresholds give that same plane.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Level {
    pub bin: u8,
    pub repeats: u8,
}

/// One grey image, or one Ohta plane of a colour image.
#[derive(Debug)]
pub struct Channel {
    pub bins: Vec<u8>,
    pub levels: Vec<Level>,
    /// How many planes hold every pixel.
    pub full_planes: usize,
}

#[derive(Debug)]
pub struct BinnedImage {
    pub height: usize,
    pub width: usize,
    pub channels: Vec<Channel>,
}

/// The height and width of a grey or RGB image.
pub fn image_size(image: Array) -> Result<[usize; 2]> {
    match *image.shape {
        [height, width] | [height, width, 1 | 3] => Ok([height, width]),
        _ => Err(Error::bad_size(format!(
            "I must be a grey (H x W) or RGB (H x W x 3) image, but is {}; pick channels, as in \
             I(:, :, 1:3)",
            describe_shape(image.shape)
        ))),
    }
}

impl BinnedImage {
    pub fn new(image: Array, range: GreyRange) -> Result<Self> {
        let [height, width] = image_size(image)?;
        let channels = match image.length(2) {
            1 => bin_channels::<1>(image.elements, range)?,
            _ => bin_channels::<3>(image.elements, range)?,
        };
        Ok(Self {
            height,
            width,
            channels,
        })
    }

    pub fn pixels(&self) -> usize {
        self.height * self.width
    }

    /// The planes that need filtering, in all channels.
    pub fn level_count(&self) -> usize {
        self.channels
            .iter()
            .map(|channel| channel.levels.len())
            .sum()
    }
}

fn bin_channels<const N: usize>(elements: Elements, range: GreyRange) -> Result<Vec<Channel>> {
    let pixels = elements.len() / N;
    let mut planes = (0..N)
        .map(|_| memory::zeroed(pixels))
        .collect::<Result<Vec<Vec<u8>>>>()?;
    let mut pieces: Vec<_> = planes
        .iter_mut()
        .map(|plane| plane.chunks_mut(TASK))
        .collect();
    let task = |_| std::array::from_fn(|c| pieces[c].next().expect("the planes are equally long"));
    let tasks: Vec<[&mut [u8]; N]> = (0..pixels.div_ceil(TASK)).map(task).collect();

    let bin_task = |(index, bins): (usize, [&mut [u8]; N])| {
        let (start, length) = (index * TASK, bins[0].len());
        let sources = std::array::from_fn(|c| {
            elements.slice(c * pixels + start..c * pixels + start + length)
        });
        dispatch!(InstructionSet::new(), _ => bin_pixels(sources, range, bins))
    };
    let occupancies: Option<Vec<_>> = tasks.into_par_iter().enumerate().map(bin_task).collect();
    let occupancies = occupancies.ok_or_else(|| range.refusal(elements))?;

    let channel = |(index, bins): (usize, Vec<u8>)| {
        let occurs = |&bin: &u8| occupancies.iter().any(|seen| seen[index][usize::from(bin)]);
        let occupied: Vec<u8> = (0..THRESHOLDS as u8).filter(occurs).collect();
        let level = |pair: &[u8]| Level {
            bin: pair[0],
            repeats: pair[1] - pair[0],
        };
        Channel {
            bins,
            levels: occupied.windows(2).map(level).collect(),
            full_planes: THRESHOLDS - occupied.last().map_or(0, |&bin| usize::from(bin)),
        }
    };
    Ok(planes.into_iter().enumerate().map(channel).collect())
}

/// Returns which bins occur in each channel, unless a value lies outside the range.
#[inline(always)]
fn bin_pixels<const N: usize>(
    sources: [Elements; N],
    range: GreyRange,
    mut bins: [&mut [u8]; N],
) -> Option<[[bool; 256]; N]> {
    let [lowest, highest] = range.admitted(sources[0].class());
    let (black, scale) = (range.bounds[0], WHITE / (range.bounds[1] - range.bounds[0]));
    let mut seen = [[false; 256]; N];
    let mut grey = [[0.0_f64; RUN]; N];
    for start in (0..sources[0].len()).step_by(RUN) {
        let run = start..sources[0].len().min(start + RUN);
        for (source, grey) in sources.iter().zip(&mut grey) {
            let grey = &mut grey[..run.len()];
            source.slice(run.clone()).read_into(grey);
            let admitted = |value: f64| (value >= lowest) & (value <= highest);
            if !grey.iter().fold(true, |all, &value| all & admitted(value)) {
                return None;
            }
            for value in grey {
                *value = ((*value - black) * scale).clamp(0.0, WHITE);
            }
        }
        if let [red, green, blue] = &mut grey[..] {
            for k in 0..RUN {
                [red[k], green[k], blue[k]] = ohta(red[k], green[k], blue[k]);
            }
        }
        for ((bins, grey), seen) in bins.iter_mut().zip(&grey).zip(&mut seen) {
            let bins = &mut bins[run.clone()];
            bins.iter_mut()
                .zip(grey)
                .for_each(|(bin, &grey)| *bin = bin_of(grey));
            bins.iter().for_each(|&bin| seen[usize::from(bin)] = true);
        }
    }
    Some(seen)
}

/// Ohta's three nearly uncorrelated colour planes, each mapped onto 0..255.
#[inline(always)]
fn ohta(red: f64, green: f64, blue: f64) -> [f64; 3] {
    [
        (red + green + blue) / 3.0,
        (red - blue) / 2.0 + WHITE / 2.0,
        (2.0 * green - red - blue) / 4.0 + WHITE / 2.0,
    ]
}

#[inline(always)]
fn bin_of(grey: f64) -> u8 {
    // Adding this leaves a whole number in the low bits, which vectorises where a cast does not.
    const TO_LOW_BITS: f64 = (1_u64 << 52) as f64;
    let below = (grey / BIN_WIDTH).floor();
    let bin = below + f64::from(grey > below * BIN_WIDTH + FIRST_THRESHOLD);
    (bin + TO_LOW_BITS).to_bits() as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bin_is_the_first_threshold_that_holds_the_value() {
        let threshold = |k: u8| 2.0 * f64::from(k) + 1.01;
        for k in 0..127 {
            assert_eq!(bin_of(threshold(k)), k);
            assert_eq!(bin_of(threshold(k).next_up()), k + 1);
        }
        assert_eq!([0.0, 255.0].map(bin_of), [0, 127]);
    }

    #[test]
    fn equal_planes_are_filtered_once() {
        let image = Array::new(&[2, 2], &[100_u8, 200, 101, 104]);
        let binned = BinnedImage::new(image, GreyRange::LEGACY).unwrap();
        let levels = [(50, 2), (52, 48)].map(|(bin, repeats)| Level { bin, repeats });
        assert_eq!(binned.channels[0].levels, levels);
        assert_eq!(binned.channels[0].full_planes, 28);
    }
}
