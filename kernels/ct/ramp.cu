// FDK's weights and filter in one pass over the projections, with no need for cuFFT. Two rows make
// one complex line. The forward transform leaves its output scrambled, and the inverse takes it so.
#include "../common/class.cuh"
#include "../common/complex.cuh"
#include "../common/texture.cuh"
#include "arithmetic.cuh"

constexpr int THREADS = 256, RADIX = 8;
template <class T> constexpr int SHARED_VALUES = 16384 / sizeof(T);

template <class T> struct ColumnFactors {
    T gain, square;
};

template <class T> struct RowHeights {
    T first, rise;
};

template <class T> struct Filtering {
    void *stored;
    T *filtered;
    const ColumnFactors<T> *factors;
    ViewTable<RowHeights<T>> heights;
    const T *taper;
    // In scrambled order.
    const T *response;
    // `group` values for each block, if they are too many for shared memory.
    Complex<T> *scratch;
    uint32_t *has_bad_value;
    Class stored_class;
    // As measured.
    int columns, rows, row_count;
    int lead, width, pitch, extension;
    // A line has 2^line_bits values, and a block takes `group` values at a time.
    int line_bits, group;
};

// Keeps every stage free of bank conflicts.
__device__ inline int slot(int index) { return index ^ (index >> 3 & 15); }

// The DFT of N values, with this sign in its exponent.
template <int SIGN, int N, class T> __device__ void transform(Complex<T> (&values)[N]) {
    if constexpr (N > 1) {
        constexpr T HALF_ROOT = 0.70710678118654752440;
        Complex<T> even[N / 2], odd[N / 2];
#pragma unroll
        for (int k = 0; k < N / 2; ++k)
            even[k] = values[2 * k], odd[k] = values[2 * k + 1];
        transform<SIGN>(even);
        transform<SIGN>(odd);
#pragma unroll
        for (int k = 0; k < N / 2; ++k) {
            const int eighths = k * 8 / N;
            Complex<T> z = odd[k];
            if (eighths & 2)
                z = {-SIGN * z.im, SIGN * z.re};
            if (eighths & 1)
                z = Complex<T>{z.re - SIGN * z.im, z.im + SIGN * z.re} * HALF_ROOT;
            values[k] = even[k] + z, values[k + N / 2] = even[k] - z;
        }
    }
}

// Multiplies each value by the next power of exp(i pi half_turns).
template <int N, class T> __device__ void twist(Complex<T> (&values)[N], T half_turns) {
    Complex<T> powers[N];
    if constexpr (sizeof(T) == 4) {
        sincospif(half_turns, &powers[1].im, &powers[1].re);
    } else {
        sincospi(half_turns, &powers[1].im, &powers[1].re);
    }
#pragma unroll
    for (int k = 1; k < N; ++k) {
        if (k > 1)
            powers[k] = powers[k / 2] * powers[k - k / 2];
        values[k] = values[k] * powers[k];
    }
}

enum Pass { FORWARD, TURNING, INVERSE };

// Butterflies of N values that lie `stride` apart. The turning pass is the last of the forward
// transform, the filter, and the first of the inverse.
template <Pass PASS, int N, class T>
__device__ void run_pass(const Filtering<T> &a, Complex<T> *lines, int stride) {
    const T angle = T(2) / (N * stride);
    for (int butterfly = threadIdx.x; butterfly < a.group / N; butterfly += THREADS) {
        const int phase = butterfly & (stride - 1), first = (butterfly - phase) * N + phase;
        Complex<T> values[N];
#pragma unroll
        for (int k = 0; k < N; ++k)
            values[k] = lines[slot(first + k * stride)];
        if (PASS != INVERSE)
            transform<-1>(values);
        if (PASS == TURNING) {
            const T *gains = a.response + (first & ((1 << a.line_bits) - 1));
#pragma unroll
            for (int k = 0; k < N; ++k)
                values[k] = values[k] * __ldg(gains + k);
        } else {
            twist(values, (PASS == FORWARD ? -phase : phase) * angle);
        }
        if (PASS != FORWARD)
            transform<1>(values);
#pragma unroll
        for (int k = 0; k < N; ++k)
            lines[slot(first + k * stride)] = values[k];
    }
    __syncthreads();
}

// Radix 8 throughout, but for a turning pass of 2, 4 or 8.
template <class T> __device__ void convolve(const Filtering<T> &a, Complex<T> *lines) {
    const int length = 1 << a.line_bits;
    int piece = length;
    for (; piece > RADIX; piece /= RADIX)
        run_pass<FORWARD, RADIX>(a, lines, piece / RADIX);
    if (piece == 2)
        run_pass<TURNING, 2>(a, lines, 1);
    if (piece == 4)
        run_pass<TURNING, 4>(a, lines, 1);
    if (piece == 8)
        run_pass<TURNING, 8>(a, lines, 1);
    for (; piece < length; piece *= RADIX)
        run_pass<INVERSE, RADIX>(a, lines, piece);
}

// Puts the weighted rows from `first_row` into the lines, with zeros around them.
template <class T> __device__ void load(const Filtering<T> &a, Complex<T> *lines, int first_row) {
    const int length = 1 << a.line_bits;
    for_class(a.stored_class, a.stored, [&](auto *stored) {
        for (int index = threadIdx.x; index < a.group; index += THREADS) {
            const int column = (index & (length - 1)) - a.lead;
            const auto weighted = [&](uint32_t row) -> T {
                if (uint32_t(column) >= a.columns || row >= a.row_count)
                    return 0;
                const uint32_t view = row / a.rows;
                const T value = stored[int64_t(row) * a.columns + column];
                if (!isfinite(value))
                    *a.has_bad_value = 1;
                const ColumnFactors<T> factors = a.factors[int64_t(view) * a.columns + column];
                const T height =
                    fma(T(row - view * a.rows), a.heights[view].rise, a.heights[view].first);
                return value * factors.gain * rsqrt(fma(height, height, factors.square));
            };
            const int row = first_row + 2 * (index >> a.line_bits);
            lines[slot(index)] = {weighted(row), weighted(row + 1)};
        }
    });
    __syncthreads();
}

// Continues each row past its ends, by a tapered point reflection.
template <class T> __device__ void extend(const Filtering<T> &a, Complex<T> *lines) {
    const int length = 1 << a.line_bits;
    for (int index = threadIdx.x; index < a.group; index += THREADS) {
        const int k = index & (length - 1), first = index - k, last = first + a.width - 1;
        if (k == 0 || k > a.extension)
            continue;
        const auto reflected = [&](int edge, int inner) {
            return (lines[slot(edge)] * T(2) - lines[slot(inner)]) * a.taper[k - 1];
        };
        lines[slot(first + length - k)] = reflected(first, first + k);
        lines[slot(last + k)] = reflected(last, last - k);
    }
    __syncthreads();
}

template <class T> __device__ void store(const Filtering<T> &a, Complex<T> *lines, int first_row) {
    for (int line = 0; line < a.group >> a.line_bits; ++line) {
        const int row = first_row + 2 * line;
        for (int column = threadIdx.x; column < a.pitch && row < a.row_count; column += THREADS) {
            const Complex<T> pair =
                column < a.width ? lines[slot((line << a.line_bits) + column)] : Complex<T>{};
            T *pixel = a.filtered + int64_t(row) * a.pitch + column;
            pixel[0] = pair.re;
            if (row + 1 < a.row_count)
                pixel[a.pitch] = pair.im;
        }
    }
    __syncthreads();
}

template <class T> __device__ void filter(const Filtering<T> &a, Complex<T> *lines) {
    const int rows = 2 * a.group >> a.line_bits;
    for (int first_row = blockIdx.x * rows; first_row < a.row_count;
         first_row += gridDim.x * rows) {
        load(a, lines, first_row);
        if (a.extension > 0)
            extend(a, lines);
        convolve(a, lines);
        store(a, lines, first_row);
    }
}

template <class T> __device__ void filter_short(const Filtering<T> &a) {
    __shared__ Complex<T> lines[SHARED_VALUES<T>];
    filter(a, lines);
}

template <class T> __device__ void filter_long(const Filtering<T> &a) {
    filter(a, a.scratch + int64_t(blockIdx.x) * a.group);
}

KERNELS_OF_BOTH_PRECISIONS(filter_short, Filtering, THREADS, 16 / sizeof(T))
KERNELS_OF_BOTH_PRECISIONS(filter_long, Filtering, THREADS)
