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

// Keeps a thread's row of the tile's spectrum X in shared memory, for no other thread. Turned
// pairs want (1 + i) X.
template <typename T, int S>
__device__ __forceinline__ void keep_tile(const Lines<T, S> &lines, const Complex<T> *tile,
                                          bool are_distinct) {
    const int rows = lines.order().rows();
    const auto read = [&](int k) {
        const Complex<T> x = tile[k * rows + lines.thread];
        return are_distinct ? x : x + quarter_turn<1>(x);
    };
#pragma unroll
    for (int k = 0; k < ROW; k += 2) {
        lines.spare()[k / 2 * S + lines.thread] = {read(k), read(k + 1)};
    }
}

// With the templates' spectra A and B, gives X (conj A + i conj B) and X (conj A - i conj B). Half
// a turn makes B the conjugate of A, and both factors real multiples of 1 + i or 1 - i.
template <typename T, int S>
__device__ __forceinline__ void multiply(const Lines<T, S> &lines, bool are_distinct,
                                         Complex<T> (&products)[2][ROW]) {
    const auto tile = [&](int k) {
        const Twin<T> twin = lines.spare()[k / 2 * S + lines.thread];
        return k % 2 ? twin.second : twin.first;
    };
    Complex<T> first[1][ROW], second[1][ROW];
    lines.template inner_down<-1>(0, first);
    if (are_distinct) {
        lines.template inner_down<-1>(1, second);
#pragma unroll
        for (int k = 0; k < ROW; k++) {
            const Complex<T> real = conjugate(first[0][k]);
            const Complex<T> imaginary = quarter_turn<1>(conjugate(second[0][k]));
            products[0][k] = tile(k) * (real + imaginary);
            products[1][k] = tile(k) * (real - imaginary);
        }
    } else {
#pragma unroll
        for (int k = 0; k < ROW; k++) {
            products[0][k] = tile(k) * (first[0][k].re - first[0][k].im);
            products[1][k] = quarter_turn<-1>(tile(k)) * (first[0][k].re + first[0][k].im);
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
    if (lines.has_row()) {
        keep_tile(lines, a.tile + ky * a.radix * S, count == 2);
    }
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
            multiply(lines, count == 2, products);
            dft<1>(products[0]);
            dft<1>(products[1]);
            lines.template turn_inner<1>(products);
            lines.store_row(shuffle_of(ky) % 2, products[0]);
            lines.store_row(1 - shuffle_of(ky) % 2, products[1]);
        }
        __syncwarp();
        if (lines.has_row()) {
            lines.template middle<1>(0);
            lines.template middle<1>(1);
        }
        __syncthreads();
        write_out(lines, a.halfway, a.halfway.at(pair, lines.thread ^ shuffle_of(ky) / 2, ky));
    }
}

LINE_KERNELS(multiply_rows, Product, 1)
