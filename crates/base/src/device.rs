//! The user's choice of where to compute.

use crate::{Result, environment};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Device {
    Auto,
    Cpu,
    /// A GPU's number, from 1.
    Gpu(usize),
}

impl Device {
    /// What would do, for messages.
    pub const CHOICES: &str = "'auto', 'cpu', 'gpu' or a GPU's number from 1";

    pub fn parse(text: &str) -> Option<Self> {
        match text.to_ascii_lowercase().as_str() {
            "auto" => Some(Self::Auto),
            "cpu" => Some(Self::Cpu),
            "gpu" => Some(Self::Gpu(1)),
            number => number.parse().ok().filter(|&n| n > 0).map(Self::Gpu),
        }
    }

    /// The device of a call that names none.
    pub fn from_environment() -> Result<Self> {
        let chosen = environment::read("LUMEX_DEVICE", Self::CHOICES, Self::parse)?;
        Ok(chosen.unwrap_or(Self::Auto))
    }
}
