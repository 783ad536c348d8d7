// 64-bit indices for one-dimensional launches.
#pragma once

#include <stdint.h>

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

__device__ inline int64_t thread_index() { return int64_t(blockIdx.x) * blockDim.x + threadIdx.x; }

#define KERNEL_OF_ONE_PRECISION(NAME, SUFFIX, TYPE, ARGUMENTS, ...)                                \
    namespace NAME##_in_##SUFFIX {                                                                 \
        using T = TYPE;                                                                            \
        extern "C" __global__ void __launch_bounds__(__VA_ARGS__)                                  \
            NAME##_##SUFFIX(const __grid_constant__ ARGUMENTS<T> a) {                              \
            NAME(a);                                                                               \
        }                                                                                          \
    }

// Defines NAME_f32 and NAME_f64, which run the function NAME on their one argument, an
// ARGUMENTS<T>. The launch bounds follow, and may depend on T.
#define KERNELS_OF_BOTH_PRECISIONS(NAME, ARGUMENTS, ...)                                           \
    KERNEL_OF_ONE_PRECISION(NAME, f32, float, ARGUMENTS, __VA_ARGS__)                              \
    KERNEL_OF_ONE_PRECISION(NAME, f64, double, ARGUMENTS, __VA_ARGS__)
