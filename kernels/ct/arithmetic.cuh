// Quick forms of the operations that fill the projectors' inner loops.
#pragma once

#include "../common/index.cuh"

// Adding this to a float below 2^22 leaves its whole part in the low bits.
constexpr float WHOLE_MAKER = 12582912.0f;
constexpr int WHOLE_MAKER_BITS = 0x4b400000;

template <class T> struct Cell {
    // What `biased` exceeds the index by. An inner loop takes it off its base address instead.
    static constexpr uint32_t BIAS = sizeof(T) == 4 ? WHOLE_MAKER_BITS : 0;
    uint32_t biased;
    T fraction;

    __device__ int index() const { return biased - BIAS; }
};

__device__ inline Cell<float> cell_of(float position) {
    const float shifted = __fadd_rd(position, WHOLE_MAKER);
    return {__float_as_uint(shifted), position - (shifted - WHOLE_MAKER)};
}

__device__ inline Cell<double> cell_of(double position) {
    const double whole = floor(position);
    return {uint32_t(int(whole)), position - whole};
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

// value & mask | bits, in one instruction.
__device__ inline uint32_t masked_or(uint32_t value, uint32_t mask, uint32_t bits) {
    asm("lop3.b32 %0, %0, %1, %2, 0xea;" : "+r"(value) : "r"(mask), "r"(bits));
    return value;
}

// Hides how a pointer was formed, so that the compiler keeps it instead of forming it again in
// every address.
template <class T> __device__ const T *opaque(const T *pointer) {
    asm("" : "+l"(pointer));
    return pointer;
}

// The same for an even offset, whose constant part would otherwise be added anew for every load.
__device__ inline uint32_t opaque(uint32_t offset) {
    // The assembler sees through an empty statement, but not through this.
    asm("min.u32 %0, %0, 0xfffffffe;" : "+r"(offset));
    return offset;
}

// Shared memory by its 32-bit address, whose sums may wrap.
__device__ inline uint32_t shared_address(const void *place) {
    return __cvta_generic_to_shared(place);
}

template <class T> __device__ T *at_shared(uint32_t address) {
    return static_cast<T *>(__cvta_shared_to_generic(address));
}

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
