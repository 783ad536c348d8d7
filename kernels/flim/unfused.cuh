// A product that is never fused with a sum, so that a formula rounds as it does on the CPU.
#pragma once

__device__ inline float unfused_product(float a, float b) { return __fmul_rn(a, b); }
__device__ inline double unfused_product(double a, double b) { return __dmul_rn(a, b); }
