//! The GPU back end.

use lumex_base::{ElementsMut, Monitor, Result, for_class};
use lumex_gpu::{Buffer, Gpu, Launch, Ptr};
use lumex_kernels::flim::ALIGN;

use crate::bands::{Bands, DeviceCube};
use crate::decays::Cube;

#[derive(Clone, Copy)]
#[repr(C)]
struct Lines {
    cube: DeviceCube,
    rows: usize,
    first_row: usize,
    sums: Ptr<f64>,
    turns: Ptr<u32>,
    aligned: Ptr<u8>,
}

/// Adds each line's finite counts to `sums`, which is rows x bins. The cube's first pixel lies in
/// `first_row`.
pub fn add_line_sums(
    gpu: &Gpu,
    cube: DeviceCube,
    first_row: usize,
    sums: &Buffer<f64>,
) -> Result<()> {
    let length = sums.all().len();
    let arguments = Lines {
        cube,
        rows: length / cube.bins as usize,
        first_row,
        sums: sums.ptr(),
        turns: Ptr::NULL,
        aligned: Ptr::NULL,
    };
    (gpu.kernel(&ALIGN, "add_line_sums")?).launch(Launch::covering(length, 64), &arguments)
}

pub struct Aligner<'a> {
    gpu: &'a Gpu,
    cube: Cube<'a>,
    sums: Buffer<f64>,
    turns: Buffer<u32>,
    bands: Bands<'a>,
}

impl<'a> Aligner<'a> {
    pub fn new(gpu: &'a Gpu, cube: Cube<'a>) -> Result<Self> {
        let shape = cube.shape;
        Ok(Self {
            gpu,
            cube,
            sums: gpu.allocate(shape.rows * shape.bins)?,
            turns: gpu.allocate(shape.rows)?,
            bands: Bands::new(gpu, cube, shape.bins * cube.class().size())?,
        })
    }

    pub fn sum_lines(&mut self, sums: &mut [f64]) -> Result<()> {
        let (gpu, rows) = (self.gpu, self.cube.shape.rows);
        gpu.clear(self.sums.all())?;
        (self.bands)
            .visit(|band| add_line_sums(gpu, band.cube, band.pixels.start % rows, &self.sums))?;
        gpu.download(self.sums.all(), sums)
    }

    pub fn turn(
        &mut self,
        turns: &[u32],
        aligned: &mut ElementsMut,
        monitor: &Monitor,
    ) -> Result<()> {
        let (gpu, shape) = (self.gpu, self.cube.shape);
        gpu.upload(turns, self.turns.all())?;
        for_class!(self.cube.class(), E => {
            let turned = gpu.allocate::<E>(self.bands.length() * shape.bins)?;
            self.bands.visit(|band| {
                let arguments = Lines {
                    cube: band.cube,
                    rows: shape.rows,
                    first_row: band.pixels.start % shape.rows,
                    sums: Ptr::NULL,
                    turns: self.turns.ptr(),
                    aligned: turned.all().bytes().ptr(),
                };
                let launch = Launch::covering(band.pixels.len() * shape.bins, 256);
                gpu.kernel(&ALIGN, "turn")?.launch(launch, &arguments)?;
                band.download(&turned, aligned.values::<E>())?;
                monitor.advance(band.pixels.len())
            })
        })
    }
}
