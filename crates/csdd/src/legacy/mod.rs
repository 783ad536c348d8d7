//! The original `dericheCSDEMD`: `Σ_k |gau2_y(gau_x B_k) + gau_y(gau2_x B_k)|`, unscaled.
//!
//! The two filters may be anything, so the shortcuts of [`crate::score`] do not hold. Each plane
//! goes through [`crate::filter`] instead, in double.

mod cpu;
mod gpu;

use lumex_base::{Array, Device, Error, Monitor, Result, Warning, describe_shape, for_class};
use lumex_gpu::{Backend, run_on};

use crate::bins::{BinnedImage, GreyRange};
use crate::filter::Filter;
use crate::lines::LineFilter;

pub struct Legacy<'a> {
    image: Array<'a>,
    laplacian: Filter,
    /// The response to a plane that holds every pixel.
    full_response: f64,
}

impl<'a> Legacy<'a> {
    pub fn new(image: Array<'a>, gau: LineFilter, gau2: LineFilter) -> Result<Self> {
        if image.shape.len() > 2 {
            return Err(Error::bad_size(format!(
                "I must be a grey (H x W) image, but is {}; lumex.csdd.score takes RGB",
                describe_shape(image.shape)
            )));
        }
        let laplacian =
            Filter::of_rows_and_columns(&[[gau, gau2].map(Some), [gau2, gau].map(Some)]);
        let full_response = (2.0 * gau.gain() * gau2.gain()).abs();
        Ok(Self {
            image,
            laplacian,
            full_response,
        })
    }

    pub fn run(&self, sums: &mut [f64], device: Device, monitor: &Monitor) -> Result<()> {
        let image = BinnedImage::new(self.image, GreyRange::LEGACY)?;
        if self.seems_scaled_to_one() {
            monitor.warn(Warning {
                identifier: "lumex:csdd:dericheCSDEMD:unitRange",
                message: "I lies within 0..1, below every threshold; it should be in 0..255".into(),
                once: false,
            });
        }
        let samples = image.pixels() * image.level_count();
        let baseline = image.channels[0].full_planes as f64 * self.full_response;
        let cost = self
            .laplacian
            .cost::<f64>(samples, image.pixels() + size_of_val(sums));
        run_on(device, cost, monitor, |backend| {
            monitor.begin(self.laplacian.work(samples));
            sums.fill(baseline);
            match backend {
                _ if samples == 0 => Ok(()),
                Backend::Cpu => cpu::add_responses(&self.laplacian, &image, sums, monitor),
                Backend::Gpu(gpu) => {
                    gpu::add_responses(gpu, &self.laplacian, &image, sums, monitor)
                }
            }
        })
    }

    fn seems_scaled_to_one(&self) -> bool {
        let elements = self.image.elements;
        elements.class().is_float()
            && for_class!(elements.class(), E => {
                let values = elements.values::<E>();
                values.iter().all(|&value| lumex_base::Element::to_double(value) <= 1.0)
                    && values.iter().any(|&value| value != values[0])
            })
    }
}
