// DFTs of up to 16 values in registers. SIGN is that of the exponent.
#pragma once

#include "common/complex.cuh"

// exp(2 pi i k / N), from Taylor's series, so that the compiler knows it.
template <int N> struct Roots {
    double re[N] = {}, im[N] = {};

    __device__ constexpr Roots() {
        for (int k = 0; k < N; k++) {
            const double angle = 6.283185307179586477 * (2 * k > N ? k - N : k) / N;
            for (int n = 40; n > 0; n--) {
                const double last_re = re[k];
                re[k] = 1 - im[k] * angle / n;
                im[k] = last_re * angle / n;
            }
        }
    }
};

template <int SIGN, typename T> __device__ inline Complex<T> quarter_turn(Complex<T> a) {
    return SIGN > 0 ? Complex<T>{-a.im, a.re} : Complex<T>{a.im, -a.re};
}

// The product with exp(SIGN 2 pi i k / N), for a k that the compiler knows.
template <int N, int SIGN, typename T>
__device__ __forceinline__ Complex<T> times_root(Complex<T> a, int k) {
    constexpr Roots<N> roots;
    constexpr T HALF_ROOT = 0.70710678118654752440;
    if (8 * k % N != 0) {
        // The last factor merges with the sums that follow.
        const double re = roots.re[k], im = roots.im[k];
        const Complex<T> turned = quarter_turn<SIGN>(a);
        return re * re > im * im ? (a + turned * T(im / re)) * T(re)
                                 : (a * T(re / im) + turned) * T(im);
    }
    const int eighths = 8 * k / N;
    a = eighths & 4 ? Complex<T>{-a.re, -a.im} : a;
    a = eighths & 2 ? quarter_turn<SIGN>(a) : a;
    return eighths & 1 ? (a + quarter_turn<SIGN>(a)) * HALF_ROOT : a;
}

template <int SIGN, int N, typename T> __device__ __forceinline__ void dft(Complex<T> (&v)[N]);

template <int SIGN, int N, typename T>
__device__ __forceinline__ void odd_prime_dft(Complex<T> (&v)[N]) {
    constexpr Roots<N> roots;
    Complex<T> sums[N / 2], differences[N / 2];
    const Complex<T> first = v[0];
#pragma unroll
    for (int j = 1; j <= N / 2; j++) {
        sums[j - 1] = v[j] + v[N - j];
        differences[j - 1] = v[j] - v[N - j];
        v[0] = v[0] + sums[j - 1];
    }
#pragma unroll
    for (int k = 1; k <= N / 2; k++) {
        Complex<T> even = first + sums[0] * T(roots.re[k]), odd = differences[0] * T(roots.im[k]);
#pragma unroll
        for (int j = 2; j <= N / 2; j++) {
            even = even + sums[j - 1] * T(roots.re[j * k % N]);
            odd = odd + differences[j - 1] * T(roots.im[j * k % N]);
        }
        v[k] = even + quarter_turn<SIGN>(odd);
        v[N - k] = even - quarter_turn<SIGN>(odd);
    }
}

// Good and Thomas's method if A and B share no factor, which needs no twiddles; else Cooley and
// Tukey's.
template <int SIGN, int A, int B, typename T>
__device__ __forceinline__ void composite_dft(Complex<T> (&v)[A * B]) {
    constexpr bool COPRIME = A % B != 0 && B % A != 0;
    Complex<T> rows[A][B];
#pragma unroll
    for (int b = 0; b < B; b++) {
        Complex<T> column[A];
#pragma unroll
        for (int a = 0; a < A; a++) {
            column[a] = v[(B * a + (COPRIME ? A * b : b)) % (A * B)];
        }
        dft<SIGN>(column);
#pragma unroll
        for (int a = 0; a < A; a++) {
            rows[a][b] = COPRIME ? column[a] : times_root<A * B, SIGN>(column[a], a * b);
        }
    }
#pragma unroll
    for (int a = 0; a < A; a++) {
        dft<SIGN>(rows[a]);
    }
#pragma unroll
    for (int k = 0; k < A * B; k++) {
        v[k] = rows[k % A][COPRIME ? k % B : k / A];
    }
}

template <int SIGN, int N, typename T> __device__ __forceinline__ void dft(Complex<T> (&v)[N]) {
    constexpr int FACTOR = N % 4 == 0 && N > 4 ? 4 : N % 2 == 0 ? 2 : N % 3 == 0 ? 3 : N;
    if constexpr (N == 2) {
        const Complex<T> first = v[0];
        v[0] = first + v[1];
        v[1] = first - v[1];
    } else if constexpr (FACTOR == N) {
        odd_prime_dft<SIGN>(v);
    } else {
        composite_dft<SIGN, FACTOR, N / FACTOR>(v);
    }
}
