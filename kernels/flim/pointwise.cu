// Formulas that take one pixel at a time. See crates/flim/src/pointwise.
#include "common/index.cuh"
#include "flim/lifetime.cuh"

// The results replace the inputs.
template <class T> struct Pixels {
    T *first, *second;
    int64_t length;
    T constants[4];
};

template <class T> __device__ void lifetimes(const Pixels<T> &a) {
    const int64_t i = thread_index();
    if (i < a.length) {
        T phase, modulation;
        apparent_lifetimes(a.first[i], a.second[i], a.constants[0], phase, modulation);
        a.first[i] = phase;
        a.second[i] = modulation;
    }
}

template <class T> __device__ void fraction(const Pixels<T> &a) {
    const int64_t i = thread_index();
    if (i < a.length) {
        a.first[i] = unfused_product(a.first[i] - a.constants[0], a.constants[2]) +
                     unfused_product(a.second[i] - a.constants[1], a.constants[3]);
    }
}

template <class T> __device__ void efficiency(const Pixels<T> &a) {
    const int64_t i = thread_index();
    if (i < a.length) {
        a.first[i] = T(1) - a.first[i] / a.constants[0];
    }
}

KERNELS_OF_BOTH_PRECISIONS(lifetimes, Pixels, 256)
KERNELS_OF_BOTH_PRECISIONS(fraction, Pixels, 256)
KERNELS_OF_BOTH_PRECISIONS(efficiency, Pixels, 256)

struct Circle {
    double g, s, squared_radius;
};

struct Selection {
    const double *g, *s;
    uint8_t *mask;
    int64_t length;
    Circle circle;
};

extern "C" __global__ void select_circle(Selection a) {
    const int64_t i = thread_index();
    if (i < a.length) {
        const double x = a.g[i] - a.circle.g, y = a.s[i] - a.circle.s;
        a.mask[i] = unfused_product(x, x) + unfused_product(y, y) <= a.circle.squared_radius;
    }
}
