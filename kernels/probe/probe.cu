// Kernels for the tests of the GPU layer.
#include "common/index.cuh"

struct Increment {
    uint32_t *values;
    int64_t length;
};

extern "C" __global__ void increment(Increment a) {
    if (thread_index() < a.length) {
        ++a.values[thread_index()];
    }
}

extern "C" __global__ void fault(uint32_t) { __trap(); }
