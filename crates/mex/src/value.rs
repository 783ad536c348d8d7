//! Results, held in Rust until the job is over.

use lumex_base::{Class, Element, Result, memory};

use crate::Output;

#[derive(Debug)]
pub enum Value {
    /// The job's [`Output`] of this index, which reaches the host without a copy.
    Filled(usize),
    Numbers {
        layout: Output,
        bytes: Vec<u8>,
    },
    Text(String),
    /// A column cell array.
    Cell(Vec<Value>),
    /// A column struct array.
    Structs {
        fields: Vec<String>,
        rows: Vec<Vec<Value>>,
    },
}

impl Value {
    /// A copy of column-major values, for results whose size is known only at the end.
    pub fn array<E: Element>(shape: &[usize], values: impl IntoIterator<Item = E>) -> Result<Self> {
        let mut bytes = Vec::new();
        memory::reserve(&mut bytes, shape.iter().product::<usize>() * size_of::<E>())?;
        for value in values {
            bytes.extend_from_slice(bytemuck::bytes_of(&value));
        }
        let layout = Output::real(E::CLASS, shape);
        Ok(Self::Numbers { layout, bytes })
    }

    fn scalar(class: Class, bytes: &[u8]) -> Self {
        let (layout, bytes) = (Output::real(class, &[1, 1]), bytes.into());
        Self::Numbers { layout, bytes }
    }

    pub fn structs<const N: usize>(
        fields: [&str; N],
        rows: impl IntoIterator<Item = [Self; N]>,
    ) -> Self {
        Self::Structs {
            fields: fields.map(String::from).into(),
            rows: rows.into_iter().map(Vec::from).collect(),
        }
    }

    /// One struct.
    pub fn record<S: Into<String>>(members: impl IntoIterator<Item = (S, Self)>) -> Self {
        let named = members.into_iter().map(|(name, item)| (name.into(), item));
        let (fields, row) = named.unzip();
        let rows = vec![row];
        Self::Structs { fields, rows }
    }

    /// A column cell array of texts.
    pub fn texts<S: AsRef<str>>(texts: &[S]) -> Result<Self> {
        let copy = |text: &S| memory::joined(&[text]).map(Self::Text);
        memory::collected(texts.iter().map(copy)).map(Self::Cell)
    }

    /// The number that stands for an entry of [`crate::Handles`].
    pub(crate) fn handle(id: u64) -> Self {
        Self::scalar(Class::Uint64, &id.to_ne_bytes())
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        Self::scalar(Class::Double, &value.to_ne_bytes())
    }
}

impl From<usize> for Value {
    fn from(value: usize) -> Self {
        (value as f64).into()
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::scalar(Class::Logical, &[value.into()])
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}
