//! The commands that read and write files, and that place their images on the sky.

mod images;
mod sky_image;
mod visibilities;

use lumex_base::Result;
use lumex_mex::{Call, Job, Value};

pub use images::{pixel_to_sky, read_fits, sky_to_pixel, write_fits};
pub use visibilities::read_uvfits;

use crate::formats::{Provenance, layout};

pub fn read_layout<'a>(call: &'a Call) -> Result<Job<'a>> {
    let name = call.get("file")?.text()?;
    Ok(Job::returning(move |_| {
        let layout = layout::read(name)?;
        let positions = &layout.positions;
        let columns = (0..3).flat_map(|axis| positions.iter().map(move |position| position[axis]));
        Ok(vec![Value::record([
            ("position", Value::array(&[positions.len(), 3], columns)?),
            ("name", Value::texts(&layout.names)?),
            ("frame", layout.frame.name().into()),
        ])])
    }))
}

fn row(values: &[f64]) -> Result<Value> {
    Value::array(&[1, values.len()], values.iter().copied())
}

fn provenance_fields(provenance: &Provenance) -> [(&'static str, Value); 5] {
    [
        ("equinox", provenance.equinox.into()),
        ("frame", provenance.frame.as_str().into()),
        ("object", provenance.object.as_str().into()),
        ("telescope", provenance.telescope.as_str().into()),
        ("date", provenance.date.as_str().into()),
    ]
}
