// An FFT of radix * S values in shared memory, by S threads, for a radix of 9 to 16 and an S of 32
// to 256. Its stages have the radices `radix`, S / 16 and 16.
//
// Going down, the outer stage leaves `radix` parts of S values. A part then stays within one warp
// for the middle and the inner stage, and each thread ends with a row of 16 outputs in registers.
// Going up undoes the stages in reverse, so a product needs no reordering.
#pragma once

#include "butterflies.cuh"
#include "common/index.cuh"

constexpr int ROW = 16;
// One spare value after each row keeps all three stages free of bank conflicts.
constexpr int PADDED_ROW = ROW + 1;

template <int N> struct Constant {
    static constexpr int value = N;
};

template <int RADIX = 16, typename Work>
__device__ __forceinline__ void with_radix(int radix, const Work &work) {
    if constexpr (RADIX == 9) {
        work(Constant<RADIX>{});
    } else if (radix == RADIX) {
        work(Constant<RADIX>{});
    } else {
        with_radix<RADIX - 1>(radix, work);
    }
}

// Two values that one instruction moves.
template <typename T> struct alignas(16) Twin {
    Complex<T> first, second;
};

// Where a line keeps the output k. With a radix of 1 and `rows_each` 1, the order is natural.
struct Order {
    int32_t radix, rows_each;

    __device__ int row_of(int k) const { return k % radix * rows_each + k / radix; }
    __device__ int first_of(int row) const { return row / rows_each + row % rows_each * radix; }
    __device__ int rows() const { return radix * rows_each; }
    __device__ int place_of(int k) const { return k - k % rows() + row_of(k % rows()); }
};

// The start of a block's shared memory, and one thread's part in the FFTs of two lines there.
template <typename T, int S> struct Lines {
    static constexpr int ROWS_EACH = S / ROW;
    static constexpr int PART = ROWS_EACH * PADDED_ROW;

    // Thread j's w^j and w^4j. Read anew for each use, since their powers would not fit in
    // registers if the compiler kept them.
    Twin<T> *seeds;
    Complex<T> *inner_twiddles, *values;
    int radix, thread;

    __device__ Lines(int radix) : radix(radix), thread(threadIdx.x % S) {
        extern __shared__ __align__(128) unsigned char memory[];
        seeds = reinterpret_cast<Twin<T> *>(memory);
        inner_twiddles = reinterpret_cast<Complex<T> *>(seeds + S);
        values = inner_twiddles + S;
        if (threadIdx.x < S) {
            const double turns = double(thread) / (radix * S);
            seeds[thread] = {phasor<T>(turns), phasor<T>(4 * turns)};
            inner_twiddles[thread] =
                phasor<T>(double(thread / ROWS_EACH * (thread % ROWS_EACH)) / S);
        }
        __syncthreads();
    }

    // For a block of 2 S threads: both lines as one, so that the threads with a row fill few warps.
    __device__ Lines joined() const {
        Lines both = *this;
        both.radix *= 2;
        both.thread = threadIdx.x;
        return both;
    }

    __device__ Order order() const { return {radix, ROWS_EACH}; }
    __device__ bool has_row() const { return thread < radix * ROWS_EACH; }
    __device__ Complex<T> *line(int index) const { return values + index * radix * PART; }
    __device__ Complex<T> *row(int index) const { return line(index) + thread * PADDED_ROW; }
    __device__ Complex<T> *column(int index) const { return line(index) + thread + thread / ROW; }

    // What follows the two lines, from a multiple of 128 bytes, as copies of whole sectors want.
    __device__ Twin<T> *spare() const {
        return reinterpret_cast<Twin<T> *>(values + (2 * radix * PART + 15) / 16 * 16);
    }

    template <int SIGN> __device__ static Complex<T> turned(Complex<T> a, Complex<T> twiddle) {
        return a * (SIGN > 0 ? twiddle : conjugate(twiddle));
    }

    template <int SIGN, int COUNT, int RADIX>
    __device__ __forceinline__ void turn_outer(Complex<T> (&v)[COUNT][RADIX]) const {
        const Twin<T> seed = seeds[thread];
        Complex<T> powers[RADIX];
#pragma unroll
        for (int q = 1; q < RADIX; q++) {
            const int step = q < 4 ? 1 : q % 4 == 0 ? 4 : q % 4;
            powers[q] = q == 1   ? seed.first
                        : q == 4 ? seed.second
                                 : powers[q - step] * powers[step];
#pragma unroll
            for (int n = 0; n < COUNT; n++) {
                v[n][q] = turned<SIGN>(v[n][q], powers[q]);
            }
        }
    }

    template <int SIGN, int COUNT>
    __device__ __forceinline__ void turn_inner(Complex<T> (&v)[COUNT][ROW]) const {
#pragma unroll
        for (int k = 1; k < ROW; k++) {
            const Complex<T> twiddle = inner_twiddles[k * ROWS_EACH + thread % ROWS_EACH];
#pragma unroll
            for (int n = 0; n < COUNT; n++) {
                v[n][k] = turned<SIGN>(v[n][k], twiddle);
            }
        }
    }

    // Takes the DFT of the inputs thread + k S.
    template <int SIGN, int RADIX>
    __device__ __forceinline__ void finish_outer_down(int index, Complex<T> (&v)[1][RADIX]) const {
        turn_outer<SIGN>(v);
#pragma unroll
        for (int q = 0; q < RADIX; q++) {
            column(index)[q * PART] = v[0][q];
        }
    }

    // The same in both directions.
    template <int SIGN> __device__ __forceinline__ void middle(int index) const {
        Complex<T> *start = line(index) + thread / ROWS_EACH * PART + thread % ROWS_EACH;
        Complex<T> v[ROW / ROWS_EACH][ROWS_EACH];
#pragma unroll
        for (int k = 0; k < ROW; k++) {
            const int i = k / ROWS_EACH, r = k % ROWS_EACH;
            v[i][r] = start[i * ROWS_EACH + r * PADDED_ROW];
        }
#pragma unroll
        for (int i = 0; i < ROW / ROWS_EACH; i++) {
            dft<SIGN>(v[i]);
#pragma unroll
            for (int r = 0; r < ROWS_EACH; r++) {
                start[i * ROWS_EACH + r * PADDED_ROW] = v[i][r];
            }
        }
    }

    // Gives the outputs order().first_of(thread) + k order().rows().
    template <int SIGN>
    __device__ __forceinline__ void inner_down(int index, Complex<T> (&v)[1][ROW]) const {
#pragma unroll
        for (int k = 0; k < ROW; k++) {
            v[0][k] = row(index)[k];
        }
        turn_inner<SIGN>(v);
        dft<SIGN>(v[0]);
    }

    __device__ __forceinline__ void store_row(int index, const Complex<T> (&v)[ROW]) const {
#pragma unroll
        for (int k = 0; k < ROW; k++) {
            row(index)[k] = v[k];
        }
    }

    // Gives the outputs thread + k S of both lines.
    template <int SIGN, int RADIX>
    __device__ __forceinline__ void outer_up(Complex<T> (&v)[2][RADIX]) const {
#pragma unroll
        for (int q = 0; q < RADIX; q++) {
            v[0][q] = column(0)[q * PART];
            v[1][q] = column(1)[q * PART];
        }
        turn_outer<SIGN>(v);
        dft<SIGN>(v[0]);
        dft<SIGN>(v[1]);
    }
};

// A thread's inputs on either side of the origin. A template seldom reaches further.
template <typename T> struct Nearest {
    Complex<T> after, before;
};

// `read` takes a position from -reach to reach.
template <typename T, int S, typename Read>
__device__ __forceinline__ Nearest<T> read_nearest(const Lines<T, S> &lines, int reach, Read read) {
    const int j = lines.thread;
    return {j <= reach ? read(j) : Complex<T>{}, S - j <= reach ? read(j - S) : Complex<T>{}};
}

// The forward outer stage of a line that is zero beyond `reach` on either side of its origin.
template <typename T, int S, typename Read>
__device__ __forceinline__ void start_padded(const Lines<T, S> &lines, int index, int reach,
                                             Nearest<T> nearest, Read read) {
    with_radix(lines.radix, [&](auto constant) {
        constexpr int RADIX = decltype(constant)::value;
        Complex<T> v[1][RADIX];
        if (reach < S) {
#pragma unroll
            for (int q = 0; q < RADIX; q++) {
                v[0][q] = nearest.after + times_root<RADIX, 1>(nearest.before, q);
            }
        } else {
#pragma unroll
            for (int k = 0; k < RADIX; k++) {
                const int after = lines.thread + k * S, before = after - RADIX * S;
                const int position = after <= reach ? after : before;
                v[0][k] = position >= -reach ? read(position) : Complex<T>{};
            }
            dft<-1>(v[0]);
        }
        lines.template finish_outer_down<-1>(index, v);
    });
}

#define LINE_KERNEL(NAME, S, SUFFIX, TYPE, ARGUMENTS, THREADS)                                     \
    extern "C" __global__ void __launch_bounds__(THREADS, 2048 / sizeof(TYPE) / (THREADS))         \
        NAME##_##S##_##SUFFIX(const __grid_constant__ ARGUMENTS<TYPE> a) {                         \
        NAME<S>(a);                                                                                \
    }

// Defines NAME_<S>_f32 and NAME_<S>_f64, for blocks of SHARE * S threads with 128 registers each,
// or 255 in double.
#define LINE_KERNELS(NAME, ARGUMENTS, SHARE)                                                       \
    LINE_KERNEL(NAME, 32, f32, float, ARGUMENTS, SHARE * 32)                                       \
    LINE_KERNEL(NAME, 64, f32, float, ARGUMENTS, SHARE * 64)                                       \
    LINE_KERNEL(NAME, 128, f32, float, ARGUMENTS, SHARE * 128)                                     \
    LINE_KERNEL(NAME, 256, f32, float, ARGUMENTS, SHARE * 256)                                     \
    LINE_KERNEL(NAME, 32, f64, double, ARGUMENTS, SHARE * 32)                                      \
    LINE_KERNEL(NAME, 64, f64, double, ARGUMENTS, SHARE * 64)                                      \
    LINE_KERNEL(NAME, 128, f64, double, ARGUMENTS, SHARE * 128)
