// The run of each row that every view sees. See crates/ct/src/field_of_view.
#include "common/index.cuh"

struct Bounding {
    // The first voxel, and the one after the last, of `rows` rows from `first_row` on.
    uint2 *runs;
    // What i may not be below, and what -i may not be below.
    const double3 *sides[2];
    int64_t first_row, rows;
    int counts[2], width, height;
};

__device__ inline double highest(const double3 *bounds, int count, double j, double k,
                                 double most) {
    for (int n = 0; n < count; ++n) {
        const double3 bound = bounds[n];
        most = fmax(most, fma(j, bound.x, fma(k, bound.y, bound.z)));
    }
    return ceil(most);
}

extern "C" __global__ void __launch_bounds__(128) find_runs(const __grid_constant__ Bounding a) {
    const int64_t own = thread_index(), row = a.first_row + own;
    if (own >= a.rows) {
        return;
    }
    const double j = double(row % a.height), k = double(row / a.height);
    const double first = highest(a.sides[0], a.counts[0], j, k, 0);
    const double end = 1 - highest(a.sides[1], a.counts[1], j, k, 1 - a.width);
    a.runs[own] = {unsigned(fmin(first, double(a.width))), unsigned(fmax(end, 0.0))};
}
