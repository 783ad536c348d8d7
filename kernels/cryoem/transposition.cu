// Transposes complex planes.
#include "transposition.cuh"

template <class T> struct Transposition {
    const Complex<T> *from;
    Complex<T> *to;
    int columns, rows;
};

template <class T> __device__ void transpose(const Transposition<T> &a) {
    transpose_tile(
        a.columns, a.rows,
        [&](int64_t plane, int column, int row) {
            return a.from[(plane * a.rows + row) * a.columns + column];
        },
        [&](int64_t plane, int column, int row, Complex<T> value) {
            a.to[(plane * a.columns + column) * a.rows + row] = value;
        });
}

KERNELS_OF_BOTH_PRECISIONS(transpose, Transposition, TILE_THREADS)
