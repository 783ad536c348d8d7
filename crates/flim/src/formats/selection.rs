//! What the user asks of a vendor file.

use lumex_base::{Error, Result};

/// More channels than this are not listed in a message.
const LISTED_CHANNELS: usize = 16;

/// Channels and frames count from 1. `None` leaves the choice to the file.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    pub channel: Option<usize>,
    pub frames: Option<Vec<usize>>,
    pub frequency: Option<f64>,
    pub bins: Option<usize>,
    pub scan: ScanOptions,
}

/// Corrections to what a photon stream's header says about its scanner.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ScanOptions {
    pub bidirectional: Option<bool>,
    /// Pixels by which the lines scanned backwards move to the right.
    pub line_shift: Option<f64>,
    /// The percentage of the sine's amplitude that a line covers.
    pub sinusoidal: Option<f64>,
}

impl Selection {
    /// The channel that was asked for, if it is among those `present`.
    pub(super) fn channel_among(&self, present: &[usize]) -> Result<Option<usize>> {
        match self.channel {
            Some(channel) if !present.contains(&channel) => {
                let listed = present.iter().take(LISTED_CHANNELS).map(usize::to_string);
                let mut listed: Vec<_> = listed.collect();
                if let Some(last) = present[listed.len()..].last() {
                    listed.push(format!("... {last}"));
                }
                Err(Error::bad_value(format!(
                    "Channel must be one that the file has ({}), but is {channel}",
                    listed.join(", ")
                )))
            }
            channel => Ok(channel),
        }
    }

    /// The frames to sum, in ascending order, out of so many.
    pub(super) fn frames_among(&self, count: usize) -> Result<Vec<usize>> {
        let Some(mut frames) = self.frames.clone() else {
            return Ok((1..=count).collect());
        };
        frames.sort_unstable();
        if let Some(pair) = frames.windows(2).find(|pair| pair[0] == pair[1]) {
            let message = format!("Frames must name each frame once, but repeats {}", pair[0]);
            return Err(Error::bad_value(message));
        }
        match frames.iter().find(|frame| !(1..=count).contains(frame)) {
            Some(frame) => Err(Error::bad_value(format!(
                "Frames must be from 1 to {count}, the file's last, but holds {frame}"
            ))),
            None => Ok(frames),
        }
    }
}
