// Voxel-driven back-projection. A block copies its brick's shadow on each view to shared memory,
// which interpolates twice as fast as the texture unit, and with exact weights.
#include "../common/class.cuh"
#include "../common/copy.cuh"
#include "views.cuh"

template <class T> struct Padding {
    void *stored;
    T *padded;
    int64_t lines;
    int columns, pitch;
    Class stored_class;
};

template <class T> __device__ void pad_rows(const Padding<T> &a) {
    const int64_t index = thread_index(), line = index / a.pitch;
    const int column = index - line * a.pitch;
    if (line >= a.lines)
        return;
    a.padded[index] = for_class(a.stored_class, a.stored, [&](auto *all) {
        return column < a.columns ? T(all[line * a.columns + column]) : 0;
    });
}

KERNELS_OF_BOTH_PRECISIONS(pad_rows, Padding, 256)

// A brick is SIDE by RUN by SIDE voxels, and each thread has a line of them along y.
template <class T> constexpr int RUN = 128 / sizeof(T);
// Two rows in a row start 16 banks apart.
constexpr int PITCH = 80;
template <class T> constexpr int ROWS = 384 / sizeof(T);
constexpr int VIEWS_AT_ONCE = 32;

// The pixels that a brick needs of one view: none if `rows` is 0, and too many if it is negative.
struct alignas(16) Shadow {
    int u, v, chunks, rows;
};

// One tile is filled while the other is read. The host grants 64 KiB, which every card has.
template <class T> struct Shared {
    T tiles[2][ROWS<T> * PITCH];
    Matrix<T> matrices[VIEWS_AT_ONCE];
    Shadow shadows[VIEWS_AT_ONCE];
};
static_assert(sizeof(Shared<double>) <= 64 << 10);

template <class T>
__device__ Shadow shadow(const Smearing<T> &a, const Matrix<T> m, int x, int y, int z) {
    constexpr int CHUNK = Chunk<T>::LENGTH;
    constexpr T ROUNDING = sizeof(T) == 4 ? 5e-7 : 1e-15;
    T low_u = INFINITY, high_u = -INFINITY, low_v = INFINITY, high_v = -INFINITY;
    for (int corner = 0; corner < 8; ++corner) {
        const T i = x + corner % 2 * (SIDE - 1), j = y + corner / 2 % 2 * (RUN<T> - 1);
        const T k = z + corner / 4 * (SIDE - 1), w = apply(m.w, i, j, k);
        if (!(w > T(0.05)))
            return {0, 0, 0, -1};
        const T u = apply(m.a, i, j, k) / w, v = apply(m.b, i, j, k) / w;
        // The margins cover the rounding of terms that cancel.
        const auto terms = [&](const T(&row)[4]) {
            return fabs(row[0] * i) + fabs(row[1] * j) + fabs(row[2] * k) + fabs(row[3]);
        };
        const T u_margin = T(0.01) + ROUNDING * (terms(m.a) + fabs(u) * terms(m.w)) / w;
        const T v_margin = T(0.01) + ROUNDING * (terms(m.b) + fabs(v) * terms(m.w)) / w;
        low_u = fmin(low_u, u - u_margin), high_u = fmax(high_u, u + u_margin);
        low_v = fmin(low_v, v - v_margin), high_v = fmax(high_v, v + v_margin);
    }
    if (high_u < -1 || low_u > a.pitch || high_v < -1 || low_v > a.rows)
        return {};
    if (!(high_u - low_u < PITCH - CHUNK - 2 && high_v - low_v < ROWS<T> - 3))
        return {0, 0, 0, -1};
    const int u = int(floor(low_u)) & -CHUNK, v = int(floor(low_v));
    return {u, v, pieces(int(floor(high_u)) + 2 - u, CHUNK), int(floor(high_v)) + 2 - v};
}

template <class T> __device__ void copy(const Smearing<T> &a, int view, Shadow seen, T *tile) {
    constexpr int CHUNK = Chunk<T>::LENGTH, ACROSS = 16, DOWN = THREADS / ACROSS;
    const T *pixels = a.row(view, 0);
#pragma unroll 1
    for (int chunk = threadIdx.x % ACROSS; chunk < seen.chunks; chunk += ACROSS) {
        const uint32_t u = seen.u + chunk * CHUNK;
#pragma unroll 1
        for (int row = threadIdx.x / ACROSS; row < seen.rows; row += DOWN) {
            const uint32_t v = seen.v + row;
            const bool exists = u < a.pitch && v < a.rows;
            const T *source = pixels + (exists ? uint64_t(v) * uint32_t(a.pitch) + u : 0);
            start_copy(reinterpret_cast<Chunk<T> *>(tile + row * PITCH + chunk * CHUNK),
                       reinterpret_cast<const Chunk<T> *>(source), exists);
        }
    }
}

template <bool UPRIGHT, class T>
__device__ void add_tile(const Smearing<T> &a, const Matrix<T> m, Shadow seen, const T *tile, T x,
                         T y, T z, T (&sums)[RUN<T>]) {
    constexpr uint32_t COLUMN_BYTES = sizeof(T), ROW_BYTES = PITCH * sizeof(T);
    const uint32_t corner =
        opaque(shared_address(tile) - Cell<T>::BIAS * (COLUMN_BYTES + ROW_BYTES));
    const T w = apply(m.w, x, y, z);
    const T across = fma(-T(seen.u), w, apply(m.a, x, y, z));
    const T down = fma(-T(seen.v), w, apply(m.b, x, y, z));
    if constexpr (UPRIGHT) {
        // u and w are the same all along the line.
        const T scale = reciprocal(w), weight = a.weighs_depth ? scale * scale : 1;
        const Cell<T> u = cell_of(across * scale);
        const T right = weight * u.fraction, left = weight - right;
        const T first_v = down * scale, rise = m.b[1] * scale;
        const uint32_t top = corner + u.biased * COLUMN_BYTES;
#pragma unroll
        for (int j = 0; j < RUN<T>; ++j) {
            const Cell<T> v = cell_of(fma(T(j), rise, first_v));
            const T *pixel = at_shared<T>(top + v.biased * ROW_BYTES);
            sums[j] += blend(fma(left, pixel[0], right * pixel[1]),
                             fma(left, pixel[PITCH], right * pixel[PITCH + 1]), v.fraction);
        }
    } else {
        const T lean = fma(-T(seen.u), m.w[1], m.a[1]), rise = fma(-T(seen.v), m.w[1], m.b[1]);
#pragma unroll
        for (int j = 0; j < RUN<T>; ++j) {
            const T scale = reciprocal(fma(T(j), m.w[1], w));
            const Cell<T> u = cell_of(fma(T(j), lean, across) * scale);
            const Cell<T> v = cell_of(fma(T(j), rise, down) * scale);
            const T *pixel = at_shared<T>(corner + u.biased * COLUMN_BYTES + v.biased * ROW_BYTES);
            const T value = blend(blend(pixel[0], pixel[1], u.fraction),
                                  blend(pixel[PITCH], pixel[PITCH + 1], u.fraction), v.fraction);
            sums[j] = fma(value, a.weighs_depth ? scale * scale : 1, sums[j]);
        }
    }
}

template <bool UPRIGHT, class T> __device__ void smear(const Smearing<T> &a) {
    extern __shared__ Chunk<char> shared[];
    auto &[tiles, matrices, shadows] = *reinterpret_cast<Shared<T> *>(shared);
    uint32_t block = a.first_block + blockIdx.x, thread = threadIdx.x;
    const int first_x = split_off(block, pieces(a.width, SIDE)) * SIDE;
    const int first_z = split_off(block, pieces(a.slices, SIDE)) * SIDE + a.first_slice;
    const int y = block * RUN<T>;
    // A warp is 8 by 4, so that its shadow is narrow from every side.
    int x = first_x + split_off(thread, 8);
    const int z = first_z + split_off(thread, SIDE);
    x += thread * 8;
    const int run = a.holds(x, z) ? min(RUN<T>, a.height - y) : 0;

    T sums[RUN<T>] = {};
    for (int first = 0; first < a.view_count(); first += VIEWS_AT_ONCE) {
        const int count = min(VIEWS_AT_ONCE, a.view_count() - first);
        __syncthreads();
        if (threadIdx.x < count) {
            matrices[threadIdx.x] = a.matrices[first + threadIdx.x];
            shadows[threadIdx.x] = shadow(a, matrices[threadIdx.x], first_x, y, first_z);
        }
        __syncthreads();
        copy(a, first, shadows[0], tiles[0]);
        for (int n = 0; n < count; ++n) {
            finish_copies();
            __syncthreads();
            if (n + 1 < count)
                copy(a, first + n + 1, shadows[n + 1], tiles[(n + 1) % 2]);
            if (shadows[n].rows > 0) {
                add_tile<UPRIGHT, T>(a, matrices[n], shadows[n], tiles[n % 2], x, y, z, sums);
            }
        }
        // Shadows that do not fit are sampled where they lie.
        const bool any_left =
            __syncthreads_or(threadIdx.x < count && shadows[threadIdx.x].rows < 0);
        for (int j = 0; any_left && j < run; ++j) {
            T sum = 0;
            for (int view = first; view < first + count; ++view) {
                if (shadows[view - first].rows < 0)
                    sum += a.gain(view, x, y + j, z);
            }
            *a.voxel(x, y + j, z) += sum;
        }
    }
#pragma unroll
    for (int j = 0; j < RUN<T>; ++j) {
        if (j < run)
            sums[j] += *a.voxel(x, y + j, z);
    }
#pragma unroll
    for (int j = 0; j < RUN<T>; ++j) {
        if (j < run)
            *a.voxel(x, y + j, z) = sums[j];
    }
}

template <class T> __device__ void smear_upright(const Smearing<T> &a) { smear<true>(a); }
template <class T> __device__ void smear_tilted(const Smearing<T> &a) { smear<false>(a); }

KERNELS_OF_BOTH_PRECISIONS(smear_upright, Smearing, THREADS, 3)
KERNELS_OF_BOTH_PRECISIONS(smear_tilted, Smearing, THREADS, 3)

// One voxel to a thread, for volumes too thin to fill bricks.
template <class T> __device__ void smear_thin(const Smearing<T> &a) {
    const auto [x, y, z] = a.own_voxel();
    if (!a.holds(x, z))
        return;
    T sum = 0;
#pragma unroll 4
    for (int view = 0; view < a.view_count(); ++view)
        sum += a.gain(view, x, y, z);
    *a.voxel(x, y, z) += sum;
}

KERNELS_OF_BOTH_PRECISIONS(smear_thin, Smearing, THREADS)
