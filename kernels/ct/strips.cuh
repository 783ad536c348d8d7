// What the adjoint's kernels share. They read the projections, multiplied by each ray's step, in
// narrow strips of columns, so that the next row lies a constant distance away.
#pragma once

#include "rays.cuh"

constexpr int STRIP = 16;
// Covers the rounding of a footprint's edges, in pixels.
constexpr float FOOTPRINT_MARGIN = 0.02f;

// Pixels counted from the panel's middle one.
struct Pixels {
    int first, last;

    __device__ static Pixels all(int count) { return {-(count / 2), count - 1 - count / 2}; }

    // Those of them that lie between two coordinates.
    template <class T> __device__ Pixels between(T low, T high) const {
        return {int(ceil(clamp<T>(low - FOOTPRINT_MARGIN, first, last + 1))),
                int(floor(clamp<T>(high + FOOTPRINT_MARGIN, first - 1, last)))};
    }
};

template <class T> struct Gathering {
    uint32_t first_block;
    float rounder;
    Setting<T> setting;
    const T *strips;
    // The slab, which is added to.
    T *volume;
    // Those that this launch takes.
    Pixels columns;

    __device__ T &voxel(int x, int y, int z) const {
        const int64_t slice = z - setting.first_slice;
        return volume[(slice * setting.size[Y] + y) * setting.size[X] + x];
    }

    __device__ bool holds(int x, int z) const {
        return x < setting.size[X] && z < setting.first_slice + setting.slices;
    }
};

// The index of a column's first row.
template <class T> __device__ int64_t strip_index(const Setting<T> &s, int view, int column) {
    const int64_t strip = int64_t(view) * pieces(s.columns, STRIP) + uint32_t(column) / STRIP;
    return strip * s.rows * STRIP + uint32_t(column) % STRIP;
}
