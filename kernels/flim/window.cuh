// The pixels that binning sums along one dimension.
#pragma once

#include <stdint.h>

// Mirrors lumex_flim::binning::Window.
struct Window {
    int64_t width, step, overhang;

    __device__ int64_t begin(int64_t output) const {
        return max(output * step - overhang, int64_t(0));
    }

    __device__ int64_t end(int64_t output, int64_t length) const {
        return min(output * step - overhang + width, length);
    }
};
