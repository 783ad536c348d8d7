// From slices that are transformed along ky to finished images. Two rows of an image travel as the
// real and the imaginary part of one line.
#include "templates.cuh"

// In `measure` and `finish` a warp takes one line.
constexpr int THREADS = 256, LINES = THREADS / WARP;

// The sums of weight x, mask^2 x and mask^2 x^2 over pixels x, with the weights of the level.
template <class T> struct Moments {
    T level, first, second;
};

template <class T> struct Imaging {
    const Complex<T> *slices;
    Complex<T> *lines;
    T *images;
    // May be null.
    const T *mask;
    // For each block of `measure`. Without them an image is only scaled, by 1 / size^2 and `unit`.
    Moments<T> *moments;
    double level_weight, mask_energy;
    T unit;
    // An image is the central `side` pixels of a box of `size`.
    int size, columns, side, levels_under_mask;

    __device__ int line_count() const { return (side + 1) / 2; }
    __device__ int place(int index) const { return wrapped(index, side / 2, size); }
    __device__ T mask_at(int x, int y) const { return mask ? __ldg(mask + y * side + x) : 1; }
};

template <class T> struct alignas(16) Rows {
    Complex<T> even, odd;
};

template <class T> __device__ void pair_rows(const Imaging<T> &a) {
    transpose_tile(
        a.line_count(), (a.size + 1) / 2,
        [&](int64_t image, int line, int kx) {
            if (kx >= a.columns)
                return Rows<T>{};
            const Complex<T> *column = a.slices + (image * a.columns + kx) * a.size;
            return Rows<T>{column[a.place(2 * line)],
                           column[a.place(min(2 * line + 1, a.side - 1))]};
        },
        [&](int64_t image, int line, int kx, Rows<T> rows) {
            Complex<T> *values = a.lines + (image * a.line_count() + line) * a.size;
            const Complex<T> even = rows.even, odd = rows.odd;
            if (kx > 0) {
                values[kx] = {even.re - odd.im, even.im + odd.re};
                values[a.size - kx] = {even.re + odd.im, odd.re - even.im};
            } else {
                values[0] = {even.re, odd.re};
                if (a.size % 2 == 0)
                    values[a.size / 2] = {};
            }
        });
}

template <class T> __device__ unsigned blocks_per_image(const Imaging<T> &a) {
    return (a.line_count() + LINES - 1) / LINES;
}

// Calls visit(x, y, pixel, mask) for this lane's share of its warp's line.
template <class T, class Visit> __device__ void for_pixels(const Imaging<T> &a, Visit visit) {
    // All loads of a run are under way before the first is needed.
    constexpr int RUN = 4;
    const int64_t image = blockIdx.x / blocks_per_image(a);
    const int line = blockIdx.x % blocks_per_image(a) * LINES + threadIdx.x / WARP, y = 2 * line;
    if (y >= a.side)
        return;
    const Complex<T> *values = a.lines + (image * a.line_count() + line) * a.size;
    for (int first = threadIdx.x % WARP; first < a.side; first += RUN * WARP) {
        Complex<T> pixels[RUN], masks[RUN];
#pragma unroll
        for (int k = 0; k < RUN; ++k) {
            const int x = min(first + k * WARP, a.side - 1);
            pixels[k] = values[a.place(x)];
            masks[k] = {a.mask_at(x, y), a.mask_at(x, min(y + 1, a.side - 1))};
        }
#pragma unroll
        for (int k = 0; k < RUN; ++k) {
            const int x = first + k * WARP;
            if (x < a.side)
                visit(x, y, pixels[k].re, masks[k].re);
            if (x < a.side && y + 1 < a.side)
                visit(x, y + 1, pixels[k].im, masks[k].im);
        }
    }
}

template <class T> __device__ void add(Moments<T> &sums, Moments<T> more) {
    sums.level += more.level, sums.first += more.first, sums.second += more.second;
}

template <class T> __device__ Moments<T> warp_sums(Moments<T> sums) {
    return {warp_sum(sums.level), warp_sum(sums.first), warp_sum(sums.second)};
}

template <class T> __device__ void measure(const Imaging<T> &a) {
    __shared__ Moments<T> of_lines[LINES];
    Moments<T> sums{};
    for_pixels(a, [&](int x, int y, T pixel, T mask) {
        const bool is_border = min(x, y) == 0 || max(x, y) == a.side - 1;
        const T masked = mask * pixel;
        add(sums, {a.levels_under_mask ? masked
                   : is_border         ? pixel
                                       : 0,
                   mask * masked, masked * masked});
    });
    sums = warp_sums(sums);
    if (threadIdx.x % WARP == 0)
        of_lines[threadIdx.x / WARP] = sums;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int line = 1; line < LINES; ++line)
            add(sums, of_lines[line]);
        a.moments[blockIdx.x] = sums;
    }
}

template <class T> struct Scaling {
    T level, scale;
};

// For one whole warp.
template <class T> __device__ Scaling<T> scaling_of(const Imaging<T> &a, int64_t image) {
    if (!a.moments)
        return {0, T(1) / (a.size * a.size)};
    Moments<double> sums{};
    for (unsigned block = threadIdx.x; block < blocks_per_image(a); block += WARP) {
        const Moments<T> part = a.moments[image * blocks_per_image(a) + block];
        add(sums, {part.level, part.first, part.second});
    }
    sums = warp_sums(sums);
    const double level = sums.level / a.level_weight;
    const double energy = sums.second - level * (2 * sums.first - level * a.mask_energy);
    return {T(level), T(inverse_root(energy))};
}

template <class T> __device__ void finish(const Imaging<T> &a) {
    __shared__ Scaling<T> shared;
    const int64_t image = blockIdx.x / blocks_per_image(a);
    if (threadIdx.x < WARP) {
        const Scaling<T> scaling = scaling_of(a, image);
        if (threadIdx.x == 0)
            shared = scaling;
    }
    __syncthreads();
    const Scaling<T> scaling = shared;
    T *pixels = a.images + image * a.side * a.side;
    for_pixels(a, [&](int x, int y, T pixel, T mask) {
        pixels[y * a.side + x] = (pixel - scaling.level) * mask * scaling.scale * a.unit;
    });
}

KERNELS_OF_BOTH_PRECISIONS(pair_rows, Imaging, TILE_THREADS)
KERNELS_OF_BOTH_PRECISIONS(measure, Imaging, THREADS)
KERNELS_OF_BOTH_PRECISIONS(finish, Imaging, THREADS)
