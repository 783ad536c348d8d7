// The adjoint of Joseph's projector for any geometry. Each voxel gathers from the rays that pass
// it, so sums have a fixed order.
#include "../common/class.cuh"
#include "strips.cuh"

template <class T> struct Weighing {
    Setting<T> setting;
    void *stored;
    T *strips;
    Class stored_class;
};

template <class T> __device__ void weigh(const Weighing<T> &a) {
    const Setting<T> &s = a.setting;
    const int64_t index = thread_index();
    const int64_t line = index / s.columns;
    const int column = index - line * s.columns;
    const int number = uint32_t(line) / s.rows, stored = uint32_t(line) % s.rows;
    if (number >= s.view_count())
        return;
    const RayView<T> &view = s.views[number];
    const int row = stored_row(s, view, stored);
    const T step = ray_of<T>(s, view, column - s.columns / 2, row - s.rows / 2).step(s);
    const T value = for_class(a.stored_class, a.stored, [&](auto *all) { return T(all[index]); });
    a.strips[strip_index(s, number, column) + row * STRIP] = value * step;
}

KERNELS_OF_BOTH_PRECISIONS(weigh, Weighing, 256)

// A thread's voxels along y, and a block's threads along x and z.
constexpr int RUN = 4, WIDTH = 16, DEPTH = 16;

template <class T> struct Range {
    T low = INFINITY, high = -INFINITY;

    __device__ void include(T value) { low = fmin(low, value), high = fmax(high, value); }
    __device__ bool avoids(T radius) const { return low > radius || high < -radius; }
};

struct Footprint {
    Pixels columns, rows;
};

// Holds every ray with this main axis that gives weight to a run.
template <int MAIN, class T>
__device__ Footprint footprint(const Setting<T> &s, const RayView<T> &view, Triple<int> voxel) {
    Range<T> u, v, a_range, b_range, w_range;
#pragma unroll
    for (int corner = 0; corner < 8; ++corner) {
        if (MAIN != Y && corner >> MAIN & 1)
            continue;
        const auto edge = [&](int axis, int extent) {
            const int beyond = axis != MAIN;
            return T(voxel[axis] + (corner >> axis & 1 ? extent - 1 + beyond : -beyond));
        };
        const T x = edge(X, 1), y = edge(Y, RUN), z = edge(Z, 1);
        const T a = apply(view.matrix[0], x, y, z), b = apply(view.matrix[1], x, y, z);
        const T w = apply(view.matrix[2], x, y, z), scale = reciprocal(w);
        u.include(a * scale), v.include(b * scale);
        a_range.include(a), b_range.include(b), w_range.include(w);
    }
    if (!w_range.avoids(T(1e-5))) {
        // Beside the source, a run is seen by no ray or perhaps by all.
        const T depth = fmax(w_range.high, -w_range.low) + T(1e-5);
        const bool unseen = a_range.avoids(depth * s.columns) || b_range.avoids(depth * s.rows);
        u = v = unseen ? Range<T>() : Range<T>{-INFINITY, INFINITY};
    }
    return {Pixels(u.low, u.high, s.columns), Pixels(v.low, v.high, s.rows)};
}

// False only if another axis is the main one all over the footprint.
template <int MAIN, class T> __device__ bool may_lead(const RayView<T> &view, Footprint seen) {
    const Triple<T> corner = at_pixel<T>(view.direction, seen.columns.first, seen.rows.first);
    const auto spread = [&](int axis) {
        return fabs(view.direction[1][axis]) * (seen.columns.last - seen.columns.first) +
               fabs(view.direction[2][axis]) * (seen.rows.last - seen.rows.first);
    };
    const auto least = [&](int axis) { return fabs(corner[axis]) - spread(axis); };
    return (fabs(corner[MAIN]) + spread(MAIN)) * T(1.001) >=
           fmax(least(across_axis(MAIN)), least(upward_axis(MAIN)));
}

template <int MAIN, bool CLIPPED, class T>
__device__ void add_rays(const Gathering<T> &a, int number, const RayView<T> &view, Footprint seen,
                         Triple<int> first, T (&sums)[RUN]) {
    constexpr int ACROSS = across_axis(MAIN), UPWARD = upward_axis(MAIN);
    const Setting<T> &s = a.setting;
    const auto weight = [&](Line<T> line, Triple<int> voxel, int axis) {
        const T distance = line.at(voxel[MAIN]) - voxel[axis];
        return CLIPPED ? clamped_hat(distance, voxel[axis], s.size[axis]) : hat(distance);
    };
    for (int column = seen.columns.first; column <= seen.columns.last; ++column) {
        const T *pixel = a.strips + strip_index(s, number, column + s.columns / 2) +
                         (seen.rows.first + s.rows / 2) * STRIP;
        const T u = column, last_v = seen.rows.last;
#pragma unroll 2
        for (T v = seen.rows.first; v <= last_v; ++v, pixel += STRIP) {
            const Ray<T> ray(view, u, v, MAIN);
            const T value = __ldg(pixel);
            const bool leads = main_axis(s, ray.direction) == MAIN;
            const Reach<T> reach = CLIPPED ? ray.reach(s.box, view) : Reach<T>();
#pragma unroll
            for (int j = 0; j < RUN; ++j) {
                const Triple<int> voxel = {first.x, first.y + j, first.z};
                T part = value * weight(ray.across(), voxel, ACROSS);
                if (CLIPPED)
                    part *= reach.share(voxel[MAIN]);
                if (leads)
                    sums[j] = fma(part, weight(ray.upward(), voxel, UPWARD), sums[j]);
            }
        }
    }
}

template <int MAIN, class T>
__device__ void add_view(const Gathering<T> &a, int number, Triple<int> first, bool is_in_shell,
                         T (&sums)[RUN]) {
    if (!(a.setting.views[number].main_axes() >> MAIN & 1))
        return;
    const RayView<T> view = a.setting.views[number];
    const Footprint seen = footprint<MAIN>(a.setting, view, first);
    if (view.main_axes() != 1 << MAIN && !may_lead<MAIN>(view, seen))
        return;
    if (is_in_shell || view.has_source_inside()) {
        add_rays<MAIN, true>(a, number, view, seen, first, sums);
    } else {
        add_rays<MAIN, false>(a, number, view, seen, first, sums);
    }
}

template <class T> __device__ void gather(const Gathering<T> &a) {
    const Setting<T> &s = a.setting;
    // A warp is 8 by 4, so that few of them meet the shell.
    uint32_t block = a.first_block + blockIdx.x, thread = threadIdx.x;
    int x = split_off(thread, 8), z = split_off(thread, DEPTH);
    x += split_off(block, pieces(s.size[X], WIDTH)) * WIDTH + thread * 8;
    z += split_off(block, pieces(s.slices, DEPTH)) * DEPTH + s.first_slice;
    const int y = block * RUN;
    const bool is_in_shell =
        __any_sync(ALL_LANES, touches_shell(x, 1, s.size[X]) || touches_shell(y, RUN, s.size[Y]) ||
                                  touches_shell(z, 1, s.size[Z]));
    if (!a.holds(x, z))
        return;
    T sums[RUN] = {};
    for (int number = 0; number < s.view_count(); ++number) {
        add_view<X>(a, number, {x, y, z}, is_in_shell, sums);
        add_view<Y>(a, number, {x, y, z}, is_in_shell, sums);
        add_view<Z>(a, number, {x, y, z}, is_in_shell, sums);
    }
#pragma unroll
    for (int j = 0; j < RUN; ++j) {
        if (y + j < s.size[Y])
            a.voxel(x, y + j, z) += sums[j];
    }
}

KERNELS_OF_BOTH_PRECISIONS(gather, Gathering, WIDTH *DEPTH, sizeof(T) == 4 ? 3 : 1)
