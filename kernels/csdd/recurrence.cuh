// The arithmetic of one sweep. crates/csdd/src/lines/recurrence.rs explains each form.
#pragma once

#include "common/index.cuh"

// Samples that one thread filters in registers.
constexpr int CHUNK = 32;
constexpr int TAPS = 12;
constexpr int STATES = 6;
constexpr int FORWARD = 0;
constexpr int BACKWARD = 1;

// Aligned so that it moves in the widest loads.
template <class T, int N> struct alignas(N * sizeof(T) % 16 == 0 ? 16 : 8) State {
    T values[N];

    __device__ T &operator[](int k) { return values[k]; }
    __device__ const T &operator[](int k) const { return values[k]; }
};

// An array seen as inner x length x outer, whose lines run along the middle dimension.
struct Lines {
    int64_t inner, length, outer;

    __device__ int64_t chunks_per_line() const { return (length + CHUNK - 1) / CHUNK; }
    __device__ int64_t chunk_count() const { return inner * chunks_per_line() * outer; }
};

template <int K> struct Sections {
    static constexpr int N = 2 * K;

    // Whether an entry of a transition matrix counts.
    template <class T> __device__ static bool couples(int row, int k, T) {
        return row / 2 == k / 2;
    }

    template <class T> __device__ static void advance(const T *taps, State<T, N> &state, T sample) {
#pragma unroll
        for (int k = 0; k < K; ++k) {
            state[2 * k + 1] = fma(taps[4 * k + 1], state[2 * k + 1], sample) - state[2 * k];
            state[2 * k] = fma(taps[4 * k], state[2 * k + 1], state[2 * k]);
        }
    }

    template <class T> __device__ static T output(const T *taps, const State<T, N> &state, T sum) {
#pragma unroll
        for (int k = 0; k < N; ++k) {
            sum = fma(taps[4 * (k / 2) + 2 + k % 2], state[k], sum);
        }
        return sum;
    }

    template <class T> __device__ static State<T, N> rebase(State<T, N> state) { return state; }
};

struct Window {
    static constexpr int N = 6;

    // Skipping zeros keeps a NaN within the kernel's reach.
    template <class T> __device__ static bool couples(int, int, T entry) { return entry != 0; }

    template <class T> __device__ static void advance(const T *, State<T, N> &state, T sample) {
        state = {{sample, state[0], state[1], state[2], state[3], state[4]}};
    }

    template <class T> __device__ static T output(const T *taps, const State<T, N> &state, T sum) {
#pragma unroll
        for (int k = 0; k < N; ++k) {
            sum = fma(taps[k], state[k], sum);
        }
        return sum;
    }

    template <class T> __device__ static State<T, N> rebase(State<T, N> state) { return state; }
};

struct Direct {
    static constexpr int N = 4;

    template <class T> __device__ static bool couples(int, int, T) { return true; }

    template <class T> __device__ static void advance(const T *taps, State<T, N> &state, T sample) {
#pragma unroll
        for (int k = N - 1; k >= 0; --k) {
            sample = fma(-taps[k], state[k], sample);
        }
        state = {{sample, state[0], state[1], state[2]}};
    }

    template <class T> __device__ static T output(const T *taps, const State<T, N> &state, T sum) {
#pragma unroll
        for (int k = 0; k < N; ++k) {
            sum = fma(taps[N + k], state[k], sum);
        }
        return sum;
    }

    // To the differences in which this state is stored, or back.
    template <class T> __device__ static State<T, N> rebase(State<T, N> state) {
#pragma unroll
        for (int depth = 1; depth < N; ++depth) {
#pragma unroll
            for (int k = N - 1; k >= depth; --k) {
                state[k] = state[k - 1] - state[k];
            }
        }
        return state;
    }
};
