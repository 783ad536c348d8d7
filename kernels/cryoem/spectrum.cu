// The padded spectrum of a map or a view: what comes before and after the FFTs along each axis.
#include "../common/class.cuh"
#include "templates.cuh"

template <class T> struct Loading {
    void *stored;
    // By a voxel's squared distance from the centre.
    const double *corrections;
    Complex<T> *lines;
    // The solvent's, which is subtracted.
    double level;
    Class stored_class;
    int size, padded;
    // The first section's z, from the centre.
    int depth;
};

// A block makes a line of one row.
template <class T> __device__ void load_rows(const Loading<T> &a) {
    const int64_t row = blockIdx.x;
    const int centre = a.size / 2;
    const int y = int(blockIdx.x % a.size) - centre, z = int(blockIdx.x / a.size) + a.depth;
    for_class(a.stored_class, a.stored, [&](auto *stored) {
        for (int place = threadIdx.x; place < a.padded; place += blockDim.x) {
            const int index = unwrapped(place, centre, a.padded), x = index - centre;
            T value = 0;
            if (index < a.size)
                value =
                    (stored[row * a.size + index] - a.level) * a.corrections[x * x + y * y + z * z];
            a.lines[row * a.padded + place] = {value, 0};
        }
    });
}

// Each column of some planes belongs to one line, and the middle row to the line's origin.
template <class T> struct Columns {
    Complex<T> *planes, *lines;
    int64_t plane_stride, row_stride;
    int columns, rows, padded;

    __device__ Complex<T> &in_planes(int64_t plane, int column, int row) const {
        return planes[plane * plane_stride + row * row_stride + column];
    }

    __device__ Complex<T> &in_lines(int64_t plane, int column, int place) const {
        return lines[(plane * columns + column) * padded + place];
    }
};

template <class T> __device__ void pad_columns(const Columns<T> &a) {
    transpose_tile(
        a.columns, a.padded,
        [&](int64_t plane, int column, int place) {
            const int row = unwrapped(place, a.rows / 2, a.padded);
            return row < a.rows ? a.in_planes(plane, column, row) : Complex<T>{};
        },
        [&](int64_t plane, int column, int place, Complex<T> value) {
            a.in_lines(plane, column, place) = value;
        });
}

template <class T> __device__ void keep_columns(const Columns<T> &a) {
    transpose_tile(
        a.rows, a.columns,
        [&](int64_t plane, int row, int column) {
            return a.in_lines(plane, column, wrapped(row, a.rows / 2, a.padded));
        },
        [&](int64_t plane, int row, int column, Complex<T> value) {
            a.in_planes(plane, column, row) = value;
        });
}

KERNELS_OF_BOTH_PRECISIONS(load_rows, Loading, 128)
KERNELS_OF_BOTH_PRECISIONS(pad_columns, Columns, TILE_THREADS)
KERNELS_OF_BOTH_PRECISIONS(keep_columns, Columns, TILE_THREADS)
