//! The field's two file formats: MRC for images and maps, STAR for tables.

pub mod mrc;
pub mod star;
