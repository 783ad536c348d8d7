// Summing the decays of each line, and turning them.
#include "flim/cube.cuh"

struct Lines {
    Cube cube;
    int64_t rows;
    // The row of the cube's first pixel.
    int64_t first_row;
    double *sums;
    const uint32_t *turns;
    void *aligned;
};

// One thread for each row and bin.
extern "C" __global__ void add_line_sums(const __grid_constant__ Lines a) {
    const int64_t i = thread_index();
    if (i >= a.rows * a.cube.bins) {
        return;
    }
    const int64_t first = (i + a.rows - a.first_row) % a.rows;
    a.cube.with_counts([&](const auto *counts) {
        counts += i / a.rows * a.cube.pixels;
        double sum = a.sums[i];
#pragma unroll 16
        for (int64_t pixel = first; pixel < a.cube.pixels; pixel += a.rows) {
            const double count = counts[pixel];
            sum += isfinite(count) ? count : 0;
        }
        a.sums[i] = sum;
    });
}

// One thread for each count.
extern "C" __global__ void turn(const __grid_constant__ Lines a) {
    const int64_t i = thread_index();
    if (i >= a.cube.pixels * a.cube.bins) {
        return;
    }
    const int64_t pixel = i % a.cube.pixels;
    const uint32_t turn = a.turns[(a.first_row + pixel) % a.rows];
    const int64_t from = (uint32_t(i / a.cube.pixels) + turn) % a.cube.bins;
    a.cube.with_counts([&](auto *counts) {
        static_cast<decltype(counts)>(a.aligned)[i] = counts[from * a.cube.pixels + pixel];
    });
}
