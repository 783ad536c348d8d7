//! STAR files, as RELION and its relatives write them.

mod columns;
mod layout;
mod outline;
mod read;
mod tokens;
mod write;

use std::borrow::Cow;

pub use layout::{from_fields, to_fields};
pub use read::read;
pub use write::write;

/// The values in one task.
const TASK_VALUES: usize = 1 << 16;

/// One loop, or one run of pairs, of a `data_` block.
#[derive(Debug, Clone, PartialEq)]
pub struct Block<'a> {
    pub name: String,
    pub is_loop: bool,
    /// Whether it lies in the same `data_` block as the one before.
    pub continues: bool,
    pub columns: Vec<Column<'a>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Column<'a> {
    /// Without its underscore.
    pub label: String,
    pub values: Values<'a>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Values<'a> {
    Numbers(Cow<'a, [f64]>),
    /// Numbers that need only a single's digits.
    Singles(&'a [f64]),
    Texts(Vec<Cow<'a, str>>),
}

impl Values<'_> {
    pub fn rows(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Singles(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }
}

impl Block<'_> {
    pub fn rows(&self) -> usize {
        self.columns
            .first()
            .map_or(0, |column| column.values.rows())
    }
}

/// RELION's names are text even where they look like numbers.
fn is_name(label: &str) -> bool {
    let label = label.to_ascii_lowercase();
    label.starts_with("rln") && label.ends_with("name")
}

/// From here on, doubles skip whole numbers.
const EXACT_INTEGERS: f64 = (1_u64 << 53) as f64;

/// The value of an unquoted word, unless a number would lose some of it: `00255`, or a long ID.
fn number(word: &str) -> Option<f64> {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word).as_bytes();
    if matches!(digits, [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    let value: f64 = word.parse().ok()?;
    let is_lossy = value.abs() >= EXACT_INTEGERS
        && match value.is_finite() {
            true => digits.iter().all(u8::is_ascii_digit),
            false => !digits[0].is_ascii_alphabetic(),
        };
    (!is_lossy).then_some(value)
}
