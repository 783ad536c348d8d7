//! How the beam moves along a line.
//!
//! A position is the time since the line's start, in mean pixel times. With u = position / columns
//! and the amplitude c, a sinusoidal scan is in the column
//!
//! ```text
//! floor(columns (1 + sin((2u - 1) asin c) / c) / 2)
//! ```

pub enum Sweep {
    Linear,
    /// In place of a sine for every photon, a table with a row for each half of a pixel time: the
    /// column at its start, and the position at which the next column starts. The beam has at most
    /// pi/2 times its mean speed, so it enters no third one.
    Sinusoidal(Vec<(u32, f64)>),
}

impl Sweep {
    pub fn new(columns: usize, amplitude: f64) -> Self {
        if amplitude == 0.0 {
            return Self::Linear;
        }
        let middle = columns as f64 / 2.0;
        let end_of = |column: usize| match column + 1 {
            next if next < columns => {
                let angle = (amplitude * (next as f64 / middle - 1.0)).asin();
                middle * (1.0 + angle / amplitude.asin())
            }
            _ => f64::INFINITY,
        };
        let mut column = 0;
        let half = |index: usize| {
            while end_of(column) <= index as f64 / 2.0 {
                column += 1;
            }
            (column as u32, end_of(column))
        };
        Self::Sinusoidal((0..2 * columns).map(half).collect())
    }

    /// The column at a position from 0 up to the number of columns.
    #[inline(always)]
    pub fn column(&self, position: f64) -> u32 {
        match self {
            Self::Linear => position as u32,
            Self::Sinusoidal(halves) => {
                let (column, end) = halves[(2.0 * position) as u32 as usize];
                column + u32::from(position >= end)
            }
        }
    }
}
