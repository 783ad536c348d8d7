//! What a gateway hands back: the arrays to create, and the work that fills them.

use lumex_base::{Class, ElementsMut, Monitor, Result};

use crate::Value;

/// The class and shape of an array that the host is to create.
#[derive(Debug, Clone)]
pub struct Output {
    pub(crate) class: Class,
    pub(crate) complex: bool,
    pub(crate) shape: Vec<usize>,
    pub(crate) is_lazy: bool,
}

impl Output {
    pub fn real(class: Class, shape: &[usize]) -> Self {
        let mut shape = shape.to_vec();
        shape.resize(shape.len().max(2), 1);
        Self {
            class,
            complex: false,
            shape,
            is_lazy: false,
        }
    }

    /// For a job that writes long runs in order: the zeros then cost nothing before it starts.
    pub fn lazily(self) -> Self {
        Self {
            is_lazy: true,
            ..self
        }
    }

    /// The job gets its real and imaginary parts interleaved.
    pub fn complex(class: Class, shape: &[usize]) -> Self {
        assert!(class != Class::Logical);
        Self {
            complex: true,
            ..Self::real(class, shape)
        }
    }
}

type Work<'a> = Box<dyn FnOnce(Vec<ElementsMut>, &Monitor) -> Result<Vec<Value>> + Send + 'a>;

/// Work for one of Lumex's threads, where it may use rayon and the GPU.
pub struct Job<'a> {
    pub(crate) outputs: Vec<Output>,
    pub(crate) work: Work<'a>,
}

impl<'a> Job<'a> {
    /// Fills `outputs`, which start as zeros, and returns them as [`Value::Filled`] among its
    /// results.
    pub fn new(
        outputs: Vec<Output>,
        work: impl FnOnce(Vec<ElementsMut>, &Monitor) -> Result<Vec<Value>> + Send + 'a,
    ) -> Self {
        Self {
            outputs,
            work: Box::new(work),
        }
    }

    /// Has one result, whose shape is known beforehand.
    pub fn filling(
        output: Output,
        work: impl FnOnce(ElementsMut, &Monitor) -> Result<()> + Send + 'a,
    ) -> Self {
        Self::new(vec![output], |mut outputs, monitor| {
            work(outputs.remove(0), monitor)?;
            Ok(vec![Value::Filled(0)])
        })
    }

    /// Has only results that are copied to the host.
    pub fn returning(work: impl FnOnce(&Monitor) -> Result<Vec<Value>> + Send + 'a) -> Self {
        Self::new(Vec::new(), |_, monitor| work(monitor))
    }
}
