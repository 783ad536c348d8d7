// What the forward projectors share. They read a copy of the volume in which y runs fastest, so
// that a warp of rays from one panel column reads neighbouring words.
#pragma once

#include "rays.cuh"

// The copy repeats the faces this often, which clamps the samples beyond them.
constexpr int MARGIN = 2;
// Its lines along y are a whole number of chunks of this many values.
constexpr int CHUNK = 4;

__device__ inline int packed_height(int height) {
    return pieces(height + 2 * MARGIN, CHUNK) * CHUNK;
}

template <class T> struct Projecting {
    uint32_t first_block;
    uint32_t accumulates;
    Setting<T> setting;
    // Fewer than 2^31 values.
    const T *packed;
    T *projections;
    // A warp of the general kernel spans 2^row_bits rows.
    int row_bits;
    float rounder;

    __device__ Triple<int> strides() const {
        const int height = packed_height(setting.size[Y]);
        return {height, 1, height * (setting.size[X] + 2 * MARGIN)};
    }

    // The index of voxel (0, 0, 0). Sums with it may wrap on the way to a valid index.
    __device__ uint32_t first_voxel() const {
        const Triple<int> stride = strides();
        return MARGIN * (stride.x + stride.y) + uint32_t(MARGIN - setting.first_slice) * stride.z;
    }

    __device__ void store(int view, int column, int row, T value) const {
        const int64_t line = int64_t(view) * setting.rows;
        T &pixel =
            projections[(line + stored_row(setting, setting.views[view], row)) * setting.columns +
                        column];
        pixel = accumulates ? pixel + value : value;
    }
};

// The least value that any lane holds.
__device__ inline int warp_min(int value) {
#pragma unroll
    for (int step = 1; step < WARP; step *= 2) {
        value = min(value, __shfl_xor_sync(ALL_LANES, value, step));
    }
    return value;
}

__device__ inline int warp_max(int value) { return -warp_min(-value); }
