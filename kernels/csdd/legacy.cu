// The two ends of the legacy sum; lines.cu filters in between. See crates/csdd/src/legacy.
#include "common/index.cuh"
#include "csdd/level.cuh"

struct Planes {
    const uint8_t *bins;
    const Level *levels;
    double *planes, *sums;
    int64_t pixels, count;
};

extern "C" __global__ void threshold(Planes a) {
    const int64_t pixel = thread_index();
    if (pixel < a.pixels) {
        const uint8_t bin = a.bins[pixel];
        for (int64_t k = 0; k < a.count; ++k) {
            a.planes[k * a.pixels + pixel] = bin <= a.levels[k].bin;
        }
    }
}

extern "C" __global__ void add_magnitudes(Planes a) {
    const int64_t pixel = thread_index();
    if (pixel < a.pixels) {
        double sum = a.sums[pixel];
        for (int64_t k = 0; k < a.count; ++k) {
            sum = fma(double(a.levels[k].repeats), abs(a.planes[k * a.pixels + pixel]), sum);
        }
        a.sums[pixel] = sum;
    }
}
