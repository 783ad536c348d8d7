// A correlation as the textbook has it, around cuFFT's transforms of whole planes.

#include "search.cuh"

constexpr int THREADS = 256;

template <typename T> struct Padding {
    const T *templates;
    // With y fastest.
    Complex<T> *plane;
    int32_t length[2];
    int32_t width;
    Pairing pairing;
};

// Writes first - i second, centred on the origin, so that its conjugate has both with a plus.
template <typename T> __device__ void pad_pair(const Padding<T> &a) {
    const int64_t i = thread_index();
    if (i / a.length[1] >= a.length[0]) {
        return;
    }
    const int x = (i / a.length[1] + a.width / 2) % a.length[0];
    const int y = (i % a.length[1] + a.width / 2) % a.length[1];
    const int64_t pixels = int64_t(a.width) * a.width, first = int64_t(y) * a.width + x;
    const int64_t second = a.pairing == DISTINCT ? pixels + first : pixels - 1 - first;
    const bool inside = x < a.width && y < a.width;
    a.plane[i] = inside ? Complex<T>{a.templates[first], -a.templates[second]} : Complex<T>{};
}

template <typename T> struct Multiplying {
    const Complex<T> *tile, *pair;
    Complex<T> *product;
    int64_t count;
};

template <typename T> __device__ void multiply_planes(const Multiplying<T> &a) {
    const int64_t i = thread_index();
    if (i < a.count) {
        a.product[i] = a.tile[i] * conjugate(a.pair[i]);
    }
}

template <typename T> struct Counting {
    const Complex<T> *scores;
    Tally<T> tally;
    int64_t count;
    uint32_t first_slot;
    Pairing pairing;
};

template <typename T> __device__ void tally_plane(const Counting<T> &a) {
    const int64_t i = thread_index();
    for (int n = 0; i < a.count && n < (a.pairing == LONE ? 1 : 2); n++) {
        const T score = n == 0 ? a.scores[i].re : a.scores[i].im;
        a.tally.squares[i] += double(score) * score;
        if (score > a.tally.best[i]) {
            a.tally.best[i] = score;
            a.tally.slot[i] = a.first_slot + n;
        }
    }
}

KERNELS_OF_BOTH_PRECISIONS(pad_pair, Padding, THREADS)
KERNELS_OF_BOTH_PRECISIONS(multiply_planes, Multiplying, THREADS)
KERNELS_OF_BOTH_PRECISIONS(tally_plane, Counting, THREADS)
