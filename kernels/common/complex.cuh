// Complex numbers, laid out as the host's and aligned so that one instruction moves each.
#pragma once

template <typename T> struct alignas(2 * sizeof(T)) Complex {
    T re, im;
};

template <typename T> __device__ inline Complex<T> operator+(Complex<T> a, Complex<T> b) {
    return {a.re + b.re, a.im + b.im};
}

template <typename T> __device__ inline Complex<T> operator-(Complex<T> a, Complex<T> b) {
    return {a.re - b.re, a.im - b.im};
}

template <typename T> __device__ inline Complex<T> operator*(Complex<T> a, T b) {
    return {a.re * b, a.im * b};
}

template <typename T> __device__ inline Complex<T> operator*(Complex<T> a, Complex<T> b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <typename T> __device__ inline Complex<T> conjugate(Complex<T> a) { return {a.re, -a.im}; }

// exp(2 pi i turns). Whole turns are dropped in double, whatever T is.
template <typename T> __device__ inline Complex<T> phasor(double turns) {
    const T half_turns = 2 * T(turns - rint(turns));
    Complex<T> result;
    if constexpr (sizeof(T) == 4) {
        sincospif(half_turns, &result.im, &result.re);
    } else {
        sincospi(half_turns, &result.im, &result.re);
    }
    return result;
}
