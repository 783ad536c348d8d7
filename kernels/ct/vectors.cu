// The solvers' element-wise work. crates/ct/src/solve/passes.rs describes each pass.
#include "common/index.cuh"

constexpr int THREADS = 256;

template <class T> struct Sweep {
    T *written[3];
    const T *read[2];
    // Receives each block's two sums.
    double2 *sums;
    int64_t length;
    double scalars[3];
};

// Runs `element` on every index, and adds up what it returns in a fixed order.
template <class T, class Element> __device__ void sweep(const Sweep<T> &a, Element element) {
    double2 sums = {0, 0};
    for (int64_t i = thread_index(); i < a.length; i += int64_t(gridDim.x) * THREADS) {
        const double2 terms = element(i);
        sums.x += terms.x;
        sums.y += terms.y;
    }
    for (int distance = WARP / 2; distance > 0; distance /= 2) {
        sums.x += __shfl_xor_sync(ALL_LANES, sums.x, distance);
        sums.y += __shfl_xor_sync(ALL_LANES, sums.y, distance);
    }
    __shared__ double2 warps[THREADS / WARP];
    if (threadIdx.x % WARP == 0) {
        warps[threadIdx.x / WARP] = sums;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int warp = 1; warp < THREADS / WARP; warp++) {
            sums.x += warps[warp].x;
            sums.y += warps[warp].y;
        }
        a.sums[blockIdx.x] = sums;
    }
}

__device__ inline double2 square_of(double value) { return {value * value, 0}; }

// Keeps NaN, so that an overflow is noticed.
template <class T> __device__ T at_least(T value, T lowest) {
    return value < lowest ? lowest : value;
}

template <class T> __device__ T normalised(T value, T sum, T negligible) {
    return sum > negligible ? value / sum : T(0);
}

template <class T> __device__ T allowed(T movement, T x, T lowest) {
    return x <= lowest && movement < 0 ? T(0) : movement;
}

template <class T> __device__ void totals(const Sweep<T> &a) {
    sweep(a, [&](int64_t i) {
        const double value = a.read[0][i];
        return double2{value, value * value};
    });
}

template <class T> __device__ void products(const Sweep<T> &a) {
    sweep(a, [&](int64_t i) {
        const double first = a.read[0][i], second = a.read[1][i];
        return double2{first * second, second * second};
    });
}

template <class T> __device__ void fill(const Sweep<T> &a) {
    const T value = a.scalars[0];
    sweep(a, [&](int64_t i) {
        a.written[0][i] = value;
        return double2{};
    });
}

template <class T> __device__ void raise_to(const Sweep<T> &a) {
    const T lowest = a.scalars[0];
    sweep(a, [&](int64_t i) {
        a.written[0][i] = at_least(a.written[0][i], lowest);
        return double2{};
    });
}

template <class T> __device__ void add_scaled(const Sweep<T> &a) {
    const T factor = a.scalars[0], lowest = a.scalars[1];
    sweep(a, [&](int64_t i) {
        T &sum = a.written[0][i];
        return square_of(sum = at_least(sum + factor * a.read[0][i], lowest));
    });
}

template <class T> __device__ void misfit(const Sweep<T> &a) {
    sweep(a, [&](int64_t i) {
        T &projected = a.written[0][i];
        return square_of(projected = a.read[0][i] - projected);
    });
}

template <class T> __device__ void misfit_per_length(const Sweep<T> &a) {
    const T negligible = a.scalars[0];
    sweep(a, [&](int64_t i) {
        const T difference = a.read[0][i] - a.written[0][i], length = a.read[1][i];
        a.written[0][i] = normalised(difference, length, negligible);
        return square_of(difference);
    });
}

template <class T> __device__ void correct(const Sweep<T> &a) {
    const T relaxation = a.scalars[0], negligible = a.scalars[1], lowest = a.scalars[2];
    sweep(a, [&](int64_t i) {
        const T x = a.written[0][i], correction = a.read[0][i], coverage = a.read[1][i];
        a.written[0][i] =
            at_least(x + relaxation * normalised(correction, coverage, negligible), lowest);
        return double2{};
    });
}

template <class T> __device__ void free_descent(const Sweep<T> &a) {
    const T lowest = a.scalars[0];
    sweep(a, [&](int64_t i) {
        T &descent = a.written[0][i];
        return square_of(descent = allowed(descent, a.read[0][i], lowest));
    });
}

template <class T> __device__ void turn(const Sweep<T> &a) {
    const T beta = a.scalars[0], lowest = a.scalars[1];
    sweep(a, [&](int64_t i) {
        const T direction = a.written[0][i], descent = a.read[0][i], x = a.read[1][i];
        a.written[0][i] = allowed(descent + beta * direction, x, lowest);
        return double2{};
    });
}

template <class T> __device__ void clip_step(const Sweep<T> &a) {
    const T alpha = a.scalars[0];
    sweep(a, [&](int64_t i) {
        const T whole = alpha * a.read[0][i], x = a.read[1][i];
        a.written[0][i] = at_least(whole, -x);
        return double2{double(whole < -x), 0};
    });
}

template <class T> __device__ void invert(const Sweep<T> &a) {
    const T lowest = a.scalars[0];
    sweep(a, [&](int64_t i) {
        a.written[0][i] = 1 / at_least(a.written[0][i], lowest);
        return double2{};
    });
}

template <class T> __device__ void extrapolate(const Sweep<T> &a) {
    const T point_share = a.scalars[0], drift_share = a.scalars[1], gain = a.scalars[2];
    sweep(a, [&](int64_t i) {
        const T x = a.read[0][i], w = a.read[1][i] * a.written[0][i];
        T point = a.written[1][i], drift = a.written[2][i];
        point += point_share * (x + w - point);
        drift += drift_share * (w - drift);
        a.written[0][i] = point + gain * drift;
        a.written[1][i] = point;
        a.written[2][i] = drift;
        return double2{};
    });
}

KERNELS_OF_BOTH_PRECISIONS(totals, Sweep, THREADS)
KERNELS_OF_BOTH_PRECISIONS(products, Sweep, THREADS)
KERNELS_OF_BOTH_PRECISIONS(fill, Sweep, THREADS)
KERNELS_OF_BOTH_PRECISIONS(raise_to, Sweep, THREADS)
KERNELS_OF_BOTH_PRECISIONS(add_scaled, Sweep, THREADS)
KERNELS_OF_BOTH_PRECISIONS(misfit, Sweep, THREADS)
KERNELS_OF_BOTH_PRECISIONS(misfit_per_length, Sweep, THREADS)
KERNELS_OF_BOTH_PRECISIONS(correct, Sweep, THREADS)
KERNELS_OF_BOTH_PRECISIONS(free_descent, Sweep, THREADS)
KERNELS_OF_BOTH_PRECISIONS(turn, Sweep, THREADS)
KERNELS_OF_BOTH_PRECISIONS(clip_step, Sweep, THREADS)
KERNELS_OF_BOTH_PRECISIONS(invert, Sweep, THREADS)
KERNELS_OF_BOTH_PRECISIONS(extrapolate, Sweep, THREADS)
