// The scores of templates at a pixel and its eight neighbours, by direct summation.
#include "common/index.cuh"

constexpr int BAND_ROWS = 32;

struct Probe {
    uint32_t pattern, x, y;
};

template <class T> struct Probing {
    // Framed so that a probe's first pixel has the subscripts of its centre.
    const T *scene;
    const T *templates;
    const Probe *probes;
    // Nine for each band of each probe.
    T *sums;
    uint32_t pitch, width, bands, count;
};

// A warp sums one band of a template's rows. Each lane walks down a column with the pixels around
// it in registers, so that nine products cost four loads.
template <class T> __device__ void score_probes(const Probing<T> &a) {
    const uint32_t warp = thread_index() / WARP, lane = threadIdx.x % WARP;
    if (warp >= a.count * a.bands) {
        return;
    }
    const Probe probe = a.probes[warp / a.bands];
    const uint32_t top = warp % a.bands * BAND_ROWS;
    const int rows = min(BAND_ROWS, int(a.width - top));
    T sums[3][3] = {};
    for (uint32_t x = lane; x < a.width; x += WARP) {
        const T *weight = a.templates + (int64_t(probe.pattern) * a.width + top) * a.width + x;
        const T *pixel = a.scene + int64_t(probe.y + top) * a.pitch + probe.x + x;
        T around[3][3] = {};
        const auto descend = [&] {
#pragma unroll
            for (int dx = 0; dx < 3; dx++) {
                around[0][dx] = around[1][dx];
                around[1][dx] = around[2][dx];
                around[2][dx] = __ldg(pixel + dx);
            }
            pixel += a.pitch;
        };
        descend();
        descend();
#pragma unroll 4
        for (int row = 0; row < rows; row++, weight += a.width) {
            descend();
            const T value = __ldg(weight);
#pragma unroll
            for (int k = 0; k < 9; k++) {
                sums[k / 3][k % 3] += value * around[k / 3][k % 3];
            }
        }
    }
#pragma unroll
    for (int k = 0; k < 9; k++) {
        T sum = sums[k / 3][k % 3];
#pragma unroll
        for (int distance = WARP / 2; distance > 0; distance /= 2) {
            sum += __shfl_xor_sync(ALL_LANES, sum, distance);
        }
        if (lane == 0) {
            a.sums[int64_t(warp) * 9 + k] = sum;
        }
    }
}

KERNELS_OF_BOTH_PRECISIONS(score_probes, Probing, 128)
