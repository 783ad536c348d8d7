// What the kernels that make templates share.
#pragma once

#include "transposition.cuh"

// Where an FFT of this length holds entry `index` of a line whose entry `centre` is its origin.
__device__ inline int wrapped(int index, int centre, int length) {
    return index < centre ? index + length - centre : index - centre;
}

// The inverse of `wrapped`.
__device__ inline int unwrapped(int place, int centre, int length) {
    return wrapped(place, length - centre, length);
}

// Every lane gets the same bits.
template <class T> __device__ T warp_sum(T value) {
#pragma unroll
    for (int step = WARP / 2; step > 0; step /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, step);
    return value;
}

template <class T> __device__ T inverse_root(T power) { return power > 0 ? 1 / sqrt(power) : 0; }
