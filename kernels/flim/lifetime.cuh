// A phasor's apparent lifetimes. Mirrors lumex_flim::pointwise::apparent_lifetimes.
#pragma once

#include "flim/unfused.cuh"

#include <cuda/std/limits>

// In ns, for omega in radians a ns.
template <class T> __device__ void apparent_lifetimes(T g, T s, T omega, T &phase, T &modulation) {
    const T rounding_margin = T(1e-5);
    const T squared = unfused_product(g, g) + unfused_product(s, s);
    const T inside = T(1) - squared;
    phase = s / (omega * g);
    modulation = inside >= T(0)               ? sqrt(inside / squared) / omega
                 : inside >= -rounding_margin ? T(0)
                                              : cuda::std::numeric_limits<T>::quiet_NaN();
}
