//! Transfers that change class. They convert on the device, so that narrow data travels narrow.

use lumex_base::{Class, Elements, ElementsMut, Real, Result};
use lumex_kernels::common::CONVERT;

use crate::{Gpu, Launch, Ptr, Span};

#[derive(Clone, Copy)]
#[repr(C)]
struct Conversion<T> {
    stored: Ptr<u8>,
    values: Ptr<T>,
    length: u64,
    class: Class,
}

impl Gpu {
    /// The device bytes an element needs on its way between this class and `T`.
    pub fn conversion_bytes<T: Real>(class: Class) -> usize {
        if class == T::CLASS { 0 } else { class.size() }
    }

    pub fn upload_as<T: Real>(&self, source: Elements, target: Span<T>) -> Result<()> {
        if source.class() == T::CLASS {
            return self.upload(source.values(), target);
        }
        let stored = self.buffer_from(source.bytes())?;
        self.convert("widen", source.class(), stored.all(), target)
    }

    /// Integer classes are rounded and saturated.
    pub fn download_as<T: Real>(&self, source: Span<T>, target: &mut ElementsMut) -> Result<()> {
        if target.class() == T::CLASS {
            return self.download(source, target.values());
        }
        let stored = self.allocate(target.bytes().len())?;
        self.convert("narrow", target.class(), stored.all(), source)?;
        self.download(stored.all(), target.bytes())
    }

    fn convert<T: Real>(
        &self,
        direction: &str,
        class: Class,
        stored: Span<u8>,
        values: Span<T>,
    ) -> Result<()> {
        assert_eq!(stored.len(), values.len() * class.size());
        let conversion = Conversion {
            stored: stored.ptr(),
            values: values.ptr(),
            length: values.len() as u64,
            class,
        };
        self.kernel_in::<T>(&CONVERT, direction)?
            .launch(Launch::covering(values.len(), 256), &conversion)
    }
}
