// The second pass of a correlation: along x, a template's transform, its product with the tile's
// spectrum, and the inverse.

#include "search.cuh"

template <typename T> struct Product {
    // As transform_columns leaves them.
    const Complex<T> *templates;
    // For each ky, the values of kx in the lines' Order.
    const Complex<T> *tile;
    Halfway<T> halfway;
    int32_t width, pitch, radix;
    int32_t pairs, pairs_each;
    Pairing pairing;
};

// With the spectra X of the tile and A, B of two templates, X (conj A + i conj B) and
// X (conj A - i conj B). Half a turn makes B the conjugate of A.
template <typename T, int S>
__device__ __forceinline__ void multiply(const Lines<T, S> &lines, const Complex<T> *tile,
                                         bool are_distinct, Complex<T> (&products)[2][ROW]) {
    const int rows = lines.order().rows();
    Complex<T> x[ROW], first[1][ROW];
#pragma unroll
    for (int k = 0; k < ROW; k++) {
        x[k] = tile[k * rows];
    }
    lines.template inner_down<-1>(0, first);
    if (are_distinct) {
        Complex<T> second[1][ROW];
        lines.template inner_down<-1>(1, second);
#pragma unroll
        for (int k = 0; k < ROW; k++) {
            const Complex<T> real = conjugate(first[0][k]);
            const Complex<T> imaginary = quarter_turn<1>(conjugate(second[0][k]));
            products[0][k] = x[k] * (real + imaginary);
            products[1][k] = x[k] * (real - imaginary);
        }
    } else {
#pragma unroll
        for (int k = 0; k < ROW; k++) {
            const Complex<T> turned = x[k] + quarter_turn<1>(x[k]), a = first[0][k];
            products[0][k] = turned * (a.re - a.im);
            products[1][k] = quarter_turn<-1>(turned) * (a.re + a.im);
        }
    }
}

template <typename T, int S>
__device__ __forceinline__ void write_out(const Lines<T, S> &lines, const Halfway<T> &halfway,
                                          Twin<T> *target) {
    with_radix(lines.radix, [&](auto constant) {
        constexpr int RADIX = decltype(constant)::value;
        Complex<T> v[2][RADIX];
        lines.template outer_up<1>(v);
#pragma unroll
        for (int k = 0; k < RADIX; k++) {
            if (lines.thread + k * S < halfway.columns) {
                target[k * S * halfway.frequencies] = {v[0][k], v[1][k]};
            }
        }
    });
}

// A block takes one ky of a few pairs.
template <int S, typename T> __device__ void multiply_rows(const Product<T> &a) {
    const Lines<T, S> lines(a.radix);
    const int shares = (a.pairs + a.pairs_each - 1) / a.pairs_each;
    const int ky = blockIdx.x / shares, first = blockIdx.x % shares * a.pairs_each;
    const int end = min(a.pairs, first + a.pairs_each);
    const int count = a.pairing == DISTINCT ? 2 : 1, reach = a.width / 2;
    const int64_t stride = int64_t(a.halfway.frequencies) * a.pitch;

    const Complex<T> *centre = a.templates + first * count * stride + ky * a.pitch + reach;
    const auto read = [&](int x) { return centre[x]; };
    Nearest<T> nearest = read_nearest(lines, reach, read);
    for (int pair = first; pair < end; pair++) {
        // No barrier comes first: a thread overwrites only what it has just read.
#pragma unroll 1
        for (int index = 0; index < count; index++) {
            start_padded(lines, index, reach, nearest, read);
            centre += stride;
            if (pair * count + index + 1 < end * count) {
                nearest = read_nearest(lines, reach, read);
            }
        }
        __syncthreads();
#pragma unroll 1
        for (int index = 0; index < count && lines.has_row(); index++) {
            lines.template middle<-1>(index);
        }
        __syncwarp();
        if (lines.has_row()) {
            Complex<T> products[2][ROW];
            multiply(lines, a.tile + ky * a.radix * S + lines.thread, count == 2, products);
            dft<1>(products[0]);
            dft<1>(products[1]);
            lines.template turn_inner<1>(products);
            lines.store_row(is_swapped(ky), products[0]);
            lines.store_row(1 - is_swapped(ky), products[1]);
        }
        __syncwarp();
        if (lines.has_row()) {
            lines.template middle<1>(0);
            lines.template middle<1>(1);
        }
        __syncthreads();
        write_out(lines, a.halfway, a.halfway.at(pair, lines.thread, ky));
    }
}

LINE_KERNELS(multiply_rows, Product, 1)
