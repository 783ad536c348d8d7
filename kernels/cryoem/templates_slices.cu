// Filtered slices of a padded spectrum. A slice holds `size` values of ky, fastest and in an FFT's
// order, for each kx from 0.
#include "templates.cuh"

constexpr int THREADS = 256, MOST_POSES = 32;
// A block cuts a square of this side, and a warp 8 by 4 of it, so that its samples lie together.
constexpr int PATCH = 16;

template <class T> struct Pose {
    T across[3], down[3];
    T defocus_offset;
    // In turns for each step of kx and of ky.
    T ramp[2];
    // Which of the planes holds a stack's view.
    int slot;
};

template <class T> struct alignas(16) Factor {
    T gain, turns, turns_per_angstrom, filler;

    __device__ T at(T defocus_offset) const {
        const T half_turns = 2 * fma(defocus_offset, turns_per_angstrom, turns);
        if constexpr (sizeof(T) == 4)
            return gain * sinpif(half_turns);
        else
            return gain * sinpi(half_turns);
    }
};

struct Shell {
    uint32_t start, end, count;
};

template <class T> struct Slicing {
    const Complex<T> *spectrum;
    Complex<T> *slices;
    const Factor<T> *factors;
    const Shell *shells;
    const uint32_t *members;
    int size, columns, most_square, reach, pitch, shell_count, is_flat;
    // Shells of less mean power are faded out.
    T floor_power;
    Pose<T> poses[MOST_POSES];
};

template <class T> __device__ Complex<T> blend(Complex<T> a, Complex<T> b, T part) {
    return {fma(b.re - a.re, part, a.re), fma(b.im - a.im, part, a.im)};
}

// Scattered loads cost by their number, so an aligned pair of samples takes only one.
template <class T> __device__ Complex<T> along_row(const Complex<T> *row, int x, T part) {
    if constexpr (sizeof(T) == 8) {
        return blend(row[x], row[x + 1], part);
    } else {
        const float4 pair = __ldg(reinterpret_cast<const float4 *>(row) + x / 2);
        Complex<T> left{pair.x, pair.y}, right{pair.z, pair.w};
        if (x % 2)
            left = right, right = row[x + 1];
        return blend(left, right, part);
    }
}

template <class T>
__device__ Complex<T> interpolate(const Slicing<T> &a, const Pose<T> &pose, int kx, int ky) {
    const auto along = [&](int axis) {
        return fma(T(kx), pose.across[axis], ky * pose.down[axis]);
    };
    // The half with negative kx is the conjugate of the other.
    const T sign = along(0) < 0 ? -1 : 1;
    int whole[3];
    T part[3];
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
        const T position = sign * along(axis), below = floor(position);
        whole[axis] = int(below), part[axis] = position - below;
    }
    const int plane = a.pitch * (2 * a.reach + 1);
    const auto bilinear = [&](int64_t z) {
        const Complex<T> *row = a.spectrum + z * plane + (whole[1] + a.reach) * a.pitch;
        return blend(along_row(row, whole[0], part[0]), along_row(row + a.pitch, whole[0], part[0]),
                     part[1]);
    };
    const int z = whole[2] + a.reach;
    const Complex<T> value =
        a.is_flat ? bilinear(pose.slot) : blend(bilinear(z), bilinear(z + 1), part[2]);
    return {value.re, sign * value.im};
}

// Without factors the slices are shifted. With shells they are left for `flatten` to filter.
template <class T> __device__ void cut(const Slicing<T> &a) {
    const unsigned down = (a.size + PATCH - 1) / PATCH, across = (a.columns + PATCH - 1) / PATCH;
    const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    const int row = blockIdx.x % down * PATCH + warp % 2 * 8 + lane % 8;
    const int kx = blockIdx.x / down % across * PATCH + warp / 2 * 4 + lane / 8;
    const int number = blockIdx.x / down / across;
    if (row >= a.size || kx >= a.columns)
        return;
    const int ky = 2 * row < a.size ? row : row - a.size, place = kx * a.size + row;
    const Pose<T> &pose = a.poses[number];
    Complex<T> value{};
    if (kx * kx + ky * ky <= a.most_square && 2 * row != a.size) {
        value = interpolate(a, pose, kx, ky);
        if (!a.factors) {
            value = value * phasor<T>(kx * pose.ramp[0] + ky * pose.ramp[1]);
        } else if (a.shell_count == 0) {
            const Factor<T> factor = a.factors[place];
            value = value * factor.at(pose.defocus_offset);
        }
    }
    a.slices[int64_t(number) * a.columns * a.size + place] = value;
}

// A block divides one shell of one slice by the root of its mean power, and filters it.
constexpr int SHELL_THREADS = 128;
// How many of its frequencies a thread keeps in registers. It reads any others twice.
constexpr int HELD = 4;

template <class T> __device__ void flatten(const Slicing<T> &a) {
    __shared__ T powers[SHELL_THREADS / WARP];
    const int number = blockIdx.x / a.shell_count;
    const Shell shell = a.shells[blockIdx.x % a.shell_count];
    Complex<T> *slice = a.slices + int64_t(number) * a.columns * a.size;
    // Beyond the first column, a frequency also stands for its opposite.
    const auto power_of = [&](int place, Complex<T> value) {
        return (place < a.size ? 1 : 2) * (value.re * value.re + value.im * value.im);
    };
    const uint32_t first = shell.start + threadIdx.x, rest = first + HELD * SHELL_THREADS;
    int places[HELD];
    Complex<T> values[HELD];
    T power = 0;
#pragma unroll
    for (int k = 0; k < HELD; ++k) {
        const uint32_t member = first + k * SHELL_THREADS;
        places[k] = member < shell.end ? int(a.members[member]) : -1;
        values[k] = places[k] >= 0 ? slice[places[k]] : Complex<T>{};
        power += power_of(places[k], values[k]);
    }
    for (uint32_t member = rest; member < shell.end; member += SHELL_THREADS)
        power += power_of(a.members[member], slice[a.members[member]]);
    power = warp_sum(power);
    if (threadIdx.x % WARP == 0)
        powers[threadIdx.x / WARP] = power;
    __syncthreads();
    power = 0;
    for (const T part : powers)
        power += part;
    power /= shell.count;
    const T weakness = power > 0 ? a.floor_power / power : 0;
    const T scale = inverse_root(power) / (1 + weakness * weakness);
    const T offset = a.poses[number].defocus_offset;
    const auto store = [&](int place, Complex<T> value) {
        const Factor<T> factor = a.factors[place];
        slice[place] = value * (scale * factor.at(offset));
    };
#pragma unroll
    for (int k = 0; k < HELD; ++k)
        if (places[k] >= 0)
            store(places[k], values[k]);
    for (uint32_t member = rest; member < shell.end; member += SHELL_THREADS)
        store(a.members[member], slice[a.members[member]]);
}

KERNELS_OF_BOTH_PRECISIONS(cut, Slicing, THREADS)
KERNELS_OF_BOTH_PRECISIONS(flatten, Slicing, SHELL_THREADS)
