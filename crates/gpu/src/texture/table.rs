//! Tables with one row for each view of a scan.

use std::ops::Range;

use bytemuck::Pod;
use lumex_base::Result;

use crate::{Buffer, Gpu, Ptr};

/// Rows of a `repr(C)` type, which kernels read but never write.
pub struct ViewTable<Row>(Buffer<Row>);

/// `ViewTable<Row>` of `kernels/common/texture.cuh`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ViewTableHandle<Row> {
    rows: Ptr<Row>,
    views: u64,
}

impl Gpu {
    pub fn view_table<Row: Pod>(&self, rows: &[Row]) -> Result<ViewTable<Row>> {
        self.buffer_from(rows).map(ViewTable)
    }
}

impl<Row: Pod> ViewTable<Row> {
    /// A handle whose row 0 is the first of these views.
    pub fn views(&self, views: Range<usize>) -> ViewTableHandle<Row> {
        let rows = self.0.span(views);
        ViewTableHandle {
            rows: rows.ptr(),
            views: rows.len() as u64,
        }
    }
}
