//! The small symmetric systems of a fit. `kernels/flim/linear.cuh` is the GPU's copy.

use super::problem::MOST_PARAMETERS;

pub type Vector = [f64; MOST_PARAMETERS];
/// Both triangles are filled.
pub type Matrix = [Vector; MOST_PARAMETERS];

/// `L D Lᵀ` of the rows and columns of a matrix that belong to some parameters.
pub struct Factors {
    chosen: [usize; MOST_PARAMETERS],
    size: usize,
    /// `L` below the diagonal, and `1 / D` on it.
    lower: Matrix,
    /// Whether no row is, to rounding, a combination of the others.
    pub is_regular: bool,
}

impl Factors {
    /// Factors the parameters whose bits are set in `free`, with the diagonal scaled by
    /// `1 + damping`. A parameter whose pivot is below `resolution` of its diagonal is left out.
    pub fn new(matrix: &Matrix, free: u32, damping: f64, resolution: f64) -> Self {
        let mut factors = Self {
            chosen: [0; MOST_PARAMETERS],
            size: 0,
            lower: Matrix::default(),
            is_regular: true,
        };
        for parameter in (0..MOST_PARAMETERS).filter(|i| free >> i & 1 == 1) {
            let (i, row) = (factors.size, &matrix[parameter]);
            let mut scaled = Vector::default();
            let mut pivot = row[parameter] * (1.0 + damping);
            for j in 0..i {
                let known: f64 = (0..j).map(|k| scaled[k] * factors.lower[j][k]).sum();
                scaled[j] = row[factors.chosen[j]] - known;
                factors.lower[i][j] = scaled[j] * factors.lower[j][j];
                pivot -= scaled[j] * factors.lower[i][j];
            }
            if pivot > resolution * row[parameter] && pivot.recip().is_normal() {
                (factors.chosen[i], factors.lower[i][i]) = (parameter, pivot.recip());
                factors.size += 1;
            } else {
                factors.is_regular = false;
            }
        }
        factors
    }

    /// The solution is 0 for the other parameters.
    pub fn solve(&self, right: &Vector) -> Vector {
        let (mut work, mut solution) = (Vector::default(), Vector::default());
        for i in 0..self.size {
            let known: f64 = (0..i).map(|k| self.lower[i][k] * work[k]).sum();
            work[i] = right[self.chosen[i]] - known;
        }
        for i in (0..self.size).rev() {
            let known: f64 = (i + 1..self.size).map(|k| self.lower[k][i] * work[k]).sum();
            work[i] = work[i] * self.lower[i][i] - known;
            solution[self.chosen[i]] = work[i];
        }
        solution
    }
}

pub fn dot(a: &Vector, b: &Vector) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
