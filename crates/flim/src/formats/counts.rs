//! Where counts are gathered, in the narrowest class that none of them overflows.

use lumex_base::{Class, Element, Elements, ElementsMut, Result, memory};

use crate::decays::Shape;

/// A class in which photons are summed.
pub trait Count: Element + PartialEq + From<u16> {
    /// The sum, and whether it wrapped.
    fn add(self, other: Self) -> (Self, bool);
}

macro_rules! integer_counts {
    ($($type:ty),*) => {$(
        impl Count for $type {
            #[inline(always)]
            fn add(self, other: Self) -> (Self, bool) {
                // Unlike `overflowing_add`, this is vectorised.
                let sum = self.wrapping_add(other);
                (sum, sum < other)
            }
        }
    )*};
}

integer_counts!(u16, u32);

impl Count for f64 {
    #[inline(always)]
    fn add(self, other: Self) -> (Self, bool) {
        (self + other, false)
    }
}

pub enum Counts {
    /// They are in the cube that the caller gave.
    InPlace,
    /// They needed another class or shape.
    Apart(OwnedCube),
}

pub struct OwnedCube {
    pub shape: Shape,
    class: Class,
    /// Aligned for every class.
    words: Vec<u64>,
}

impl OwnedCube {
    fn zeros(class: Class, shape: Shape) -> Result<Self> {
        let words = memory::zeroed((shape.elements() * class.size()).div_ceil(8))?;
        Ok(Self {
            shape,
            class,
            words,
        })
    }

    pub fn elements(&self) -> Elements<'_> {
        let all = Elements::from_bytes(self.class, bytemuck::cast_slice(&self.words));
        all.slice(0..self.shape.elements())
    }

    fn elements_mut(&mut self) -> ElementsMut<'_> {
        let bytes = self.shape.elements() * self.class.size();
        let all: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words);
        ElementsMut::from_bytes(self.class, &mut all[..bytes])
    }
}

/// The caller's cube of zeros.
pub struct Destination<'a> {
    cube: ElementsMut<'a>,
    shape: Shape,
}

impl<'a> Destination<'a> {
    pub fn new(cube: ElementsMut<'a>, shape: Shape) -> Self {
        Self { cube, shape }
    }

    /// Has `fill` add to zeros of this class and shape. If it answers `None`, a count has
    /// overflowed, and it starts again with the next of uint16, uint32 and double. That is rare
    /// enough to cost less than always counting in a wide class.
    pub fn gather<T>(
        &mut self,
        mut class: Class,
        shape: Shape,
        mut fill: impl FnMut(&mut ElementsMut) -> Result<Option<T>>,
    ) -> Result<(Counts, T)> {
        loop {
            if (class, shape) == (self.cube.class(), self.shape) {
                if let Some(outcome) = fill(&mut self.cube)? {
                    return Ok((Counts::InPlace, outcome));
                }
            } else {
                let mut cube = OwnedCube::zeros(class, shape)?;
                if let Some(outcome) = fill(&mut cube.elements_mut())? {
                    return Ok((Counts::Apart(cube), outcome));
                }
            }
            class = match class {
                Class::Uint16 => Class::Uint32,
                _ => Class::Double,
            };
        }
    }
}
