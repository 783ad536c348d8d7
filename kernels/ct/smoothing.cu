// The two steps of denoising by total variation, a thread to a voxel. See crates/ct/src/solve/tv.
#include "common/index.cuh"

constexpr int THREADS = 256;

template <class T> struct Denoising {
    T *x;
    T *dual[3];
    const T *target, *steps;
    int64_t size[3];
    double slopes[3];
    double reach, rate, radius, lowest;
};

struct Voxel {
    int64_t index;
    int64_t at[3], strides[3];
};

// Past the volume's end, at[2] is not below size[2].
__device__ inline Voxel own_voxel(const int64_t (&size)[3]) {
    const int64_t index = thread_index(), row = index / size[0], slice = row / size[1];
    return {index,
            {index - row * size[0], row - slice * size[1], slice},
            {1, size[0], size[0] * size[1]}};
}

template <class T> __device__ void smooth(const Denoising<T> &a) {
    const Voxel voxel = own_voxel(a.size);
    if (voxel.at[2] >= a.size[2]) {
        return;
    }
    const int64_t i = voxel.index;
    T pull = 0;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        const T before = voxel.at[axis] > 0 ? a.dual[axis][i - voxel.strides[axis]] : T(0);
        pull += T(a.slopes[axis]) * (before - a.dual[axis][i]);
    }
    const T x = a.target[i] - T(a.reach) * a.steps[i] * pull;
    a.x[i] = x < T(a.lowest) ? T(a.lowest) : x;
}

template <class T> __device__ void raise_dual(const Denoising<T> &a) {
    const Voxel voxel = own_voxel(a.size);
    if (voxel.at[2] >= a.size[2]) {
        return;
    }
    const int64_t i = voxel.index;
    T longest = a.steps[i], raised[3], square = 0;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        const int64_t next = voxel.at[axis] + 1 < a.size[axis] ? i + voxel.strides[axis] : i;
        longest = fmax(longest, a.steps[next]);
        raised[axis] = a.x[next] - a.x[i];
    }
    const T step = T(a.rate) / longest;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        raised[axis] = a.dual[axis][i] + step * T(a.slopes[axis]) * raised[axis];
        square += raised[axis] * raised[axis];
    }
    const T norm = sqrt(square), shrink = norm > T(a.radius) ? T(a.radius) / norm : T(1);
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        a.dual[axis][i] = shrink * raised[axis];
    }
}

KERNELS_OF_BOTH_PRECISIONS(smooth, Denoising, THREADS)
KERNELS_OF_BOTH_PRECISIONS(raise_dual, Denoising, THREADS)
