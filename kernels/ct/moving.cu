// Voxel-driven back-projection in which each view sees the voxels displaced.
#include "views.cuh"

// A view's place in the cycle of fields.
template <class T> struct Phase {
    T earlier, later, share;
};

// Decides for a voxel that lies exactly on the field's border.
constexpr double ROUNDING = 1e-9;

template <class T> struct Moving {
    Smearing<T> smearing;
    ViewTable<Phase<T>> phases;
    // Three channels for each frame, in millimetres.
    VectorTexture<T> field;
    // The projections, for the kernel that has the hardware interpolate.
    HardwareLayers layers;
    // From voxel indices to the field's.
    double scale[3], shift[3];
    T voxels_a_millimetre[3];
};

// A thread's voxels along y, which share each view's matrix and phase.
constexpr int LINE = 4;

// A voxel, with where it is in two frames, in indices.
template <class T> struct Mover {
    T home[3], in_field[3], earlier[3], later[3];
    bool is_covered;

    __device__ Mover(const Moving<T> &a, int x, int y, int z) : home{T(x), T(y), T(z)}, later{} {
        double place[3];
        for (int i = 0; i < 3; ++i)
            in_field[i] = place[i] = fma(double(home[i]), a.scale[i], a.shift[i]);
        is_covered =
            a.field.lattice.covers(place[0] + ROUNDING, place[1] + ROUNDING, place[2] + ROUNDING);
    }

    // The later frame becomes the earlier one, and this frame the later.
    __device__ void advance(const Moving<T> &a, int frame) {
        T shift[3] = {};
        if (is_covered)
            a.field.sample(in_field[0], in_field[1], in_field[2], 3 * int64_t(frame), shift);
        for (int i = 0; i < 3; ++i) {
            earlier[i] = later[i];
            later[i] = fma(shift[i], a.voxels_a_millimetre[i], home[i]);
        }
    }

    __device__ T at(int axis, T share) const { return blend(earlier[axis], later[axis], share); }
};

template <class T, class Sampler> __device__ void follow(const Moving<T> &a, Sampler sampler) {
    const Smearing<T> &s = a.smearing;
    const int3 own = s.own_voxel();
    const int x = own.x, y = own.y * LINE, z = own.z;
    if (!s.holds(x, z))
        return;
    Mover<T> movers[LINE] = {{a, x, y, z}, {a, x, y + 1, z}, {a, x, y + 2, z}, {a, x, y + 3, z}};
    T sums[LINE] = {};
    Phase<T> held = {-1, -1};
    for (int view = 0; view < s.view_count(); ++view) {
        const Phase<T> phase = a.phases[view];
        // One step if the cycle has moved on by a frame, and two after a jump.
        while (held.earlier != phase.earlier || held.later != phase.later) {
            held = {held.later, held.later == phase.earlier ? phase.later : phase.earlier};
#pragma unroll
            for (Mover<T> &mover : movers)
                mover.advance(a, held.later);
        }
        const Matrix<T> matrix = s.matrices[view];
#pragma unroll
        for (int j = 0; j < LINE; ++j) {
            const auto at = [&](int axis) { return movers[j].at(axis, phase.share); };
            sums[j] +=
                s.gain(matrix, at(0), at(1), at(2), [&](T u, T v) { return sampler(view, u, v); });
        }
    }
#pragma unroll
    for (int j = 0; j < LINE; ++j) {
        if (y + j < s.height)
            *s.voxel(x, y + j, z) += sums[j];
    }
}

template <class T> __device__ void follow_exactly(const Moving<T> &a) {
    follow(a, [&](int view, T u, T v) { return a.smearing.sample(view, u, v); });
}

template <class T> __device__ void follow_in_hardware(const Moving<T> &a) {
    follow(a, [&](int view, T u, T v) { return a.layers.fetch(u + 0.5f, v + 0.5f, view); });
}

KERNELS_OF_BOTH_PRECISIONS(follow_exactly, Moving, THREADS, 8 / sizeof(T))
KERNEL_OF_ONE_PRECISION(follow_in_hardware, f32, float, Moving, THREADS, 3)
