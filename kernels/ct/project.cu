// Joseph's projector. It reads a copy of the volume in which y runs fastest, so that a warp of
// rays from one panel column reads neighbouring words.
#include "../common/class.cuh"
#include "rays.cuh"

// The copy repeats the faces this often, which clamps the samples beyond them.
constexpr int MARGIN = 2;
constexpr int TILE = 32, TILE_WARPS = 8;

template <class T> struct Packing {
    // Holds the slices from `first_stored`.
    void *stored;
    // Gets the slices from `first_slice`, which may lie beyond the volume.
    T *packed;
    Class stored_class;
    int size[3];
    int first_stored, first_slice;
};

template <class T> __device__ void pack(const Packing<T> &a) {
    __shared__ T tile[TILE][TILE + 1];
    const int width = a.size[X] + 2 * MARGIN, height = a.size[Y] + 2 * MARGIN;
    uint32_t block = blockIdx.x;
    const int x0 = split_off(block, pieces(width, TILE)) * TILE;
    const int y0 = split_off(block, pieces(height, TILE)) * TILE;
    const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    const auto inside = [&](int index, int axis) { return min(max(index, 0), a.size[axis] - 1); };
    const int64_t slice = inside(a.first_slice + int(block), Z) - a.first_stored;
    for_class(a.stored_class, a.stored, [&](auto *stored) {
        for (int y = warp; y < TILE; y += TILE_WARPS) {
            const int64_t row = slice * a.size[Y] + inside(y0 + y - MARGIN, Y);
            tile[y][lane] = stored[row * a.size[X] + inside(x0 + lane - MARGIN, X)];
        }
    });
    __syncthreads();
    for (int x = warp; x < TILE && x0 + x < width && y0 + lane < height; x += TILE_WARPS) {
        a.packed[(int64_t(block) * width + x0 + x) * height + y0 + lane] = tile[lane][x];
    }
}

KERNELS_OF_BOTH_PRECISIONS(pack, Packing, TILE_WARPS *WARP)

template <class T> struct Projecting {
    uint32_t first_block;
    uint32_t accumulates;
    Setting<T> setting;
    // Fewer than 2^31 values.
    const T *packed;
    T *projections;
    // A warp of the general kernel spans 2^row_bits rows.
    int row_bits;
    float rounder;

    __device__ Triple<int> strides() const {
        const int height = setting.size[Y] + 2 * MARGIN;
        return {height, 1, height * (setting.size[X] + 2 * MARGIN)};
    }

    // The index of voxel (0, 0, 0). Sums with it may wrap on the way to a valid index.
    __device__ uint32_t first_voxel() const {
        const Triple<int> stride = strides();
        return MARGIN * (stride.x + stride.y) + uint32_t(MARGIN - setting.first_slice) * stride.z;
    }

    __device__ void store(int view, int column, int row, T value) const {
        const int64_t line = int64_t(view) * setting.rows;
        T &pixel =
            projections[(line + stored_row(setting, setting.views[view], row)) * setting.columns +
                        column];
        pixel = accumulates ? pixel + value : value;
    }
};

// The least value that any lane holds.
__device__ inline int warp_min(int value) {
#pragma unroll
    for (int step = 1; step < WARP; step *= 2) {
        value = min(value, __shfl_xor_sync(ALL_LANES, value, step));
    }
    return value;
}

__device__ inline int warp_max(int value) { return -warp_min(-value); }

constexpr int NO_SLICE = 1 << 20;

// Sums the samples of a ray. Lanes keep to the same slice from `together` on.
template <bool MAIN_IS_Y, class T>
__device__ T trace(const Projecting<T> &a, const Ray<T> &ray, Reach<T> reach, int together) {
    const Triple<int> strides = a.strides();
    const uint32_t along = strides[ray.main], sideways = strides[across_axis(ray.main)];
    const uint32_t up = MAIN_IS_Y ? strides.z : 1, first_voxel = a.first_voxel();
    const Line<T> across = ray.across(), upward = ray.upward();
    const auto sample = [&](int slice, T place) {
        const Cell<T> i = cell_of(across.at(place)), j = cell_of(upward.at(place));
        const T *left =
            a.packed + (first_voxel + slice * along + i.index * sideways + j.index * up);
        const T *right = left + sideways;
        return blend(blend(__ldg(left), __ldg(left + up), j.fraction),
                     blend(__ldg(right), __ldg(right + up), j.fraction), i.fraction);
    };
    const int first = reach.first_slice(), last = reach.last_slice();
    T sum = reach.share(first) * sample(first, first);
    int slice = first + 1;
    for (; slice < min(together, last); ++slice)
        sum += sample(slice, slice);
    __syncwarp(__activemask());
    T place = slice;
#pragma unroll 4
    for (; slice < last; ++slice, ++place)
        sum += sample(slice, place);
    return last > first ? fma(reach.share(last), sample(last, last), sum) : sum;
}

constexpr int RAY_WARPS = 16;

// One ray to a thread.
template <class T> __device__ void project(const Projecting<T> &a) {
    const Setting<T> &s = a.setting;
    const int rows = 1 << a.row_bits, columns = RAY_WARPS * WARP >> a.row_bits;
    // Views vary fastest: neighbouring ones read much the same voxels.
    uint32_t block = a.first_block + blockIdx.x;
    const int number = split_off(block, s.view_count());
    const int column =
        split_off(block, pieces(s.columns, columns)) * columns + (threadIdx.x >> a.row_bits);
    const int row = block * rows + threadIdx.x % rows;
    const RayView<T> &view = s.views[number];
    const Ray<T> ray = ray_of<T>(s, view, column - s.columns / 2, row - s.rows / 2);
    const Reach<T> reach = ray.reach(s.box, view);
    const bool exists = column < s.columns && row < s.rows;
    const bool hits = exists && !reach.is_empty() && reach.first_slice() <= reach.last_slice();
    const int together = warp_max(hits ? reach.first_slice() + 1 : 0);
    T sum = 0;
    if (hits) {
        sum = ray.main == Y ? trace<true>(a, ray, reach, together)
                            : trace<false>(a, ray, reach, together);
        sum *= ray.step(s);
    }
    if (exists)
        a.store(number, column, row, sum);
}

KERNELS_OF_BOTH_PRECISIONS(project, Projecting, RAY_WARPS *WARP, sizeof(T) == 4 ? 2 : 1)

constexpr int COLUMN_WARPS = 16, RAYS_A_LANE = 8;

// Where the rays of a warp cross one slice.
struct alignas(16) Crossing {
    uint32_t first_voxel;
    // The y of the first ray beyond that voxel, and the pitch, in fixed point.
    uint32_t start, pitch;
    float across_fraction;
};

__device__ inline Crossing crossing(const Projecting<float> &a, const RayView<float> &view,
                                    const Ray<float> &column, int slice, float first_row) {
    constexpr float UNIT = 1 << Comb::FRACTION_BITS;
    const Triple<int> strides = a.strides();
    const Comb comb(view, column, slice, a.rounder);
    const Cell<float> i = cell_of(column.across().at(slice));
    const float below = floorf(fma(comb.pitch, first_row, comb.middle)) - 1;
    return {a.first_voxel() + uint32_t(slice) * strides[column.main] +
                uint32_t(i.index) * strides[across_axis(column.main)] + int(below),
            uint32_t(fma(comb.pitch, first_row, comb.middle - below) * UNIT),
            uint32_t(comb.pitch * UNIT), i.fraction};
}

__device__ inline float sample(const float *left_base, const float *right_base, Crossing crossing,
                               uint32_t row) {
    constexpr uint32_t FRACTION = (1 << Comb::FRACTION_BITS) - 1, BITS_OF_TWO = 0x40000000;
    const uint32_t y = crossing.start + row * crossing.pitch;
    const uint32_t voxel = crossing.first_voxel + (y >> Comb::FRACTION_BITS);
    const float *left = left_base + voxel, *right = right_base + voxel;
    const float fraction = __uint_as_float(y & FRACTION | BITS_OF_TWO) - 2;
    return blend(blend(__ldg(left), __ldg(right), crossing.across_fraction),
                 blend(__ldg(left + 1), __ldg(right + 1), crossing.across_fraction), fraction);
}

// A warp takes many rays of one column of an upright view, which share their path in x and z.
extern "C" __global__ void __launch_bounds__(COLUMN_WARPS *WARP, 2)
    project_upright(const __grid_constant__ Projecting<float> a) {
    __shared__ Crossing all_crossings[COLUMN_WARPS][WARP];
    const Setting<float> &s = a.setting;
    const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    uint32_t block = a.first_block + blockIdx.x;
    const int number = split_off(block, s.view_count());
    const int column = split_off(block, pieces(s.columns, COLUMN_WARPS)) * COLUMN_WARPS + warp;
    const int first_row = block * RAYS_A_LANE * WARP;
    if (column >= s.columns)
        return;
    const RayView<float> &view = s.views[number];
    const float u = column - s.columns / 2, first_v = first_row - s.rows / 2;
    const Ray<float> middle = ray_of(s, view, u, 0.0f);

    // Every ray has a whole sample in each slice between `latest` and `earliest`.
    int first = NO_SLICE, last = -1, latest = -1, earliest = NO_SLICE;
    Reach<float> reaches[RAYS_A_LANE];
    float sums[RAYS_A_LANE] = {};
#pragma unroll
    for (int r = 0; r < RAYS_A_LANE; ++r) {
        const int row = r * WARP + lane;
        reaches[r] = Ray<float>(view, u, first_v + row, middle.main).reach(s.box, view);
        if (reaches[r].is_empty()) {
            latest = NO_SLICE;
            continue;
        }
        const int from = reaches[r].first_slice(), to = reaches[r].last_slice();
        first = min(first, from), latest = max(latest, from);
        last = max(last, to), earliest = min(earliest, to);
    }
    first = warp_min(first), latest = warp_max(latest);
    last = warp_max(last), earliest = warp_min(earliest);

    Crossing *crossings = all_crossings[warp];
    const float *right = a.packed + a.strides()[across_axis(middle.main)];
    for (int start = first; start <= last; start += WARP) {
        __syncwarp();
        crossings[lane] = crossing(a, view, middle, start + lane, first_v);
        __syncwarp();
        for (int slice = start; slice <= min(last, start + WARP - 1); ++slice) {
            const Crossing here = crossings[slice - start];
            if (slice > latest && slice < earliest) {
#pragma unroll
                for (int r = 0; r < RAYS_A_LANE; ++r) {
                    sums[r] += sample(a.packed, right, here, r * WARP + lane);
                }
                continue;
            }
#pragma unroll
            for (int r = 0; r < RAYS_A_LANE; ++r) {
                const float share = reaches[r].share(slice);
                // A ray with no share reads a voxel that exists instead, so that no branch is
                // needed.
                const Crossing safe = share > 0 ? here : Crossing{0, 0, 0, here.across_fraction};
                const float value = sample(a.packed, right, safe, r * WARP + lane);
                if (share > 0)
                    sums[r] = fma(share, value, sums[r]);
            }
        }
    }
#pragma unroll
    for (int r = 0; r < RAYS_A_LANE; ++r) {
        const int row = r * WARP + lane;
        const float step = Ray<float>(view, u, first_v + row, middle.main).step(s);
        if (first_row + row < s.rows)
            a.store(number, column, first_row + row, sums[r] * step);
    }
}
