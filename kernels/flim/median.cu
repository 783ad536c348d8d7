// The median of each pixel's neighbourhood, without its NaN. See crates/flim/src/median.
#include "common/index.cuh"

#include <cuda/std/limits>

// Pixels are numbered through the whole stack of planes, of which the device may hold a part.
template <class T> struct Pass {
    const T *source; // from pixel `source_first`
    T *target;       // `length` pixels from pixel `first`
    int64_t source_first, first, length;
    int64_t rows, columns, radius;
};

// The neighbours of one pixel. The borders repeat.
template <class T> struct Window {
    const Pass<T> &pass;
    int64_t plane_offset, row, column;

    __device__ int side() const { return 2 * int(pass.radius) + 1; }

    __device__ int64_t within(int64_t index, int64_t length) const {
        return index < 0 ? 0 : index < length ? index : length - 1;
    }

    __device__ T at(int down, int across) const {
        const int64_t r = within(row - pass.radius + down, pass.rows);
        const int64_t c = within(column - pass.radius + across, pass.columns);
        return pass.source[plane_offset + c * pass.rows + r];
    }
};

// How a window's numbers lie about one of them.
template <class T> struct Census {
    int below, equal, above;
    T next; // the least of those above
};

template <class T> __device__ Census<T> census_of(const Window<T> &window, T pivot) {
    Census<T> census{0, 0, 0, cuda::std::numeric_limits<T>::infinity()};
    for (int across = 0; across < window.side(); ++across) {
        for (int down = 0; down < window.side(); ++down) {
            const T value = window.at(down, across);
            census.below += value < pivot;
            census.equal += value == pivot;
            census.above += value > pivot;
            census.next = value > pivot && value < census.next ? value : census.next;
        }
    }
    return census;
}

// Quickselect without storage: each pivot that is not the lower median narrows the bounds on it.
template <class T> __device__ T median_of(const Window<T> &window, T pivot) {
    // No comparison with NaN holds, so at first the bounds exclude nothing.
    T too_low = cuda::std::numeric_limits<T>::quiet_NaN(), too_high = too_low;
    const int side = window.side();
    int candidate = 0;
    while (true) {
        const Census<T> census = census_of(window, pivot);
        const int numbers = census.below + census.equal + census.above;
        const int reached = census.below + census.equal;
        if (census.below > (numbers - 1) / 2) {
            too_high = pivot;
        } else if (reached <= (numbers - 1) / 2) {
            too_low = pivot;
        } else {
            return reached > numbers / 2 ? pivot : pivot / T(2) + census.next / T(2);
        }
        // The lower median lies between the bounds, so the candidates cannot run out before it.
        do {
            pivot = window.at(candidate % side, candidate / side);
            ++candidate;
        } while (pivot != pivot || pivot <= too_low || pivot >= too_high);
    }
}

template <class T> __device__ void median(const Pass<T> &a) {
    const int64_t i = thread_index();
    if (i >= a.length) {
        return;
    }
    const int64_t pixel = a.first + i, in_plane = pixel % (a.rows * a.columns);
    const Window<T> window{a, pixel - in_plane - a.source_first, in_plane % a.rows,
                           in_plane / a.rows};
    const T own = a.source[pixel - a.source_first];
    a.target[i] = own == own ? median_of(window, own) : own;
}

KERNELS_OF_BOTH_PRECISIONS(median, Pass, 256)
