// The last pass of a correlation: the inverse along y, whose scores never leave the registers.

#include "common/copy.cuh"
#include "search.cuh"

template <typename T> struct Scores {
    Halfway<T> halfway;
    // From the tile's first x.
    Tally<T> tally;
    int32_t radix, pairs;
    uint32_t first_slot;
    Pairing pairing;
};

// Starts to copy a pair's two columns. They must stay side by side, or the two threads that share
// a sector would each ask for it.
template <int S, typename T>
__device__ __forceinline__ void fetch(const Halfway<T> &halfway, int pair, Twin<T> *columns) {
    const Twin<T> *source = halfway.at(pair, 2 * blockIdx.x + threadIdx.x % 2, threadIdx.x / 2);
#pragma unroll
    for (int k = 0; k <= ROW / 2; k++) {
        if (threadIdx.x / 2 + k * S < halfway.frequencies) {
            start_copy_of_line(columns + threadIdx.x + 2 * k * S, source + k * S * TOGETHER);
        }
    }
}

template <typename T, int S>
__device__ __forceinline__ void start_inverse(const Lines<T, S> &lines, int index,
                                              const Twin<T> *columns) {
    with_radix(lines.radix, [&](auto constant) {
        constexpr int RADIX = decltype(constant)::value;
        const int j = lines.thread;
        const Complex<T> *rising = &columns[2 * j].first + (2 * index ^ shuffle_of(j));
        const Complex<T> *falling =
            &columns[2 * (RADIX * S - j)].first + ((2 * index + 1) ^ shuffle_of(-j));
        Complex<T> v[1][RADIX];
#pragma unroll
        for (int k = 0; k < RADIX; k++) {
            const bool rises = 2 * k + 1 == RADIX ? j < S / 2 : 2 * k < RADIX;
            v[0][k] = rises ? rising[4 * k * S] : conjugate(falling[-4 * k * S]);
        }
        dft<1>(v[0]);
        lines.template finish_outer_down<1>(index, v);
    });
}

// A block takes two x of all pairs.
template <int S, typename T> __device__ void score_columns(const Scores<T> &a) {
    const Lines<T, S> lines(a.radix), both = lines.joined();
    fetch<S>(a.halfway, 0, lines.spare());
    const int index = threadIdx.x / S, rows = lines.order().rows();
    const int first_place = (2 * blockIdx.x + both.thread / rows) * rows * ROW + both.thread % rows;
    T best[ROW], squares[ROW] = {};
#pragma unroll
    for (int k = 0; k < ROW; k++) {
        best[k] = both.has_row() ? a.tally.best[first_place + k * rows] : 0;
    }

    for (int pair = 0; pair < a.pairs; pair++) {
        finish_copies();
        __syncthreads();
        start_inverse(lines, index, lines.spare());
        __syncthreads();
        if (pair + 1 < a.pairs) {
            fetch<S>(a.halfway, pair + 1, lines.spare());
        }
        if (both.has_row()) {
            both.template middle<1>(0);
        }
        __syncwarp();
        if (!both.has_row()) {
            continue;
        }
        Complex<T> v[1][ROW];
        both.template inner_down<1>(0, v);
        Complex<T>(&scores)[ROW] = v[0];
        bool improves = false;
#pragma unroll
        for (int k = 0; k < ROW; k++) {
            squares[k] = fma(scores[k].re, scores[k].re, squares[k]);
            improves |= fmax(scores[k].re, scores[k].im) > best[k];
        }
        if (a.pairing != LONE) {
#pragma unroll
            for (int k = 0; k < ROW; k++) {
                squares[k] = fma(scores[k].im, scores[k].im, squares[k]);
            }
        }
        // Rare: a pixel's best changes about log(n) times in n trials.
        if (improves) {
#pragma unroll
            for (int k = 0; k < ROW; k++) {
                const bool second = a.pairing != LONE && scores[k].im > scores[k].re;
                const T score = second ? scores[k].im : scores[k].re;
                if (score > best[k]) {
                    best[k] = a.tally.best[first_place + k * rows] = score;
                    a.tally.slot[first_place + k * rows] = a.first_slot + 2 * pair + second;
                }
            }
        }
    }
    if (both.has_row()) {
#pragma unroll
        for (int k = 0; k < ROW; k++) {
            // No other thread adds here. It is atomic only so as not to wait for the old value.
            atomicAdd(a.tally.squares + first_place + k * rows, double(squares[k]));
        }
    }
}

LINE_KERNELS(score_columns, Scores, 2)
