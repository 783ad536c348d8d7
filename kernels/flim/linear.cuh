// The small symmetric systems of a fit, in registers. crates/flim/src/fit/linear.rs is the CPU's
// copy.
#pragma once

#include <stdint.h>

#define EACH(i, first, end) _Pragma("unroll") for (int i = first; i < end; ++i)

// Only the lower triangle is stored.
template <class T, int P> struct Symmetric {
    T entries[P * (P + 1) / 2];

    __device__ static constexpr int index(int a, int b) {
        return a >= b ? a * (a + 1) / 2 + b : b * (b + 1) / 2 + a;
    }
    __device__ T &operator()(int a, int b) { return entries[index(a, b)]; }
    __device__ T operator()(int a, int b) const { return entries[index(a, b)]; }
};

// L D L' of the parameters whose bits are set in `free`, with the diagonal scaled by 1 + damping.
template <class T, int P> struct Factors {
    // L below the diagonal and 1 / D on it, which is 0 for a parameter that is left out.
    Symmetric<T, P> lower;
    bool is_regular = true;

    __device__ Factors(const Symmetric<T, P> &matrix, uint32_t free, T damping, T resolution) {
        EACH(i, 0, P) {
            T scaled[P], pivot = matrix(i, i) * (1 + damping);
            EACH(j, 0, i) {
                scaled[j] = matrix(i, j);
                EACH(k, 0, j) { scaled[j] -= scaled[k] * lower(j, k); }
                lower(i, j) = scaled[j] * lower(j, j);
                pivot -= scaled[j] * lower(i, j);
            }
            const bool is_free = free >> i & 1;
            const T inverse = 1 / pivot;
            const bool is_sound = pivot > resolution * matrix(i, i) && isfinite(inverse);
            is_regular &= is_sound || !is_free;
            lower(i, i) = is_free && is_sound ? inverse : 0;
        }
    }

    // The solution is 0 for the other parameters.
    __device__ void solve(const T (&right)[P], T (&solution)[P]) const {
        EACH(i, 0, P) {
            solution[i] = right[i];
            EACH(k, 0, i) { solution[i] -= lower(i, k) * solution[k]; }
        }
        EACH(back, 0, P) {
            const int i = P - 1 - back;
            solution[i] *= lower(i, i);
            EACH(k, i + 1, P) { solution[i] -= lower(k, i) * solution[k]; }
        }
    }
};
