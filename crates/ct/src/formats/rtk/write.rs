//! Writing version 3, with every number exact.

use std::io::{self, Write};

use lumex_base::{Monitor, Result, describe_number, files};

use super::{GANTRY_ANGLE, PARAMETERS, Place, ROOT};
use crate::geometry::View;

/// `views` must not be empty.
pub fn write(name: &str, views: &[View], monitor: &Monitor) -> Result<()> {
    let is_constant = |&(tag, place): &(&str, Place)| {
        let first = value(views[0], place);
        tag != GANTRY_ANGLE && views.iter().all(|&view| value(view, place) == first)
    };
    let (mut constant, varying): (Vec<_>, Vec<_>) = PARAMETERS.into_iter().partition(is_constant);
    constant.retain(|&(_, place)| value(views[0], place) != 0.0);
    let failed = |cause| files::cannot_write(name, cause);
    monitor.begin(views.len());
    files::replace(name, |file| {
        let prologue = "<?xml version=\"1.0\"?>\n<!DOCTYPE RTKGEOMETRY>";
        writeln!(file, "{prologue}\n<{ROOT} version=\"3\">").map_err(failed)?;
        write_values(file, views[0], &constant).map_err(failed)?;
        for &view in views {
            write_projection(file, view, &varying).map_err(failed)?;
            monitor.advance(1)?;
        }
        writeln!(file, "</{ROOT}>").map_err(failed)
    })
}

fn value(mut view: View, place: Place) -> f64 {
    *place(&mut view)
}

fn write_values(file: &mut impl Write, view: View, tags: &[(&str, Place)]) -> io::Result<()> {
    tags.iter().try_for_each(|&(tag, place)| {
        let value = describe_number(value(view, place));
        writeln!(file, "    <{tag}>{value}</{tag}>")
    })
}

fn write_projection(file: &mut impl Write, view: View, tags: &[(&str, Place)]) -> io::Result<()> {
    writeln!(file, "  <Projection>")?;
    write_values(file, view, tags)?;
    writeln!(file, "    <Matrix>")?;
    for row in view.matrix() {
        // Adding 0 turns -0 into 0.
        let [a, b, c, d] = row.map(|entry| describe_number(entry + 0.0));
        writeln!(file, "      {a:>23} {b:>23} {c:>23} {d:>23}")?;
    }
    writeln!(file, "    </Matrix>\n  </Projection>")
}
