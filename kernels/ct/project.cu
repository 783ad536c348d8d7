// Joseph's projector for any geometry, and the copy of the volume that it reads.
#include "../common/class.cuh"
#include "packed.cuh"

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
    const int width = a.size[X] + 2 * MARGIN, height = packed_height(a.size[Y]);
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

// Sums the samples of a ray. Lanes keep to the same slice from `together` on.
template <bool MAIN_IS_Y, class T>
__device__ T trace(const Projecting<T> &a, const Ray<T> &ray, Reach<T> reach, int together) {
    const Triple<int> strides = a.strides();
    const uint32_t along = strides[ray.main], sideways = strides[across_axis(ray.main)];
    const uint32_t up = MAIN_IS_Y ? strides.z : 1;
    const uint32_t corner = a.first_voxel() - Cell<T>::BIAS * (sideways + up);
    const Line<T> across = ray.across(), upward = ray.upward();
    const T *beside = opaque(a.packed + sideways);
    const auto sample = [&](int slice, T place) {
        const Cell<T> i = cell_of(across.at(place)), j = cell_of(upward.at(place));
        const uint32_t voxel = corner + slice * along + i.biased * sideways + j.biased * up;
        const T *left = a.packed + voxel, *right = beside + voxel;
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
