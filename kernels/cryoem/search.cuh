// What the kernels of a search hand to one another.
#pragma once

#include "lines.cuh"

enum Pairing : int32_t { TURNED, DISTINCT, LONE };

constexpr int TOGETHER = 16;

// The scores of a tile's pairs, transformed along y: for each x and each ky up to half the length,
// the value at ky and the conjugate of that at -ky. It is written along x and read along y, so
// TOGETHER values of x lie side by side.
template <typename T> struct Halfway {
    Twin<T> *values;
    int64_t pair_stride;
    // The count of x, which is even, and of ky.
    int32_t columns, frequencies;

    __device__ Twin<T> *at(int pair, int x, int ky) const {
        const int within = x % TOGETHER;
        return values + pair * pair_stride + ((x - within) * frequencies + ky * TOGETHER + within);
    }
};

// The four values of two neighbouring x at a ky lie at their index xor this, so that any one of
// them from 16 neighbouring ky fills all banks of shared memory.
__device__ inline int shuffle_of(int ky) { return ky >> 2 & 3; }

// For each x of a row of tiles, one value for each y, in the lines' Order.
template <typename T> struct Tally {
    T *best;
    uint32_t *slot;
    double *squares;
};
