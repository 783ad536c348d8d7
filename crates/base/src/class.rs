//! The host's numeric classes and the Rust types that store them.

use bytemuck::Pod;

/// `kernels/common/class.cuh` relies on this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Class {
    Double,
    Single,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Int64,
    Uint64,
    /// Stored as `u8`.
    Logical,
}

/// Evaluates an expression with a type name bound to the [`Element`] that stores a class.
#[macro_export]
macro_rules! for_class {
    ($class:expr, $name:ident => $body:expr) => {
        $crate::for_class!(@match $class, $name, $body,
            Double f64, Single f32, Int8 i8, Uint8 u8, Int16 i16, Uint16 u16,
            Int32 i32, Uint32 u32, Int64 i64, Uint64 u64, Logical u8)
    };
    (@match $class:expr, $name:ident, $body:expr, $($variant:ident $type:ty),*) => {
        match $class {
            $($crate::Class::$variant => {
                type $name = $type;
                $body
            })*
        }
    };
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Self::Double => "double",
            Self::Single => "single",
            Self::Int8 => "int8",
            Self::Uint8 => "uint8",
            Self::Int16 => "int16",
            Self::Uint16 => "uint16",
            Self::Int32 => "int32",
            Self::Uint32 => "uint32",
            Self::Int64 => "int64",
            Self::Uint64 => "uint64",
            Self::Logical => "logical",
        }
    }

    /// Bytes per element.
    pub fn size(self) -> usize {
        for_class!(self, E => size_of::<E>())
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Double | Self::Single)
    }

    pub fn is_integer(self) -> bool {
        !self.is_float() && self != Self::Logical
    }

    /// Black and white in an image of this class.
    pub fn image_range(self) -> [f64; 2] {
        if self.is_integer() {
            for_class!(self, E => [E::MIN.to_double(), E::MAX.to_double()])
        } else {
            [0.0, 1.0]
        }
    }
}

/// A type that stores one of the numeric classes.
pub trait Element: Pod + Send + Sync {
    const CLASS: Class;

    fn to_double(self) -> f64;

    /// Converts as the host does: integers round half away from zero and saturate; NaN gives 0.
    fn from_double(value: f64) -> Self;
}

/// Truncating the result rounds `value`. Unlike `f64::round`, this needs no library call.
#[inline(always)]
fn push_from_zero(value: f64) -> f64 {
    value + 0.5_f64.next_down().copysign(value)
}

macro_rules! elements {
    ($prepare:path: $($type:ty => $class:ident),*) => {$(
        impl Element for $type {
            const CLASS: Class = Class::$class;

            #[inline(always)]
            fn to_double(self) -> f64 {
                self as f64
            }

            #[inline(always)]
            fn from_double(value: f64) -> Self {
                $prepare(value) as Self
            }
        }
    )*};
}

elements!(std::convert::identity: f64 => Double, f32 => Single);
elements!(push_from_zero: i8 => Int8, u8 => Uint8, i16 => Int16, u16 => Uint16);
elements!(push_from_zero: i32 => Int32, u32 => Uint32, i64 => Int64, u64 => Uint64);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_round_and_saturate_as_the_host_does() {
        let values = [-0.27, 0.5_f64.next_down(), 0.5, 2.5, 255.27, 1e9, f64::NAN];
        assert_eq!(values.map(u8::from_double), [0, 0, 1, 3, 255, 255, 0]);
        assert_eq!([-2.5, -1e9].map(i16::from_double), [-3, i16::MIN]);
        let odd = (1_i64 << 52) + 1;
        assert_eq!(i64::from_double(odd as f64), odd);
    }
}
