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

template <class T, class Sampler> __device__ void follow(const Moving<T> &a, Sampler sampler) {
    const Smearing<T> &s = a.smearing;
    const int3 voxel = s.own_voxel();
    if (!s.holds(voxel.x, voxel.z))
        return;
    const int indices[3] = {voxel.x, voxel.y, voxel.z};
    const auto in_field = [&](int i) { return fma(double(indices[i]), a.scale[i], a.shift[i]); };
    const bool is_covered = a.field.lattice.covers(in_field(0) + ROUNDING, in_field(1) + ROUNDING,
                                                   in_field(2) + ROUNDING);
    const T place[3] = {T(in_field(0)), T(in_field(1)), T(in_field(2))};
    const auto read = [&](T frame, T(&shift)[3]) {
        if (is_covered)
            a.field.sample(place[0], place[1], place[2], 3 * int64_t(frame), shift);
    };
    T earlier[3] = {}, later[3] = {}, sum = 0;
    Phase<T> held = {-1, -1};
    for (int view = 0; view < s.view_count(); ++view) {
        const Phase<T> phase = a.phases[view];
        if (phase.earlier != held.earlier) {
            for (int i = 0; i < 3; ++i)
                earlier[i] = later[i];
            if (phase.earlier != held.later)
                read(phase.earlier, earlier);
            read(phase.later, later);
            held = phase;
        }
        const auto moved = [&](int i) {
            return fma(blend(earlier[i], later[i], phase.share), a.voxels_a_millimetre[i],
                       T(indices[i]));
        };
        sum += s.gain(view, moved(0), moved(1), moved(2),
                      [&](T u, T v) { return sampler(view, u, v); });
    }
    *s.voxel(voxel.x, voxel.y, voxel.z) += sum;
}

template <class T> __device__ void follow_exactly(const Moving<T> &a) {
    follow(a, [&](int view, T u, T v) { return a.smearing.sample(view, u, v); });
}

template <class T> __device__ void follow_in_hardware(const Moving<T> &a) {
    follow(a, [&](int view, T u, T v) { return a.layers.fetch(u + 0.5f, v + 0.5f, view); });
}

KERNELS_OF_BOTH_PRECISIONS(follow_exactly, Moving, THREADS)
KERNEL_OF_ONE_PRECISION(follow_in_hardware, f32, float, Moving, THREADS)
