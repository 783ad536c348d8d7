//! Between the grid and the image: FFTs of only the lines that matter, and the phase screen.

use lumex_base::{Real, Result, pieces};
use lumex_gpu::{Buffer, Direction, Gpu, Launch, Ptr, Span};
use lumex_kernels::radio::PLANES;
use num_complex::Complex;

use super::budget::Budget;
use super::layout::{Layout, Pass};
use crate::field::Field;
use crate::gridder::scheme::Scheme;
use crate::gridder::window::Correction;

/// As in `planes.cu`.
const THREADS: usize = 256;
const SIDE: usize = 32;

#[derive(Clone, Copy)]
#[repr(C)]
struct Arguments<T> {
    field: Field,
    layout: Layout,
    pass: Pass,
    grid: Ptr<Complex<T>>,
    lines: Ptr<Complex<T>>,
    image: Ptr<T>,
    corrections: Ptr<f64>,
    first_line: u32,
    line_count: u32,
    padding: u32,
    adds_to_image: u32,
    first_w: f64,
    w_step: f64,
    nu_centre: f64,
    correction: [f64; 24],
    correction_scale: f64,
    correction_terms: u32,
}

/// What undoes the window.
pub struct Corrections {
    along_axes: Buffer<f64>,
    along_w: Correction,
}

impl Corrections {
    pub fn require_alive(&self) -> Result<()> {
        self.along_axes.require_alive()
    }

    pub fn new(gpu: &Gpu, scheme: &Scheme) -> Result<Self> {
        let along_axes = gpu.buffer_from(&[0, 1].map(|axis| scheme.corrections(axis)).concat())?;
        let mut along_w = scheme.window.correction();
        if scheme.depth == 1 {
            (along_w.coefficients[0], along_w.terms) = (1.0, 1);
        }
        Ok(Self {
            along_axes,
            along_w,
        })
    }
}

/// The memory of one application, which returns to the pool after it.
pub struct Planes<'a, T> {
    pub grid: Buffer<Complex<T>>,
    lines: Buffer<Complex<T>>,
    lines_at_once: usize,
    gpu: &'a Gpu,
    scheme: Scheme,
    corrections: &'a Corrections,
}

impl<'a, T: Real> Planes<'a, T> {
    pub fn new(
        gpu: &'a Gpu,
        scheme: Scheme,
        budget: &Budget,
        corrections: &'a Corrections,
    ) -> Result<Self> {
        Ok(Self {
            grid: gpu.allocate(budget.planes * budget.rows * scheme.grid[1])?,
            lines: gpu.allocate(budget.planes * budget.lines * scheme.grid[0])?,
            lines_at_once: budget.lines,
            gpu,
            scheme,
            corrections,
        })
    }

    /// The arguments for each set of the image's rows.
    fn sets(&self, pass: Pass, image: Span<T>) -> impl Iterator<Item = Arguments<T>> {
        let (scheme, along_w) = (&self.scheme, &self.corrections.along_w);
        let (height, image) = (scheme.field.size[1], image.ptr());
        pieces(0..height, self.lines_at_once).map(move |lines| Arguments {
            field: scheme.field,
            layout: scheme.into(),
            pass,
            grid: self.grid.ptr(),
            lines: self.lines.ptr(),
            image,
            corrections: self.corrections.along_axes.ptr(),
            first_line: lines.start as u32,
            line_count: lines.len() as u32,
            padding: if lines.end == height {
                (scheme.grid[1] - height) as u32
            } else {
                0
            },
            adds_to_image: 0,
            first_w: scheme.plane_w(pass.first_plane as usize),
            w_step: scheme.w_step,
            nu_centre: scheme.nu_centre,
            correction: along_w.coefficients,
            correction_scale: along_w.scale * scheme.w_step.powi(2),
            correction_terms: along_w.terms as u32,
        })
    }

    fn launch(&self, name: &str, blocks: usize, set: &Arguments<T>) -> Result<()> {
        let launch = Launch::covering(blocks * THREADS, THREADS as u32);
        self.gpu.kernel_in::<T>(&PLANES, name)?.launch(launch, set)
    }

    fn transpose(&self, name: &str, lines: u32, set: &Arguments<T>) -> Result<()> {
        let squares = self.scheme.grid[0].div_ceil(SIDE) * (lines as usize).div_ceil(SIDE);
        self.launch(name, squares * set.pass.planes as usize, set)
    }

    fn screen(&self, name: &str, width: usize, set: &Arguments<T>) -> Result<()> {
        self.launch(name, width.div_ceil(THREADS) * set.line_count as usize, set)
    }

    fn transform_grid(&self, pass: Pass, direction: Direction) -> Result<()> {
        let length = self.scheme.grid[1];
        let held = self
            .grid
            .span(0..pass.planes as usize * pass.rows() * length);
        self.gpu.transform(held, length, direction)
    }

    fn transform_lines(&self, set: &Arguments<T>, direction: Direction) -> Result<()> {
        let length = self.scheme.grid[0];
        let held = self
            .lines
            .span(0..(set.pass.planes * set.line_count) as usize * length);
        self.gpu.transform(held, length, direction)
    }

    /// Writes the grid's planes to the image, or adds them to it.
    pub fn to_image(&self, pass: Pass, image: Span<T>, adds: bool) -> Result<()> {
        self.transform_grid(pass, Direction::Forward)?;
        self.sets(pass, image).try_for_each(|mut set| {
            set.adds_to_image = adds.into();
            self.transpose("grid_to_lines", set.line_count, &set)?;
            self.transform_lines(&set, Direction::Forward)?;
            self.screen("lines_to_image", self.scheme.field.size[0], &set)
        })
    }

    pub fn to_grid(&self, pass: Pass, image: Span<T>) -> Result<()> {
        for set in self.sets(pass, image) {
            self.screen("image_to_lines", self.scheme.grid[0], &set)?;
            self.transform_lines(&set, Direction::Inverse)?;
            self.transpose("lines_to_grid", set.line_count + set.padding, &set)?;
        }
        self.transform_grid(pass, Direction::Inverse)
    }
}
