// From counts to line integrals, a thread to a value. See crates/ct/src/counts.
#include "common/class.cuh"
#include "common/index.cuh"

template <class T> struct Correcting {
    // `length` values, from the scan's value `first` on.
    void *counts;
    T *integrals;
    // `period` values each. The span of a dead pixel is NaN.
    const T *dark, *span;
    unsigned long long *clamped;
    int64_t first, length, period;
    T floor;
    Class stored_class;
};

template <class T> __device__ void take_logarithms(const Correcting<T> &a) {
    const int64_t own = thread_index();
    bool is_valid = true;
    if (own < a.length) {
        const T count =
            for_class(a.stored_class, a.counts, [&](auto *counts) { return T(counts[own]); });
        const int64_t pixel = (a.first + own) % a.period;
        const T share = (count - a.dark[pixel]) / a.span[pixel];
        is_valid = share >= a.floor && isfinite(share);
        a.integrals[own] = T(0) - log(is_valid ? share : a.floor);
    }
    const int clamped = __syncthreads_count(!is_valid);
    if (threadIdx.x == 0 && clamped > 0) {
        atomicAdd(a.clamped, static_cast<unsigned long long>(clamped));
    }
}

KERNELS_OF_BOTH_PRECISIONS(take_logarithms, Correcting, 256)
