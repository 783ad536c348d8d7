//! The two floating-point types, and their vectors on whichever CPU is running.

use fearless_simd::{Level, Simd, SimdFloat, SimdFloatElement};

use crate::{Class, Element};

/// The most lanes that any [`Real::Vector`] has.
pub const MOST_LANES: usize = 16;

/// `f32` or `f64`.
pub trait Real: Element + SimdFloatElement + num_traits::Float {
    /// The widest vector of this type that the instruction set `S` has.
    type Vector<S: Simd>: SimdFloat<S, Element = Self>;

    /// Ends the names of the kernels that compute in this type.
    const KERNEL_SUFFIX: &'static str;
}

impl Real for f32 {
    type Vector<S: Simd> = S::f32s;
    const KERNEL_SUFFIX: &'static str = "f32";
}

impl Real for f64 {
    type Vector<S: Simd> = S::f64s;
    const KERNEL_SUFFIX: &'static str = "f64";
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    Single,
    Double,
}

impl Precision {
    /// Double data is computed in double, and everything else in single.
    pub fn of(class: Class) -> Self {
        match class {
            Class::Double => Self::Double,
            _ => Self::Single,
        }
    }

    pub fn class(self) -> Class {
        match self {
            Self::Single => Class::Single,
            Self::Double => Class::Double,
        }
    }
}

/// Evaluates an expression with a type name bound to the [`Real`] of a [`Precision`].
#[macro_export]
macro_rules! for_precision {
    ($precision:expr, $name:ident => $body:expr) => {
        match $precision {
            $crate::Precision::Single => {
                type $name = f32;
                $body
            }
            $crate::Precision::Double => {
                type $name = f64;
                $body
            }
        }
    };
}

/// The vector instruction set that the CPU back ends use here.
pub fn simd_name() -> String {
    let level = format!("{:?}", Level::new());
    level.split('(').next().unwrap_or_default().to_uppercase()
}
