// The weights of Joseph's method. Projector and adjoint both get them from here, through explicit
// fused operations, so that they agree to the last bit whatever the compiler does around them.
#pragma once

#include "../common/texture.cuh"
#include "arithmetic.cuh"

constexpr int X = 0, Y = 1, Z = 2;

// Pixels count from the panel's middle one, and everything else is in voxel indices.
template <class T> struct alignas(16) RayView {
    T matrix[3][4];
    // At pixel (0, 0), then the changes with u and with v.
    T point[3][3];
    T direction[3][3];
    T source;
    T flags;

    // A bit for each axis that may be some ray's main axis.
    __device__ int main_axes() const { return int(flags) & 7; }
    // Rows count backwards, so that v rises with y.
    __device__ bool is_mirrored() const { return int(flags) & 8; }
    __device__ bool has_source_inside() const { return int(flags) & 16; }
};

// What rays are clipped to.
template <class T> struct Box {
    T low[3], high[3];
    // A ray whose slope is below `flat_slope` of its main axis is wholly inside or outside.
    T flat_low[3], flat_high[3], flat_slope[3];
};

template <class T> struct Setting {
    ViewTable<RayView<T>> views;
    Box<T> box;
    T spacing[3];
    T main_axis_margin;
    int size[3];
    int columns, rows;
    int first_slice, slices;

    __device__ int view_count() const { return views.views; }
};

template <class T> struct Triple {
    T x, y, z;
    __device__ T operator[](int axis) const { return axis == X ? x : axis == Y ? y : z; }
};

template <class T> __device__ Triple<T> at_pixel(const T (&parts)[3][3], T u, T v) {
    const auto along = [&](int i) { return fma(v, parts[2][i], fma(u, parts[1][i], parts[0][i])); };
    return {along(X), along(Y), along(Z)};
}

template <class T> __device__ int main_axis(const Setting<T> &s, Triple<T> direction) {
    const bool y_wins = fabs(direction.y) > fabs(direction.x) * s.main_axis_margin;
    const T best = fabs(y_wins ? direction.y : direction.x);
    return fabs(direction.z) > best * s.main_axis_margin ? Z : y_wins ? Y : X;
}

// The two axes within a slice.
__device__ constexpr int across_axis(int main) { return main == X ? Z : X; }
__device__ constexpr int upward_axis(int main) { return main == Y ? Z : Y; }

// One coordinate of a ray, as a function of the slice.
template <class T> struct Line {
    T origin, slope;
    __device__ T at(T slice) const { return fma(slice, slope, origin); }
};

// The part of a ray that counts, along its main axis.
template <class T> struct Reach {
    T near, far;

    __device__ bool is_empty() const { return !(near < far); }
    __device__ int first_slice() const { return int(floor(near + T(0.5))); }
    __device__ int last_slice() const { return int(ceil(far - T(0.5))); }

    __device__ T share(T slice) const {
        return saturate(fmin(slice + T(0.5), far) - fmax(slice - T(0.5), near));
    }

    __device__ Reach within(const Box<T> &box, int main, int axis, Line<T> line) const {
        constexpr Reach NONE = {1, 0};
        // Overflow must not pass for a hit.
        if (!(fabs(line.origin) < T(1e6) && fabs(line.slope) < T(1.001)))
            return NONE;
        if (fabs(line.slope) < box.flat_slope[main]) {
            const bool inside =
                line.origin >= box.flat_low[axis] && line.origin < box.flat_high[axis];
            return inside ? *this : NONE;
        }
        const T rate = reciprocal(line.slope);
        const T one = (box.low[axis] - line.origin) * rate;
        const T other = (box.high[axis] - line.origin) * rate;
        return {fmax(near, fmin(one, other)), fmin(far, fmax(one, other))};
    }
};

template <class T> struct Ray {
    int main;
    Triple<T> point, direction;
    T rate;

    __device__ Ray(const RayView<T> &view, T u, T v, int main)
        : main(main), point(at_pixel(view.point, u, v)), direction(at_pixel(view.direction, u, v)),
          rate(reciprocal(direction[main])) {}

    __device__ Line<T> line(int axis) const {
        const T slope = direction[axis] * rate;
        return {fma(-point[main], slope, point[axis]), slope};
    }

    __device__ Line<T> across() const { return line(across_axis(main)); }
    __device__ Line<T> upward() const { return line(upward_axis(main)); }

    // Without regard to the upward axis.
    __device__ Reach<T> sideways_reach(const Box<T> &box, const RayView<T> &view) const {
        const T source = fma(view.source, direction[main], point[main]);
        const T low = box.low[main], high = box.high[main];
        const Reach<T> ahead = direction[main] > 0 ? Reach<T>{fmax(low, source), high}
                                                   : Reach<T>{low, fmin(high, source)};
        return ahead.within(box, main, across_axis(main), across());
    }

    __device__ Reach<T> reach(const Box<T> &box, const RayView<T> &view) const {
        return sideways_reach(box, view).within(box, main, upward_axis(main), upward());
    }

    // In millimetres from slice to slice.
    __device__ T step(const Setting<T> &s) const {
        const T x = direction.x * rate * s.spacing[X], y = direction.y * rate * s.spacing[Y];
        const T z = direction.z * rate * s.spacing[Z];
        const T length = sqrt(fma(x, x, fma(y, y, z * z)));
        // Rounding can leave a ray with no direction.
        return isfinite(length) ? length : 0;
    }
};

template <class T> __device__ Ray<T> ray_of(const Setting<T> &s, const RayView<T> &view, T u, T v) {
    return Ray<T>(view, u, v, main_axis(s, at_pixel(view.direction, u, v)));
}

// Where a row lies in the projections.
template <class T> __device__ int stored_row(const Setting<T> &s, const RayView<T> &view, int row) {
    return view.is_mirrored() ? s.rows - 1 - row : row;
}

// The weight of a voxel for a sample at this distance, which is first clamped to the volume.
template <class T> __device__ T clamped_hat(T distance, int voxel, int size) {
    return hat(clamp(distance, T(-voxel), T(size - 1 - voxel)));
}

// Samples that are cut short or clamped touch only this many layers of voxels under each face.
constexpr int SHELL = 2;

__device__ inline bool touches_shell(int first, int count, int size) {
    return first < SHELL || first + count > size - SHELL;
}

// In an upright view, the rays of one column cross a slice at y = middle + v * pitch. Both numbers
// are rounded so that such sums can be formed exactly.
struct Comb {
    static constexpr int FRACTION_BITS = 22;
    float middle, pitch;

    // `column` is the ray at v = 0, and adding `rounder` drops the low bits of a y.
    __device__ Comb(const RayView<float> &view, const Ray<float> &column, float slice,
                    float rounder) {
        const float t = (slice - column.point[column.main]) * column.rate;
        middle = (fma(t, column.direction.y, column.point.y) + rounder) - rounder;
        pitch = (fma(t, view.direction[2][Y], view.point[2][Y]) + 2.0f) - 2.0f;
    }
};
