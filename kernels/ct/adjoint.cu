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

// A thread's voxels, and a block's threads along x and z.
__device__ constexpr int extent(int axis) { return axis == Y ? 4 : 2; }
constexpr int VOXELS = 16, WIDTH = 8, DEPTH = 16;

__device__ inline Triple<int> member(Triple<int> first, int number) {
    return {first.x + number % 2, first.y + number / 4, first.z + number / 2 % 2};
}

template <class T> struct Range {
    T low = INFINITY, high = -INFINITY;

    __device__ void include(T value) { low = fmin(low, value), high = fmax(high, value); }
    __device__ bool avoids(T radius) const { return low > radius || high < -radius; }
};

struct Footprint {
    Pixels columns, rows;
};

// Holds every ray with this main axis that gives weight to a thread's voxels.
template <int MAIN, class T>
__device__ Footprint footprint(const Setting<T> &s, Pixels columns, const RayView<T> &view,
                               Triple<int> voxel) {
    Range<T> u, v, a_range, b_range, w_range;
#pragma unroll
    for (int corner = 0; corner < 8; ++corner) {
        const auto edge = [&](int axis) {
            const int beyond = axis != MAIN;
            return T(voxel[axis] + (corner >> axis & 1 ? extent(axis) - 1 + beyond : -beyond));
        };
        const T x = edge(X), y = edge(Y), z = edge(Z);
        const T a = apply(view.matrix[0], x, y, z), b = apply(view.matrix[1], x, y, z);
        const T w = apply(view.matrix[2], x, y, z), scale = reciprocal(w);
        u.include(a * scale), v.include(b * scale);
        a_range.include(a), b_range.include(b), w_range.include(w);
    }
    if (!w_range.avoids(T(1e-5))) {
        // Beside the source, voxels are seen by no ray or perhaps by all.
        const T depth = fmax(w_range.high, -w_range.low) + T(1e-5);
        const bool unseen = a_range.avoids(depth * s.columns) || b_range.avoids(depth * s.rows);
        u = v = unseen ? Range<T>() : Range<T>{-INFINITY, INFINITY};
    }
    return {columns.between(u.low, u.high), Pixels::all(s.rows).between(v.low, v.high)};
}

enum class Lead { NOWHERE, PERHAPS, EVERYWHERE };

// Where in a footprint this is the main axis.
template <int MAIN, class T> __device__ Lead lead(const RayView<T> &view, Footprint seen) {
    if (view.main_axes() == 1 << MAIN)
        return Lead::EVERYWHERE;
    constexpr int ACROSS = across_axis(MAIN), UPWARD = upward_axis(MAIN);
    const Triple<T> corner = at_pixel<T>(view.direction, seen.columns.first, seen.rows.first);
    const auto spread = [&](int axis) {
        return fabs(view.direction[1][axis]) * (seen.columns.last - seen.columns.first) +
               fabs(view.direction[2][axis]) * (seen.rows.last - seen.rows.first);
    };
    const auto least = [&](int axis) { return fabs(corner[axis]) - spread(axis); };
    const auto most = [&](int axis) { return (fabs(corner[axis]) + spread(axis)) * T(1.001); };
    if (most(MAIN) < fmax(least(ACROSS), least(UPWARD)))
        return Lead::NOWHERE;
    return least(MAIN) > fmax(most(ACROSS), most(UPWARD)) ? Lead::EVERYWHERE : Lead::PERHAPS;
}

// Only the CAREFUL version clips rays, and skips those with another main axis.
template <int MAIN, bool CAREFUL, class T>
__device__ void add_rays(const Gathering<T> &a, int number, const RayView<T> &view, Footprint seen,
                         Triple<int> first, T (&sums)[VOXELS]) {
    const Setting<T> &s = a.setting;
    const auto weight = [&](Line<T> line, Triple<int> voxel, int axis) {
        const T distance = line.at(voxel[MAIN]) - voxel[axis];
        return CAREFUL ? clamped_hat(distance, voxel[axis], s.size[axis]) : hat(distance);
    };
    for (int column = seen.columns.first; column <= seen.columns.last; ++column) {
        const T *pixel = a.strips + strip_index(s, number, column + s.columns / 2) +
                         (seen.rows.first + s.rows / 2) * STRIP;
        const T u = column, last_v = seen.rows.last;
#pragma unroll 1
        for (T v = seen.rows.first; v <= last_v; ++v, pixel += STRIP) {
            const T value = __ldg(pixel);
            const Ray<T> ray(view, u, v, MAIN);
            if (CAREFUL && main_axis(s, ray.direction) != MAIN)
                continue;
            const Reach<T> reach = CAREFUL ? ray.reach(s.box, view) : Reach<T>();
#pragma unroll
            for (int n = 0; n < VOXELS; ++n) {
                const Triple<int> voxel = member(first, n);
                const T part = (CAREFUL ? value * reach.share(voxel[MAIN]) : value) *
                               weight(ray.across(), voxel, across_axis(MAIN));
                sums[n] = fma(part, weight(ray.upward(), voxel, upward_axis(MAIN)), sums[n]);
            }
        }
    }
}

template <int MAIN, class T>
__device__ void add_view(const Gathering<T> &a, int number, Triple<int> first, bool is_in_shell,
                         T (&sums)[VOXELS]) {
    if (!(a.setting.views[number].main_axes() >> MAIN & 1))
        return;
    const RayView<T> view = a.setting.views[number];
    const Footprint seen = footprint<MAIN>(a.setting, a.columns, view, first);
    const Lead leads = lead<MAIN>(view, seen);
    if (leads == Lead::NOWHERE)
        return;
    if (leads == Lead::PERHAPS || is_in_shell || view.has_source_inside()) {
        add_rays<MAIN, true>(a, number, view, seen, first, sums);
    } else {
        add_rays<MAIN, false>(a, number, view, seen, first, sums);
    }
}

template <class T> __device__ void gather(const Gathering<T> &a) {
    const Setting<T> &s = a.setting;
    uint32_t block = a.first_block + blockIdx.x;
    const int x =
        split_off(block, pieces(s.size[X], WIDTH * extent(X))) * WIDTH + threadIdx.x % WIDTH;
    const int z =
        split_off(block, pieces(s.slices, DEPTH * extent(Z))) * DEPTH + threadIdx.x / WIDTH;
    const Triple<int> first = {x * extent(X), int(block) * extent(Y),
                               s.first_slice + z * extent(Z)};
    const auto touches = [&](int axis) {
        return touches_shell(first[axis], extent(axis), s.size[axis]);
    };
    // A warp that took both paths would take longer than the careful one alone.
    const bool is_in_shell = __any_sync(ALL_LANES, touches(X) || touches(Y) || touches(Z));
    if (!a.holds(first.x, first.z))
        return;
    T sums[VOXELS] = {};
    for (int number = 0; number < s.view_count(); ++number) {
        add_view<X>(a, number, first, is_in_shell, sums);
        add_view<Y>(a, number, first, is_in_shell, sums);
        add_view<Z>(a, number, first, is_in_shell, sums);
    }
#pragma unroll
    for (int n = 0; n < VOXELS; ++n) {
        const Triple<int> voxel = member(first, n);
        if (a.holds(voxel.x, voxel.z) && voxel.y < s.size[Y]) {
            a.voxel(voxel.x, voxel.y, voxel.z) += sums[n];
        }
    }
}

KERNELS_OF_BOTH_PRECISIONS(gather, Gathering, WIDTH *DEPTH, sizeof(T) == 4 ? 5 : 2)
