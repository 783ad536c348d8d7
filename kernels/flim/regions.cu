// The summed decays of regions, one warp to a region's bin. See crates/flim/src/regions.
#include "flim/cube.cuh"

struct RegionSums {
    Cube cube;
    const int64_t *members; // the cube's pixels, region after region
    const int64_t *bounds;  // region k's members are those from bounds[k] to before bounds[k + 1]
    double *sums;           // regions x bins
    int64_t regions;
};

extern "C" __global__ void sum_regions(RegionSums a) {
    const int64_t warp = thread_index() / WARP, lane = threadIdx.x % WARP;
    if (warp >= a.regions * a.cube.bins) {
        return;
    }
    const int64_t region = warp % a.regions, plane = warp / a.regions * a.cube.pixels;
    const int64_t end = a.bounds[region + 1];
    double sum = 0.0;
    a.cube.with_counts([&](const auto *counts) {
        for (int64_t member = a.bounds[region] + lane; member < end; member += WARP) {
            const double count = double(counts[plane + a.members[member]]);
            sum += isfinite(count) ? count : 0.0;
        }
    });
    for (int distance = WARP / 2; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(ALL_LANES, sum, distance);
    }
    if (lane == 0) {
        a.sums[warp] = sum;
    }
}
