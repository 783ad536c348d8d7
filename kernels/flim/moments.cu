// Weighted means over each pixel's bins. A block takes 128 pixels; its warps share out the bins.
#include "flim/cube.cuh"

constexpr int SLICES = 8;
constexpr int THREADS = SLICES * WARP;
// The bins that are summed apart, so that rounding stays small in a long decay.
constexpr int STRETCH = 1024;
constexpr int OWN = 4;
constexpr int BLOCK_PIXELS = WARP * OWN;

template <class T> struct alignas(2 * sizeof(T)) Pair {
    T first, second;
};

template <class T> struct Weighing {
    Cube cube;
    const Pair<T> *weights;
    T *first, *second, *photons;
    T least_photons, last_share;
};

template <class E> struct alignas(OWN * sizeof(E)) Run {
    E counts[OWN];
};

// Adds this warp's bins to `sums`; `load` gives this thread's pixels in one bin.
template <class T, class Load>
__device__ void add_bins(const Weighing<T> &a, T (&sums)[3][OWN], Load load) {
    for (int stretch = 0; stretch < a.cube.bins; stretch += STRETCH) {
        const int end = min(stretch + STRETCH, a.cube.bins);
        T parts[3][OWN] = {};
#pragma unroll 8
        for (int bin = stretch + threadIdx.x / WARP; bin < end; bin += SLICES) {
            const auto run = load(bin * a.cube.pixels);
            const Pair<T> weights = a.weights[bin];
            const T share = bin == a.cube.bins - 1 ? a.last_share : 1;
#pragma unroll
            for (int k = 0; k < OWN; ++k) {
                const T count = share * T(run.counts[k]);
                parts[0][k] += count;
                parts[1][k] += count * weights.first;
                parts[2][k] += count * weights.second;
            }
        }
#pragma unroll
        for (int k = 0; k < 3 * OWN; ++k) {
            sums[k / OWN][k % OWN] += parts[k / OWN][k % OWN];
        }
    }
}

template <class T, class E>
__device__ void add_own(const Weighing<T> &a, const E *counts, int64_t first, T (&sums)[3][OWN]) {
    if (a.cube.pixels % OWN == 0) {
        add_bins(a, sums, [&](int64_t plane) {
            return *reinterpret_cast<const Run<E> *>(counts + plane + first);
        });
    } else {
        add_bins(a, sums, [&](int64_t plane) {
            Run<E> run;
#pragma unroll
            for (int k = 0; k < OWN; ++k) {
                run.counts[k] = counts[plane + min(first + k, a.cube.pixels - 1)];
            }
            return run;
        });
    }
}

template <class T> __device__ void weigh(const Weighing<T> &a) {
    __shared__ T parts[SLICES][3][BLOCK_PIXELS];
    const int64_t start = int64_t(blockIdx.x) * BLOCK_PIXELS;
    const int own = threadIdx.x % WARP * OWN;
    T sums[3][OWN] = {};
    if (start + own < a.cube.pixels) {
        a.cube.with_counts([&](const auto *counts) { add_own(a, counts, start + own, sums); });
    }
#pragma unroll
    for (int k = 0; k < 3 * OWN; ++k) {
        parts[threadIdx.x / WARP][k / OWN][own + k % OWN] = sums[k / OWN][k % OWN];
    }
    __syncthreads();

    const int64_t pixel = start + threadIdx.x;
    if (threadIdx.x >= BLOCK_PIXELS || pixel >= a.cube.pixels) {
        return;
    }
    T totals[3] = {};
#pragma unroll
    for (int k = 0; k < 3 * SLICES; ++k) {
        totals[k % 3] += parts[k / 3][k % 3][threadIdx.x];
    }
    const bool is_valid = totals[0] > 0 && totals[0] >= a.least_photons;
    a.photons[pixel] = totals[0];
    a.first[pixel] = is_valid ? totals[1] / totals[0] : T(NAN);
    a.second[pixel] = is_valid ? totals[2] / totals[0] : T(NAN);
}

KERNELS_OF_BOTH_PRECISIONS(weigh, Weighing, THREADS, sizeof(T) == 4 ? 3 : 2)
