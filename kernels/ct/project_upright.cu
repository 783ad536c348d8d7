// Joseph's projector for upright views. A warp takes many rays of one panel column, which share
// their path in x and z: in each slice, they pass between the same two lines of voxels.
#include "packed.cuh"

constexpr int WARPS = 16, RAYS_A_LANE = 8, RAYS = RAYS_A_LANE * WARP;
// Rays that span no more voxels than this blend their two lines once, in shared memory.
constexpr int SPAN = 2 * WARP * CHUNK;
constexpr int FRACTION_BITS = Comb::FRACTION_BITS;

// Where the rays of a warp cross one slice.
struct alignas(16) Crossing {
    // At the start of a chunk.
    uint32_t first_voxel;
    // The y of the first ray beyond that voxel, and the pitch, in fixed point.
    uint32_t start, pitch;
    float across_fraction;

    __device__ uint32_t y(uint32_t row) const { return start + row * pitch; }
    __device__ uint32_t voxels() const { return (y(RAYS - 1) >> FRACTION_BITS) + 2; }
};

__device__ inline float fraction_of(uint32_t y) {
    constexpr uint32_t BITS_OF_TWO = 0x40000000;
    return __uint_as_float(masked_or(y, (1 << FRACTION_BITS) - 1, BITS_OF_TWO)) - 2;
}

// The rays of a warp. Rows count from its first.
struct Column {
    const Projecting<float> &a;
    const RayView<float> &view;
    float u, first_v;
    Ray<float> middle;
    const float *right;

    __device__ Column(const Projecting<float> &a, int number, int column, int first_row)
        : a(a), view(a.setting.views[number]), u(column - a.setting.columns / 2),
          first_v(first_row - a.setting.rows / 2), middle(ray_of(a.setting, view, u, 0.0f)),
          right(opaque(a.packed + a.strides()[across_axis(middle.main)])) {}

    __device__ Ray<float> ray(int row) const { return {view, u, first_v + row, middle.main}; }

    __device__ Crossing crossing(int slice) const {
        constexpr float UNIT = 1 << FRACTION_BITS;
        const Triple<int> strides = a.strides();
        const Comb comb(view, middle, slice, a.rounder);
        const Cell<float> i = cell_of(middle.across().at(slice));
        const int below = int(floorf(fma(comb.pitch, first_v, comb.middle))) - 1;
        const uint32_t voxel = a.first_voxel() + uint32_t(slice) * strides[middle.main] +
                               uint32_t(i.index()) * strides[across_axis(middle.main)] + below;
        const uint32_t start = fma(comb.pitch, first_v, comb.middle - below) * UNIT;
        return {voxel - voxel % CHUNK, start + (voxel % CHUNK << FRACTION_BITS),
                uint32_t(comb.pitch * UNIT), i.fraction};
    }

    // One sample, straight from the volume.
    __device__ float sample(Crossing here, uint32_t row) const {
        const uint32_t voxel = here.first_voxel + (here.y(row) >> FRACTION_BITS);
        const float *one = a.packed + voxel, *other = right + voxel;
        return blend(blend(__ldg(one), __ldg(other), here.across_fraction),
                     blend(__ldg(one + 1), __ldg(other + 1), here.across_fraction),
                     fraction_of(here.y(row)));
    }

    // Parts of a line that lie beyond the volume get other voxels, which no ray uses.
    __device__ void blend_lines(Crossing here, uint32_t last_chunk, uint32_t line,
                                uint32_t own_start) const {
        float4 one[2], other[2];
        const auto start = [&](int n) { return own_start + n * WARP * CHUNK; };
        const auto is_needed = [&](int n) { return start(n) < here.voxels(); };
#pragma unroll
        for (int n = 0; n < 2; ++n) {
            const uint32_t voxel = min(here.first_voxel + start(n), last_chunk);
            if (n == 0 || is_needed(n)) {
                one[n] = __ldg(reinterpret_cast<const float4 *>(a.packed + voxel));
                other[n] = __ldg(reinterpret_cast<const float4 *>(right + voxel));
            }
        }
#pragma unroll
        for (int n = 0; n < 2; ++n) {
            const float f = here.across_fraction;
            if (n == 0 || is_needed(n)) {
                *at_shared<float4>(line + start(n) * sizeof(float)) = {
                    blend(one[n].x, other[n].x, f), blend(one[n].y, other[n].y, f),
                    blend(one[n].z, other[n].z, f), blend(one[n].w, other[n].w, f)};
            }
        }
    }
};

// The slices in which a ray has whole samples: all of its own but the first and the last.
struct Whole {
    // Both halves fit, as no side has more than 2^16 voxels.
    uint32_t start : 16, count : 16;

    // A bit for each of 32 slices.
    __device__ uint32_t mask(int first_slice) const {
        const auto before = [&](int slice) {
            return __funnelshift_lc(~0u, 0, max(slice - first_slice, 0));
        };
        return before(start + count) & ~before(start);
    }
};

// Adds the samples of `count` slices. Unless `IS_FULL`, only those of the rays' masks.
template <bool IS_FULL>
__device__ void add_blended(const Column &column, const Crossing *crossings, int count,
                            const uint32_t (&masks)[RAYS_A_LANE], uint32_t line,
                            float (&sums)[RAYS_A_LANE]) {
    const Projecting<float> &a = column.a;
    const uint32_t last_chunk = a.strides().z * (a.setting.slices + 2 * MARGIN) -
                                a.strides()[across_axis(column.middle.main)] - CHUNK;
    const uint32_t own_start = opaque(threadIdx.x % WARP * CHUNK);
#pragma unroll 1
    for (int n = 0; n < count; ++n) {
        const Crossing here = crossings[n];
        column.blend_lines(here, last_chunk, line, own_start);
        __syncwarp();
        uint32_t y = here.y(own_start / CHUNK);
#pragma unroll
        for (int r = 0; r < RAYS_A_LANE; ++r, y += WARP * here.pitch) {
            constexpr uint32_t BYTES = (SPAN - 1) * sizeof(float);
            const float *below = at_shared<float>(masked_or(y >> (FRACTION_BITS - 2), BYTES, line));
            const float value = blend(below[0], below[1], fraction_of(y));
            if (IS_FULL || masks[r] & 1 << n)
                sums[r] += value;
        }
        __syncwarp();
    }
}

__device__ inline void add_directly(const Column &column, const Crossing *crossings, int count,
                                    const uint32_t (&masks)[RAYS_A_LANE],
                                    float (&sums)[RAYS_A_LANE]) {
#pragma unroll 1
    for (int n = 0; n < count; ++n) {
        const Crossing here = crossings[n];
#pragma unroll
        for (int r = 0; r < RAYS_A_LANE; ++r) {
            // A ray with no sample here reads a voxel that exists, so that no branch is needed.
            const bool exists = masks[r] & 1 << n;
            const float value =
                column.sample(exists ? here : Crossing{}, r * WARP + threadIdx.x % WARP);
            if (exists)
                sums[r] += value;
        }
    }
}

extern "C" __global__ void __launch_bounds__(WARPS *WARP, 2)
    project_upright(const __grid_constant__ Projecting<float> a) {
    __shared__ Crossing crossings[WARPS][WARP];
    // Aligned so that an offset can be set into a line's address.
    __shared__ alignas(SPAN * sizeof(float)) float lines[WARPS][SPAN];
    __shared__ union {
        Whole whole;
        float sum;
    } of_rays[RAYS_A_LANE][WARPS * WARP];
    const Setting<float> &s = a.setting;
    const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    // Views vary fastest: neighbouring ones read much the same voxels.
    uint32_t block = a.first_block + blockIdx.x;
    const int number = split_off(block, s.view_count());
    const int u = split_off(block, pieces(s.columns, WARPS)) * WARPS + warp;
    const int first_row = block * RAYS;
    if (u >= s.columns)
        return;
    const Column column(a, number, u, first_row);

    int start = 1 << 20, end = 0;
#pragma unroll 1
    for (int r = 0; r < RAYS_A_LANE; ++r) {
        const Reach<float> reach = column.ray(r * WARP + lane).reach(s.box, column.view);
        const int first = reach.first_slice() + 1, last = reach.last_slice();
        const bool has_whole = !reach.is_empty() && first < last;
        of_rays[r][threadIdx.x].whole =
            has_whole ? Whole{uint32_t(first), uint32_t(last - first)} : Whole{};
        if (has_whole)
            start = min(start, first), end = max(end, last);
    }
    start = warp_min(start), end = warp_max(end);

    const uint32_t line = opaque(shared_address(lines[warp]));
    float sums[RAYS_A_LANE] = {};
    for (; start < end; start += WARP) {
        const int count = min(WARP, end - start);
        const Crossing own = column.crossing(start + min(lane, count - 1));
        uint32_t masks[RAYS_A_LANE], common = ~0u;
#pragma unroll
        for (int r = 0; r < RAYS_A_LANE; ++r)
            common &= masks[r] = of_rays[r][threadIdx.x].whole.mask(start);
        crossings[warp][lane] = own;
        __syncwarp();
        if (__any_sync(ALL_LANES, own.voxels() > SPAN)) {
            add_directly(column, crossings[warp], count, masks, sums);
        } else if (__all_sync(ALL_LANES, __popc(common) == count)) {
            add_blended<true>(column, crossings[warp], count, masks, line, sums);
        } else {
            add_blended<false>(column, crossings[warp], count, masks, line, sums);
        }
        __syncwarp();
    }

    // The first and the last sample of each ray are cut short. The sums wait in shared memory, so
    // that this need not be unrolled.
#pragma unroll
    for (int r = 0; r < RAYS_A_LANE; ++r)
        of_rays[r][threadIdx.x].sum = sums[r];
#pragma unroll 1
    for (int row = lane; row < min(RAYS, s.rows - first_row); row += WARP) {
        const Ray<float> ray = column.ray(row);
        const Reach<float> reach = ray.reach(s.box, column.view);
        const int first = reach.first_slice(), last = reach.last_slice();
        float sum = of_rays[row / WARP][threadIdx.x].sum;
        for (int slice = first; !reach.is_empty() && slice <= last; slice += max(last - first, 1)) {
            sum = fma(reach.share(slice), column.sample(column.crossing(slice), row), sum);
        }
        a.store(number, u, first_row + row, sum * ray.step(s));
    }
}
