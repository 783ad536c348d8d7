// The decays of some pixels, on the device.
#pragma once

#include "common/class.cuh"
#include "common/index.cuh"

// Mirrors lumex_flim::bands::DeviceCube. Bin k of pixel p is element p + k * pixels.
struct Cube {
    void *counts;
    int64_t pixels;
    int32_t bins;
    Class stored_class;

    // Calls `visit` with the counts as a pointer to the type that stores them.
    template <class Visit> __device__ auto with_counts(Visit visit) const {
        return for_class(stored_class, counts, visit);
    }
};
