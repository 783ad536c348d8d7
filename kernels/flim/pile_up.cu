// Coates's pile-up correction, one thread to a pixel. See crates/flim/src/pile_up.
#include "flim/cube.cuh"

#include <cuda/std/limits>

template <class T> struct Correction {
    Cube cube;
    const double *pulses;
    T *corrected;
};

template <class T> __device__ void correct(const Correction<T> &a) {
    const int64_t pixel = thread_index(), pixels = a.cube.pixels;
    if (pixel >= pixels) {
        return;
    }
    const double pulses = a.pulses[pixel];
    double waiting = pulses;
    bool is_valid = true;
    a.cube.with_counts([&](const auto *counts) {
        for (int64_t bin = 0; bin < a.cube.bins; ++bin) {
            const double count = double(counts[pixel + bin * pixels]);
            is_valid = is_valid && count >= 0.0 && count < waiting;
            a.corrected[pixel + bin * pixels] = T(-pulses * log1p(-count / waiting));
            waiting -= count;
        }
    });
    if (!is_valid) {
        for (int64_t bin = 0; bin < a.cube.bins; ++bin) {
            a.corrected[pixel + bin * pixels] = cuda::std::numeric_limits<T>::quiet_NaN();
        }
    }
}

KERNELS_OF_BOTH_PRECISIONS(correct, Correction, 256)
