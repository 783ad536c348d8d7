//! How pixels are stored, and how they become the host's numbers.

use lumex_base::Class;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Int8,
    /// IMOD's reading of mode 0.
    Uint8,
    Int16,
    Float32,
    ComplexInt16,
    ComplexFloat32,
    Uint16,
    Float16,
    /// Two pixels to a byte, the first in its low half. Each row starts a new byte.
    Nibbles,
}

impl Mode {
    pub const KNOWN: &str = "0, 1, 2, 3, 4, 6, 12 and 101";

    pub fn of(number: i32) -> Option<Self> {
        use Mode::*;
        let modes = [
            Int8,
            Int16,
            Float32,
            ComplexInt16,
            ComplexFloat32,
            Uint16,
            Float16,
            Nibbles,
        ];
        modes.into_iter().find(|mode| mode.number() == number)
    }

    pub fn number(self) -> i32 {
        match self {
            Self::Int8 | Self::Uint8 => 0,
            Self::Int16 => 1,
            Self::Float32 => 2,
            Self::ComplexInt16 => 3,
            Self::ComplexFloat32 => 4,
            Self::Uint16 => 6,
            Self::Float16 => 12,
            Self::Nibbles => 101,
        }
    }

    /// The class that holds every stored value exactly.
    pub fn class(self) -> Class {
        match self {
            Self::Int8 => Class::Int8,
            Self::Uint8 | Self::Nibbles => Class::Uint8,
            Self::Int16 => Class::Int16,
            Self::Uint16 => Class::Uint16,
            _ => Class::Single,
        }
    }

    pub fn is_complex(self) -> bool {
        matches!(self, Self::ComplexInt16 | Self::ComplexFloat32)
    }

    /// The bytes of a pixel in memory.
    pub fn pixel_bytes(self) -> usize {
        self.class().size() << usize::from(self.is_complex())
    }

    /// Whether a pixel takes half as much room in the file as in memory.
    pub fn is_packed(self) -> bool {
        matches!(self, Self::ComplexInt16 | Self::Float16 | Self::Nibbles)
    }

    /// The bytes in the file of a row of so many pixels.
    pub fn stored_bytes(self, columns: usize) -> usize {
        (columns * self.pixel_bytes()).div_ceil(1 + usize::from(self.is_packed()))
    }

    /// Puts values that were read as they are into this machine's byte order.
    pub fn make_native(self, is_big_endian: bool, bytes: &mut [u8]) {
        fn reverse<const N: usize>(bytes: &mut [u8]) {
            for value in bytemuck::cast_slice_mut::<u8, [u8; N]>(bytes) {
                value.reverse();
            }
        }
        match self.class().size() {
            _ if is_big_endian == cfg!(target_endian = "big") => {}
            2 => reverse::<2>(bytes),
            4 => reverse::<4>(bytes),
            _ => {}
        }
    }

    /// Widens one row of a packed mode.
    pub fn unpack(self, is_big_endian: bool, stored: &[u8], row: &mut [u8]) {
        if self == Self::Nibbles {
            for (index, pixel) in row.iter_mut().enumerate() {
                *pixel = (stored[index / 2] >> (index % 2 * 4)) & 15;
            }
            return;
        }
        let words = bytemuck::cast_slice::<u8, [u8; 2]>(stored).iter();
        let words = words.map(|&word| match is_big_endian {
            true => u16::from_be_bytes(word),
            false => u16::from_le_bytes(word),
        });
        for (value, word) in bytemuck::cast_slice_mut::<u8, f32>(row)
            .iter_mut()
            .zip(words)
        {
            *value = match self {
                Self::Float16 => widen_half(word),
                _ => f32::from(word as i16),
            };
        }
    }
}

fn widen_half(bits: u16) -> f32 {
    let (sign, magnitude) = (u32::from(bits & 0x8000) << 16, u32::from(bits & 0x7fff));
    let widened = match magnitude {
        ..0x400 => (magnitude as f32 / (1 << 24) as f32).to_bits(),
        0x7c00.. => (magnitude << 13) | f32::INFINITY.to_bits(),
        // The exponents' biases are 15 and 127.
        _ => (magnitude << 13) + ((127 - 15) << 23),
    };
    f32::from_bits(sign | widened)
}
