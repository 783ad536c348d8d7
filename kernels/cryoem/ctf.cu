// The contrast transfer function, a thread to a value. See crates/cryoem/src/ctf.
#include "common/class.cuh"
#include "common/index.cuh"

// Value i takes the frequency (first + i) / repeat, modulo the length.
struct Axis {
    void *frequencies;
    int64_t first, repeat, length;
    Class stored_class;

    __device__ double at(int64_t value) const {
        const int64_t index = (first + value) / repeat % length;
        return for_class(stored_class, frequencies, [&](auto *k) { return double(k[index]); });
    }
};

// The phase in turns, as a polynomial in the frequencies.
struct Ctf {
    double xx, yy, xy, quartic, constant, half_wavelength;
};

template <class T> struct Sampling {
    Axis axes[2];
    Ctf ctf;
    double decay;
    T *values;
    int64_t length;
};

template <class T> __device__ void sample_ctf(const Sampling<T> &a) {
    constexpr double TAU = 6.283185307179586;
    const int64_t own = thread_index();
    if (own >= a.length) {
        return;
    }
    const double kx = a.axes[0].at(own), ky = a.axes[1].at(own);
    const double xx = kx * kx, yy = ky * ky, s2 = xx + yy;
    const double quadratic = a.ctf.xx * xx + a.ctf.yy * yy + a.ctf.xy * (kx * ky);
    const double turns = quadratic + a.ctf.quartic * (s2 * s2) + a.ctf.constant;
    // Whole turns go in double, since there can be more of them than single can count.
    a.values[own] = sin(T(TAU * (turns - rint(turns)))) * exp(T(a.decay * s2));
}

KERNELS_OF_BOTH_PRECISIONS(sample_ctf, Sampling, 256)
