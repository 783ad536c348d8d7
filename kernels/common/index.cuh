// 64-bit indices for one-dimensional launches.
#pragma once

#include <stdint.h>

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

__device__ inline int64_t thread_index() { return int64_t(blockIdx.x) * blockDim.x + threadIdx.x; }

// Defines NAME_f32 and NAME_f64, which run FUNCTION on their one argument, an ARGUMENTS<T>.
#define KERNELS_OF_BOTH_PRECISIONS(NAME, FUNCTION, ARGUMENTS)                                      \
    extern "C" __global__ void NAME##_f32(const __grid_constant__ ARGUMENTS<float> a) {            \
        FUNCTION(a);                                                                               \
    }                                                                                              \
    extern "C" __global__ void NAME##_f64(const __grid_constant__ ARGUMENTS<double> a) {           \
        FUNCTION(a);                                                                               \
    }
