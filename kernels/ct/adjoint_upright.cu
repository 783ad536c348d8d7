// The adjoint of Joseph's projector for upright views. A thread owns two neighbouring lines of
// voxels along y, in one slice. Each panel column that passes them is resampled along y once.
#include "strips.cuh"

// A block's threads along the main axis and across it, and a warp's along the main axis.
constexpr int DEPTH = 16, WIDTH = 8, WARP_DEPTH = 8;
constexpr int LINES = 2, RUN = 16;
// The host sees to this within the volume. A ray beyond it has no weight.
constexpr float MOST_ROWS_A_VOXEL = 65;

using Upright = Gathering<float>;

// A thread's place: its slice, its first line, and which of the pieces along y it has.
template <int MAIN> struct Place {
    int slice, line, level;

    __device__ explicit Place(const Upright &a) {
        const Setting<float> &s = a.setting;
        const Triple<int> size = {s.size[X], 0, s.slices}, first = {0, 0, s.first_slice};
        uint32_t block = a.first_block + blockIdx.x, thread = threadIdx.x;
        slice = split_off(thread, WARP_DEPTH) + first[MAIN];
        line = split_off(thread, WIDTH) * LINES + first[across_axis(MAIN)];
        slice += split_off(block, pieces(size[MAIN], DEPTH)) * DEPTH + thread * WARP_DEPTH;
        line += split_off(block, pieces(size[across_axis(MAIN)], WIDTH * LINES)) * WIDTH * LINES;
        level = block;
    }

    __device__ int x(int offset) const { return MAIN == X ? slice : line + offset; }
    __device__ int z(int offset) const { return MAIN == X ? line + offset : slice; }

    // Adds the sums of voxels from `first_y` to the volume, short of `end_y`.
    template <int COUNT>
    __device__ void add(const Upright &a, const float (&sums)[LINES][COUNT], int first_y,
                        int end_y) const {
#pragma unroll
        for (int i = 0; i < LINES; ++i) {
            float before[COUNT];
#pragma unroll
            for (int j = 0; j < COUNT; ++j) {
                if (a.holds(x(i), z(i)) && first_y + j < end_y) {
                    before[j] = a.voxel(x(i), first_y + j, z(i));
                }
            }
#pragma unroll
            for (int j = 0; j < COUNT; ++j) {
                if (a.holds(x(i), z(i)) && first_y + j < end_y) {
                    a.voxel(x(i), first_y + j, z(i)) = before[j] + sums[i][j];
                }
            }
        }
    }

    // Calls `visit(view, u, ray, pixels)` for each column that may pass, with its ray and pixel at
    // v = 0.
    template <class Visit> __device__ void for_each_column(const Upright &a, Visit visit) const {
        const Setting<float> &s = a.setting;
        if (!a.holds(x(0), z(0)))
            return;
        for (int number = 0; number < s.view_count(); ++number) {
            const RayView<float> &view = s.views[number];
            if (!(view.main_axes() >> MAIN & 1))
                continue;
            const auto seen_at = [&](int offset) {
                return apply<float>(view.matrix[0], x(offset), 0, z(offset)) *
                       reciprocal(apply<float>(view.matrix[2], x(offset), 0, z(offset)));
            };
            const float one = seen_at(-1), other = seen_at(LINES);
            const Pixels columns = a.columns.between(fmin(one, other), fmax(one, other));
            for (int u = columns.first; u <= columns.last; ++u) {
                const Ray<float> ray(view, u, 0, MAIN);
                if (main_axis(s, ray.direction) != MAIN)
                    continue;
                const int64_t top = strip_index(s, number, u + s.columns / 2);
                visit(view, u, ray, a.strips + top + s.rows / 2 * STRIP);
            }
        }
    }

    __device__ float weight(const Upright &a, const Ray<float> &ray, int offset) const {
        const float distance = ray.across().at(slice) - (line + offset);
        return clamped_hat(distance, line + offset, a.setting.size[across_axis(MAIN)]);
    }
};

// The samples of a column, seen from the voxel below a run.
struct Samples {
    const float *pixels;
    // The height of the sample at v = 0 above that voxel.
    float height;
    float pitch, rows_a_voxel;

    // The first v at or above a voxel, plus WHOLE_MAKER.
    __device__ float first_row(int voxel) const {
        return __fmaf_ru(voxel - height, rows_a_voxel, WHOLE_MAKER);
    }
};

// Shares out the samples between each two voxels. There are from LEAST to MOST of them, or if
// GUARDED any number, of which MOST are taken after `skipped`, within the given rows.
template <int LEAST, int MOST, bool GUARDED>
__device__ void resample(const Samples &column, const float (&weights)[LINES],
                         float (&sums)[LINES][RUN], int skipped = 0, float top = 0, float end = 0) {
    const auto first_row = [&](int voxel) {
        return GUARDED ? clamp(column.first_row(voxel), top, end) : column.first_row(voxel);
    };
    const float *pixels = opaque(column.pixels - int64_t(WHOLE_MAKER_BITS) * STRIP);
    float row = first_row(0), carried = 0;
#pragma unroll
    for (int cell = 0; cell <= RUN; ++cell) {
        const float next_row = first_row(cell + 1);
        if (GUARDED)
            row += skipped;
        const float count = next_row - row;
        const float *pixel = pixels + int64_t(__float_as_int(row)) * STRIP;
        float total = 0, moment = 0;
#pragma unroll
        for (int n = 0; n < MOST; ++n) {
            const float value = n < LEAST || count > n ? __ldg(pixel + n * STRIP) : 0;
            total = n == 0 ? value : total + value;
            moment = n <= 1 ? n * value : fma(float(n), value, moment);
        }
        const float fraction = fma(column.pitch, row - WHOLE_MAKER, column.height - cell);
        const float upper =
            MOST == 1 ? fraction * total : fma(fraction, total, column.pitch * moment);
        if (cell > 0) {
            const float value = total - upper + carried;
#pragma unroll
            for (int i = 0; i < LINES; ++i)
                sums[i][cell - 1] = fma(weights[i], value, sums[i][cell - 1]);
        }
        row = next_row, carried = upper;
    }
}

// The voxels that no ray leaves through the top or bottom face near.
template <int MAIN> __device__ void gather_body(const Upright &a) {
    const Setting<float> &s = a.setting;
    const Place<MAIN> place(a);
    const int first_y = SHELL + place.level * RUN;
    const bool is_in_shell = touches_shell(place.slice, 1, s.size[MAIN]) ||
                             touches_shell(place.line, LINES, s.size[across_axis(MAIN)]);
    const float top = WHOLE_MAKER - s.rows / 2, end = top + s.rows;
    float sums[LINES][RUN] = {};
    place.for_each_column(a, [&](const RayView<float> &view, int, const Ray<float> &ray,
                                 const float *pixels) {
        const float share = is_in_shell ? ray.sideways_reach(s.box, view).share(place.slice) : 1;
        float weights[LINES];
#pragma unroll
        for (int i = 0; i < LINES; ++i)
            weights[i] = share * place.weight(a, ray, i);
        const Comb comb(view, ray, place.slice, a.rounder);
        const float rate = reciprocal(comb.pitch);
        const Samples column = {pixels, comb.middle - (first_y - 1), comb.pitch, rate};
        const float lowest = column.first_row(0), highest = column.first_row(RUN + 1);
        if (lowest >= top && highest <= end && rate <= 3) {
            if (rate > 2)
                return resample<2, 3, false>(column, weights, sums);
            if (rate > 1)
                return resample<1, 2, false>(column, weights, sums);
            return resample<0, 1, false>(column, weights, sums);
        }
        for (int skipped = 0;
             skipped < fmin(rate, MOST_ROWS_A_VOXEL) && lowest < end && highest > top;
             skipped += 3) {
            resample<0, 3, true>(column, weights, sums, skipped, top, end);
        }
    });
    place.add(a, sums, first_y, s.size[Y] - SHELL);
}

// The shell's bottom layers, and its top ones.
template <int MAIN> __device__ void gather_caps(const Upright &a) {
    const Setting<float> &s = a.setting;
    const Place<MAIN> place(a);
    const int first_y = place.level * (s.size[Y] - SHELL);
    float sums[LINES][SHELL] = {};
    place.for_each_column(a, [&](const RayView<float> &view, int u, const Ray<float> &ray,
                                 const float *pixels) {
        const Reach<float> sideways = ray.sideways_reach(s.box, view);
        const Comb comb(view, ray, place.slice, a.rounder);
        const float height = comb.middle - first_y, rate = reciprocal(comb.pitch);
        const Pixels rows =
            Pixels::all(s.rows).between((-1 - height) * rate, (SHELL - height) * rate);
        float values[SHELL] = {};
        for (int v = rows.first; v <= rows.last; ++v) {
            const Line<float> upward = Ray<float>(view, u, v, MAIN).upward();
            const float share = sideways.within(s.box, MAIN, Y, upward).share(place.slice);
            const float value = share * __ldg(pixels + v * STRIP);
#pragma unroll
            for (int j = 0; j < SHELL; ++j) {
                const float distance = fma(comb.pitch, float(v), height - j);
                values[j] = fma(value, clamped_hat(distance, first_y + j, s.size[Y]), values[j]);
            }
        }
#pragma unroll
        for (int i = 0; i < LINES; ++i) {
#pragma unroll
            for (int j = 0; j < SHELL; ++j) {
                sums[i][j] = fma(place.weight(a, ray, i), values[j], sums[i][j]);
            }
        }
    });
    place.add(a, sums, first_y, s.size[Y]);
}

#define KERNEL(NAME, FUNCTION)                                                                     \
    extern "C" __global__ void __launch_bounds__(DEPTH *WIDTH, 4)                                  \
        NAME(const __grid_constant__ Upright a) {                                                  \
        FUNCTION(a);                                                                               \
    }

KERNEL(body_along_x, gather_body<X>)
KERNEL(body_along_z, gather_body<Z>)
KERNEL(caps_along_x, gather_caps<X>)
KERNEL(caps_along_z, gather_caps<Z>)
