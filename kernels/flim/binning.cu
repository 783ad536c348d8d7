// Summing neighbours along the middle dimension of an array, one thread for each sum.
#include "common/class.cuh"
#include "common/index.cuh"
#include "flim/window.cuh"

struct Pass {
    void *counts;
    void *sums;
    Window window;
    int64_t inner, length, binned_length, outputs;
    Class counts_class, sums_class;
};

template <class Sum> __device__ void sum_window(const Pass &a, int64_t i) {
    const int64_t output = i / a.inner % a.binned_length;
    const int64_t line = i / a.inner / a.binned_length * a.length * a.inner + i % a.inner;
    for_class(a.counts_class, a.counts, [&](const auto *counts) {
        Sum sum = 0;
#pragma unroll 1
        for (int64_t k = a.window.begin(output); k < a.window.end(output, a.length); ++k) {
            sum += Sum(counts[line + k * a.inner]);
        }
        static_cast<Sum *>(a.sums)[i] = sum;
    });
}

extern "C" __global__ void sum_windows(const __grid_constant__ Pass a) {
    const int64_t i = thread_index();
    if (i >= a.outputs) {
        return;
    }
    switch (a.sums_class) {
    case Class::Uint32: return sum_window<uint32_t>(a, i);
    case Class::Single: return sum_window<float>(a, i);
    default: return sum_window<double>(a, i);
    }
}
