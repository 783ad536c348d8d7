// What the kernels of a search hand to one another.
#pragma once

#include "lines.cuh"

enum Pairing : int32_t { TURNED, DISTINCT, LONE };

// The scores of a tile's pairs, transformed along y: for each x and each ky up to half the length,
// the value at ky and the conjugate of that at -ky. It is written along x and read along y, so a
// few x lie together.
template <typename T> struct Halfway {
    Twin<T> *values;
    int64_t pair_stride;
    // The count of x, which is even, and of ky.
    int32_t columns, frequencies;
    int32_t together;

    __device__ Twin<T> *at(int pair, int x, int ky) const {
        const int within = x & (together - 1);
        return values + pair * pair_stride + ((x - within) * frequencies + ky * together + within);
    }
};

// Whether the two values at ky change places, so that 16 neighbours' first ones fill all banks.
__device__ inline int is_swapped(int ky) { return ky >> 3 & 1; }

// For each x of a row of tiles, one value for each y, in the lines' Order.
template <typename T> struct Tally {
    T *best;
    uint32_t *slot;
    double *squares;
};
