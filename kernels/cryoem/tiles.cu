// Around the correlations: tiles on their way in, and the tally on its way out.

#include "search.cuh"

constexpr int THREADS = 256;

template <typename T> struct Cutting {
    const T *image;
    // With y fastest.
    Complex<T> *tile;
    int32_t size[2], length[2];
    // The tile's first centre, which goes to its origin. What lies before it wraps around.
    int32_t start[2];
    int32_t reach;
};

template <typename T> __device__ void cut_tile(const Cutting<T> &a) {
    const int64_t i = thread_index();
    const int place[2] = {int(i / a.length[1]), int(i % a.length[1])};
    if (place[0] >= a.length[0]) {
        return;
    }
    int at[2];
    for (int d = 0; d < 2; d++) {
        at[d] = a.start[d] + (place[d] + a.reach) % a.length[d] - a.reach;
    }
    const bool inside = at[0] < a.size[0] && at[1] < a.size[1];
    a.tile[i] = {inside ? a.image[int64_t(at[1]) * a.size[0] + at[0]] : 0, 0};
}

template <typename T> struct Arranging {
    const Complex<T> *natural;
    Complex<T> *arranged;
    int64_t count;
    Order order;
    double scale;
};

template <typename T> __device__ void arrange_spectrum(const Arranging<T> &a) {
    const int64_t i = thread_index();
    if (i < a.count) {
        const int k = i % a.order.rows();
        a.arranged[i - k + a.order.row_of(k)] = a.natural[i] * T(a.scale);
    }
}

template <typename T> struct Summing {
    const T *templates;
    double *sums;
    int32_t pixels, count;
};

template <typename T> __device__ void sum_templates(const Summing<T> &a) {
    const int64_t i = thread_index();
    if (i < a.pixels) {
        double sum = a.sums[i];
#pragma unroll 8
        for (int64_t n = 0; n < a.count; n++) {
            sum += a.templates[n * a.pixels + i];
        }
        a.sums[i] = sum;
    }
}

template <typename T> struct Clearing {
    Tally<T> tally;
    int64_t count;
};

template <typename T> __device__ void clear_tally(const Clearing<T> &a) {
    const int64_t i = thread_index();
    if (i < a.count) {
        a.tally.best[i] = -T(INFINITY);
        a.tally.slot[i] = 0;
        a.tally.squares[i] = 0;
    }
}

template <typename T> struct Gathering {
    // Of one row of tiles; the second has x fastest.
    Tally<T> tally, natural;
    int32_t counts[2];
    // The centres along x of a tile, and the columns that the tally has for them.
    int32_t step, columns;
    int32_t length;
    Order order;
};

template <typename T> __device__ void gather_tally(const Gathering<T> &a) {
    const int64_t i = thread_index(), x = i % a.counts[0], y = i / a.counts[0];
    if (y < a.counts[1]) {
        const int64_t place =
            (x / a.step * a.columns + x % a.step) * a.length + a.order.place_of(y);
        a.natural.best[i] = a.tally.best[place];
        a.natural.slot[i] = a.tally.slot[place];
        a.natural.squares[i] = a.tally.squares[place];
    }
}

KERNELS_OF_BOTH_PRECISIONS(cut_tile, Cutting, THREADS)
KERNELS_OF_BOTH_PRECISIONS(arrange_spectrum, Arranging, THREADS)
KERNELS_OF_BOTH_PRECISIONS(sum_templates, Summing, THREADS)
KERNELS_OF_BOTH_PRECISIONS(clear_tally, Clearing, THREADS)
KERNELS_OF_BOTH_PRECISIONS(gather_tally, Gathering, THREADS)
