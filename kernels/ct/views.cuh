// What the voxel-driven back-projectors share.
#pragma once

#include "../common/texture.cuh"
#include "arithmetic.cuh"

// A block's threads lie in a square across x and z.
constexpr int SIDE = 16, THREADS = SIDE * SIDE;

constexpr double LEAST_DEPTH = 1e-5;

// From voxel indices to pixel indices.
template <class T> struct alignas(16) Matrix {
    T a[4], b[4], w[4];
};

// Rows are padded with zeros to a whole number of these.
template <class T> struct alignas(16) Chunk {
    static constexpr int LENGTH = 16 / sizeof(T);
    T values[LENGTH];
};

template <class T> struct Smearing {
    uint32_t first_block;
    // Whether a voxel's gain is divided by w squared.
    uint32_t weighs_depth;
    ViewTable<Matrix<T>> matrices;
    const T *projections;
    // The slab, which is added to.
    T *volume;
    int pitch, rows;
    int width, height, first_slice, slices;

    __device__ int view_count() const { return matrices.views; }

    __device__ T *voxel(int x, int y, int z) const {
        return volume + (int64_t(z - first_slice) * height + y) * width + x;
    }

    // For kernels in which a block has one place along y.
    __device__ int3 own_voxel() const {
        uint32_t block = first_block + blockIdx.x;
        const int x = split_off(block, pieces(width, SIDE)) * SIDE + threadIdx.x % SIDE;
        const int z = split_off(block, pieces(slices, SIDE)) * SIDE + threadIdx.x / SIDE;
        return {x, int(block), first_slice + z};
    }

    __device__ bool holds(int x, int z) const { return x < width && z < first_slice + slices; }

    __device__ const T *row(int view, int v) const {
        return projections + (int64_t(view) * rows + v) * pitch;
    }

    // With zeros beyond the panel.
    __device__ T sample(int view, T u, T v) const {
        const Cell<T> i = cell_of(clamp<T>(u, -2, pitch)), j = cell_of(clamp<T>(v, -2, rows));
        const T *above = row(view, j.index()) + i.index();
        const auto pixel = [&](int du, int dv) {
            const bool exists = uint32_t(i.index() + du) < pitch && uint32_t(j.index() + dv) < rows;
            return exists ? __ldg(above + dv * pitch + du) : 0;
        };
        return blend(blend(pixel(0, 0), pixel(1, 0), i.fraction),
                     blend(pixel(0, 1), pixel(1, 1), i.fraction), j.fraction);
    }

    // What a view gives the point at these indices, if `sampler(u, v)` reads it.
    template <class Sampler>
    __device__ T gain(const Matrix<T> &m, T x, T y, T z, Sampler sampler) const {
        const T w = apply(m.w, x, y, z), scale = reciprocal(w);
        const T value = sampler(apply(m.a, x, y, z) * scale, apply(m.b, x, y, z) * scale);
        return w > T(LEAST_DEPTH) ? value * (weighs_depth ? scale * scale : 1) : 0;
    }

    __device__ T gain(int view, T x, T y, T z) const {
        return gain(matrices[view], x, y, z, [&](T u, T v) { return sample(view, u, v); });
    }
};
