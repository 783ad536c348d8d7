//! FFTs of lines that follow one another, in either precision.

use std::sync::Arc;

use lumex_base::{Class, Real};
use num_complex::Complex;
use rustfft::{Fft, FftDirection, FftPlanner};

#[derive(Clone)]
pub enum Lines {
    Single(Arc<dyn Fft<f32>>, Vec<Complex<f32>>),
    Double(Arc<dyn Fft<f64>>, Vec<Complex<f64>>),
}

impl Lines {
    pub fn new<T: Real>(length: usize, direction: FftDirection) -> Self {
        match T::CLASS {
            Class::Single => Self::Single(FftPlanner::new().plan_fft(length, direction), vec![]),
            _ => Self::Double(FftPlanner::new().plan_fft(length, direction), vec![]),
        }
    }

    pub fn transform<T: Real>(&mut self, values: &mut [Complex<T>]) {
        match self {
            Self::Single(fft, scratch) => {
                scratch.resize(fft.get_inplace_scratch_len(), Complex::ZERO);
                fft.process_with_scratch(bytemuck::cast_slice_mut(values), scratch);
            }
            Self::Double(fft, scratch) => {
                scratch.resize(fft.get_inplace_scratch_len(), Complex::ZERO);
                fft.process_with_scratch(bytemuck::cast_slice_mut(values), scratch);
            }
        }
    }
}
