// From counted decays to a frame's images, one thread for each pixel.
#include "common/index.cuh"
#include "flim/lifetime.cuh"
#include "flim/window.cuh"

template <class T> struct Frame {
    // Photons and the phasor's two sums; then binned photons, g, s and the two lifetimes.
    T *planes;
    int64_t rows, columns;
    Window window;
    // The decays of some rows, cosine and sine for each bin, and a complex factor for each row.
    const uint32_t *counts;
    const T *basis, *turns;
    int64_t first_row, tally_rows, bins;
    T least_photons, omega;
};

template <class T> __device__ void reduce_decays(const Frame<T> &a) {
    const int64_t i = thread_index(), tally_pixels = a.tally_rows * a.columns;
    if (i >= tally_pixels) {
        return;
    }
    T total = 0, real = 0, imaginary = 0;
#pragma unroll 16
    for (int64_t bin = 0; bin < a.bins; ++bin) {
        const T count = a.counts[bin * tally_pixels + i];
        total += count;
        real += count * a.basis[2 * bin];
        imaginary += count * a.basis[2 * bin + 1];
    }
    const int64_t row = i % a.tally_rows, pixels = a.rows * a.columns;
    const T cosine = a.turns[2 * row], sine = a.turns[2 * row + 1];
    T *sums = a.planes + i / a.tally_rows * a.rows + a.first_row + row;
    sums[0] = total;
    sums[pixels] = real * cosine - imaginary * sine;
    sums[2 * pixels] = real * sine + imaginary * cosine;
}

template <class T> __device__ void make_images(const Frame<T> &a) {
    const int64_t i = thread_index(), pixels = a.rows * a.columns;
    if (i >= pixels) {
        return;
    }
    const int64_t row = i % a.rows, column = i / a.rows;
    T sums[3] = {};
    for (int64_t x = a.window.begin(column); x < a.window.end(column, a.columns); ++x) {
        T parts[3] = {};
        for (int64_t y = a.window.begin(row); y < a.window.end(row, a.rows); ++y) {
            for (int k = 0; k < 3; ++k) {
                parts[k] += a.planes[k * pixels + x * a.rows + y];
            }
        }
        for (int k = 0; k < 3; ++k) {
            sums[k] += parts[k];
        }
    }
    const T divisor = sums[0] > 0 && sums[0] >= a.least_photons ? sums[0] : T(NAN);
    const T g = sums[1] / divisor, s = sums[2] / divisor;
    T *images = a.planes + 3 * pixels + i;
    images[0] = sums[0];
    images[pixels] = g;
    images[2 * pixels] = s;
    apparent_lifetimes(g, s, a.omega, images[3 * pixels], images[4 * pixels]);
}

KERNELS_OF_BOTH_PRECISIONS(reduce_decays, Frame, 128)
KERNELS_OF_BOTH_PRECISIONS(make_images, Frame, 128)
