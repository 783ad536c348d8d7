// A volume moved by a displacement field, and the transpose. One thread serves a voxel of a slab.
#include "common/index.cuh"

struct Bracket {
    uint32_t lower, upper;
    double fraction;
};

struct Range {
    int32_t start, end;

    __device__ bool contains(int index) const { return index >= start && index < end; }
};

template <class T> struct Displacement {
    const Bracket *brackets; // For x, then y, then z.
    const T *field;
    double spacing[3];
    int32_t size[3];
    Range covered[3];
    int32_t field_size[3];
    int32_t first_field_slice;
    Range slab, window;

    __device__ int64_t slice() const { return int64_t(size[0]) * size[1]; }
};

template <class T> struct Gathering {
    Displacement<T> displacement;
    const T *window;
    T *slab;
};

// Fixed-point sums for a window: one word for each voxel in single, and two in double.
template <class T> struct Sums {
    unsigned long long *words;
    T *values;
    int64_t count;
    int32_t exponent, spare_bits;
};

template <class T> struct Scattering {
    Displacement<T> displacement;
    const T *slab;
    Sums<T> sums;
};

static_assert(sizeof(Displacement<float>) == 112 && sizeof(Sums<float>) == 32);

// Never fused, so that every kernel and the CPU find the very same displacement.
__device__ inline float between(float lower, float upper, double fraction) {
    return __fadd_rn(lower, __fmul_rn(float(fraction), upper - lower));
}

__device__ inline double between(double lower, double upper, double fraction) {
    return __dadd_rn(lower, __dmul_rn(fraction, upper - lower));
}

// The first of the eight voxels around a landing, and how far past it that lies.
template <class T> struct Landing {
    int corner[3];
    T fractions[3];
};

// False if the slab has no such voxel, or if it lands outside the volume.
template <class T> __device__ bool land(const Displacement<T> &d, int64_t voxel, Landing<T> &at) {
    if (voxel >= d.slice() * (d.slab.end - d.slab.start)) {
        return false;
    }
    // A slab is one slice or has fewer than 2^32 voxels, and a slice has 2^32 at most.
    const uint32_t row = uint32_t(voxel) / d.size[0];
    const int index[3] = {int(uint32_t(voxel) - row * d.size[0]), int(row % d.size[1]),
                          int(row / d.size[1]) + d.slab.start};
    const Bracket x = d.brackets[index[0]], y = d.brackets[d.size[0] + index[1]],
                  z = d.brackets[d.size[0] + d.size[1] + index[2]];
    const bool is_covered = d.covered[0].contains(index[0]) && d.covered[1].contains(index[1]) &&
                            d.covered[2].contains(index[2]);
    bool is_inside = true;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
        const auto node = [&](int i, int j, int k) {
            const int64_t slice = axis * d.field_size[2] + k - d.first_field_slice;
            return __ldg(d.field + i + d.field_size[0] * (j + d.field_size[1] * slice));
        };
        const auto along_z = [&](int i, int j) {
            return between(node(i, j, z.lower), node(i, j, z.upper), z.fraction);
        };
        const auto along_y = [&](int i) {
            return between(along_z(i, y.lower), along_z(i, y.upper), y.fraction);
        };
        const T millimetres = between(along_y(x.lower), along_y(x.upper), x.fraction);
        const T shift = is_covered ? millimetres / T(d.spacing[axis]) : T(0);
        const T least = T(-index[axis]), most = T(d.size[axis] - 1 - index[axis]);
        is_inside &= shift >= least - T(0.5) && shift < most + T(0.5);
        const T clamped = fmin(fmax(shift, least), most), whole = floor(clamped);
        at.corner[axis] = index[axis] + int(whole);
        at.fractions[axis] = clamped - whole;
    }
    return is_inside;
}

// The number, within the window, of the voxel at these steps from a landing's corner.
template <class T>
__device__ int64_t neighbour(const Displacement<T> &d, const Landing<T> &at, int i, int j, int k) {
    return at.corner[0] + i + int64_t(d.size[0]) * (at.corner[1] + j) +
           d.slice() * (at.corner[2] + k - d.window.start);
}

// An upper neighbour without weight may be NaN, or not exist.
template <class T, class Read> __device__ T blend(T fraction, Read read) {
    const T lower = read(0), upper = fraction != 0 ? read(1) : T(0);
    return (1 - fraction) * lower + fraction * upper;
}

// The transpose of `blend`.
template <class T, class Add> __device__ void share(T value, T fraction, Add add) {
    add(0, (1 - fraction) * value);
    if (fraction != 0) {
        add(1, fraction * value);
    }
}

template <class T> __device__ void gather(const Gathering<T> &a) {
    const Displacement<T> &d = a.displacement;
    const int64_t voxel = thread_index();
    Landing<T> at;
    if (!land(d, voxel, at) || !d.window.contains(at.corner[2])) {
        return;
    }
    a.slab[voxel] = blend(at.fractions[2], [&](int k) {
        return blend(at.fractions[1], [&](int j) {
            return blend(at.fractions[0],
                         [&](int i) { return __ldg(a.window + neighbour(d, at, i, j, k)); });
        });
    });
}

template <class T> __device__ void add(const Sums<T> &sums, int64_t voxel, T term) {
    if (!isfinite(term)) {
        // A sum of NaNs and infinities is the same in any order.
        atomicAdd(sums.values + voxel, term);
        return;
    }
    const T units = ldexp(term, sums.exponent), whole = rint(units);
    if (whole != 0) {
        atomicAdd(sums.words + voxel, static_cast<unsigned long long>(int64_t(whole)));
    }
    if (sizeof(T) == 8 && units != whole) {
        const int64_t rest = llrint(ldexp(units - whole, sums.spare_bits));
        atomicAdd(sums.words + sums.count + voxel, static_cast<unsigned long long>(rest));
    }
}

template <class T> __device__ void scatter(const Scattering<T> &a) {
    const Displacement<T> &d = a.displacement;
    const int64_t voxel = thread_index();
    Landing<T> at;
    if (!land(d, voxel, at)) {
        return;
    }
    share(a.slab[voxel], at.fractions[2], [&](int k, T in_slice) {
        if (!d.window.contains(at.corner[2] + k)) {
            return;
        }
        share(in_slice, at.fractions[1], [&](int j, T in_row) {
            share(in_row, at.fractions[0],
                  [&](int i, T term) { add(a.sums, neighbour(d, at, i, j, k), term); });
        });
    });
}

template <class T> __device__ void finish_sums(const Sums<T> &a) {
    const int64_t voxel = thread_index();
    if (voxel >= a.count) {
        return;
    }
    T units = T(int64_t(a.words[voxel]));
    if (sizeof(T) == 8) {
        units += ldexp(T(int64_t(a.words[a.count + voxel])), -a.spare_bits);
    }
    a.values[voxel] += ldexp(units, -a.exponent);
}

KERNELS_OF_BOTH_PRECISIONS(gather, Gathering, 256)
KERNELS_OF_BOTH_PRECISIONS(scatter, Scattering, 256)
KERNELS_OF_BOTH_PRECISIONS(finish_sums, Sums, 256)
