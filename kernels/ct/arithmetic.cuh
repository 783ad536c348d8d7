// Quick forms of the operations that fill the projectors' inner loops.
#pragma once

#include "../common/index.cuh"

// Adding this to a float below 2^22 leaves its whole part in the low bits.
constexpr float WHOLE_MAKER = 12582912.0f;
constexpr int WHOLE_MAKER_BITS = 0x4b400000;

template <class T> struct Cell {
    int index;
    T fraction;
};

__device__ inline Cell<float> cell_of(float position) {
    const float shifted = __fadd_rd(position, WHOLE_MAKER);
    return {__float_as_int(shifted) - WHOLE_MAKER_BITS, position - (shifted - WHOLE_MAKER)};
}

__device__ inline Cell<double> cell_of(double position) {
    const double whole = floor(position);
    return {int(whole), position - whole};
}

// Within one unit in the last place, and the same in every kernel.
__device__ inline float reciprocal(float value) {
    float result;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
    return result;
}

__device__ inline double reciprocal(double value) { return 1 / value; }

__device__ inline float saturate(float value) { return __saturatef(value); }

__device__ inline double saturate(double value) { return fmin(fmax(value, 0.0), 1.0); }

// NaN gives `low`.
template <class T> __device__ T clamp(T value, T low, T high) {
    return fmin(fmax(value, low), high);
}

// The weight of linear interpolation at this distance.
template <class T> __device__ T hat(T distance) { return saturate(1 - fabs(distance)); }

template <class T> __device__ T blend(T first, T second, T share) {
    return fma(share, second - first, first);
}

// A row of a projection matrix, applied to a point.
template <class T> __device__ T apply(const T (&row)[4], T x, T y, T z) {
    return fma(row[1], y, fma(row[0], x, fma(row[2], z, row[3])));
}

// Takes the fastest-varying part off a linear index.
__device__ inline int split_off(uint32_t &index, uint32_t count) {
    const uint32_t part = index % count;
    index /= count;
    return part;
}

__device__ constexpr int pieces(int length, int piece) { return (length + piece - 1) / piece; }
