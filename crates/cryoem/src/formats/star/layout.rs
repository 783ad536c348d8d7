//! Between a file's names and a struct's fields.
//!
//! A struct alone says enough for RELION's usual files. What it would lose of any other goes into
//! one more table, shaped like the rest, so that code which loops over blocks and columns works.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use lumex_base::{Error, Result};

use super::{Block, Column, Values};

const LAYOUT: &str = "lumexLayout";
const VERSION: f64 = 1.0;
/// The table's columns after its version. `label` is empty in a row about a whole block.
const HEADINGS: [&str; 4] = ["block", "label", "name", "kind"];
/// The kinds of a block, with whether it is a loop and whether it continues the one before.
const KINDS: [(&str, (bool, bool)); 4] = [
    ("loop", (true, false)),
    ("pairs", (false, false)),
    ("furtherLoop", (true, true)),
    ("furtherPairs", (false, true)),
];
const UNNAMED: &str = "unnamed";
/// MATLAB's `namelengthmax`.
const LONGEST_FIELD: usize = 63;

fn usual_name(field: &str) -> &str {
    if field == UNNAMED { "" } else { field }
}

/// RELION has pairs in `general`, `model_general`, `job` and the like.
fn usual_kind(name: &str, block: &Block) -> (bool, bool) {
    let is_pairs = block.rows() == 1 && (name.ends_with("general") || name == "job");
    (!is_pairs && !block.columns.is_empty(), false)
}

/// Gives blocks and columns the names of their fields, and adds the layout if one is needed.
pub fn to_fields(mut blocks: Vec<Block>) -> Vec<Block> {
    let mut notes = Vec::new();
    let fields = field_names(blocks.iter().map(|block| &*block.name), &[LAYOUT]);
    for (block, field) in blocks.iter_mut().zip(fields) {
        let name = std::mem::replace(&mut block.name, field.clone());
        let kind = (block.is_loop, block.continues);
        if name != usual_name(&field) || kind != usual_kind(&name, block) {
            let kind: String = KINDS
                .iter()
                .filter(|entry| entry.1 == kind)
                .map(|entry| entry.0)
                .collect();
            notes.push([field.clone(), String::new(), name, kind]);
        }
        let labels = field_names(block.columns.iter().map(|column| &*column.label), &[]);
        for (column, label) in block.columns.iter_mut().zip(labels) {
            if column.label != label {
                let name = std::mem::replace(&mut column.label, label.clone());
                notes.push([field.clone(), label, name, "label".into()]);
            }
        }
    }
    if !notes.is_empty() {
        let version = Values::Numbers(vec![VERSION; notes.len()].into());
        let texts = |index: usize| {
            Values::Texts(
                notes
                    .iter()
                    .map(|note| note[index].clone().into())
                    .collect(),
            )
        };
        let texts = HEADINGS.into_iter().zip((0..).map(texts));
        let columns = [("version", version)].into_iter().chain(texts);
        blocks.push(Block {
            name: LAYOUT.into(),
            is_loop: true,
            continues: false,
            columns: columns
                .map(|(label, values)| Column {
                    label: label.into(),
                    values,
                })
                .collect(),
        });
    }
    blocks
}

/// The reverse. Notes on what is no longer there are ignored, and pairs that grew become a loop.
pub fn from_fields(blocks: Vec<Block>) -> Result<Vec<Block>> {
    let (layout, mut blocks): (Vec<_>, Vec<_>) =
        blocks.into_iter().partition(|block| block.name == LAYOUT);
    let notes = layout
        .first()
        .map(notes_in)
        .transpose()?
        .unwrap_or_default();
    let mut previous = None;
    for block in &mut blocks {
        let field = std::mem::take(&mut block.name);
        let note = notes.get(&[&*field, ""]);
        let name = note.map_or(usual_name(&field), |note| note[0]);
        let kind = note.and_then(|note| KINDS.iter().find(|entry| entry.0 == note[1]));
        let (is_loop, continues) = kind.map_or(usual_kind(name, block), |entry| entry.1);
        block.is_loop = is_loop || block.rows() != 1;
        block.continues = continues && previous.as_deref() == Some(name);
        block.name = name.into();
        // A label after a loop with no rows would be read as one of the loop's.
        previous = (block.rows() > 0).then(|| block.name.clone());
        for column in &mut block.columns {
            if let Some(label) = notes
                .get(&[&*field, &*column.label])
                .map(|note| note[0].into())
            {
                column.label = label;
            }
        }
    }
    Ok(blocks)
}

/// The name and kind for each block and label.
fn notes_in<'a>(layout: &'a Block) -> Result<HashMap<[&'a str; 2], [&'a str; 2]>> {
    let find = |label| {
        layout
            .columns
            .iter()
            .find(|column| column.label == label)
            .map(|column| &column.values)
    };
    let texts = |label| match find(label) {
        Some(Values::Texts(texts)) if texts.len() == layout.rows() => Some(texts.as_slice()),
        _ => None::<&[Cow<str>]>,
    };
    match (find("version"), HEADINGS.map(texts)) {
        (Some(Values::Numbers(versions)), [Some(block), Some(label), Some(name), Some(kind)])
            if versions.iter().all(|&version| version == VERSION) =>
        {
            let note = |row: usize| ([&*block[row], &*label[row]], [&*name[row], &*kind[row]]);
            Ok((0..layout.rows()).map(note).collect())
        }
        _ => Err(Error::bad_value(format!(
            "star.{LAYOUT} must be as readStar made it, with version {VERSION} and the text columns \
             {}; without it, blocks and labels are named after their fields",
            HEADINGS.join(", ")
        ))),
    }
}

/// Distinct, valid field names. A name that is valid as it stands is never taken by another.
fn field_names<'a>(names: impl Iterator<Item = &'a str>, reserved: &[&str]) -> Vec<String> {
    let mut taken: HashSet<String> = reserved.iter().map(|&name| name.into()).collect();
    let claim = |name: &str| {
        let field = valid_name(name);
        let is_settled = (field == name || name.is_empty()) && taken.insert(field.clone());
        (field, is_settled)
    };
    let claims: Vec<_> = names.map(claim).collect();
    let mut counts = HashMap::new();
    let settle = |(mut field, is_settled): (String, bool)| {
        // Leaves room for a number.
        let stem = field[..field.len().min(LONGEST_FIELD - 8)].to_owned();
        while !is_settled && !taken.insert(field.clone()) {
            let count = counts.entry(stem.clone()).or_insert(1);
            *count += 1;
            field = format!("{stem}_{count}");
        }
        field
    };
    claims.into_iter().map(settle).collect()
}

fn valid_name(name: &str) -> String {
    let prefix = match name.chars().next() {
        None => UNNAMED,
        Some(first) if first.is_ascii_alphabetic() => "",
        Some(_) => "x",
    };
    let letters = name.chars().map(|letter| {
        if letter.is_ascii_alphanumeric() {
            letter
        } else {
            '_'
        }
    });
    prefix.chars().chain(letters).take(LONGEST_FIELD).collect()
}
