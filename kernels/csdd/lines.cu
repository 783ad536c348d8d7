// Filtering every line of an array, a chunk to a thread. See crates/csdd/src/lines/gpu.rs.
#include "csdd/carry.cuh"

template <class T> struct Pass {
    const T *source;
    T *target;
    void *states;
    Lines lines;
    int64_t lines_per_block;
    T taps[2][TAPS];
    Transitions<T> transitions;
};

template <class R, class T>
__device__ void filter_chunk(const Pass<T> &a, const Chunk<T> &chunk, const T (&samples)[CHUNK],
                             BothSweeps<T, R::N> entries) {
    State<T, R::N> forward = R::rebase(entries[FORWARD]), backward = R::rebase(entries[BACKWARD]);
    T results[CHUNK];
#pragma unroll
    for (int k = CHUNK - 1; k >= 0; --k) {
        results[k] = R::output(a.taps[BACKWARD], backward, T(0));
        if (k < chunk.length) {
            R::advance(a.taps[BACKWARD], backward, samples[k]);
        }
    }
#pragma unroll
    for (int k = 0; k < CHUNK; ++k) {
        R::advance(a.taps[FORWARD], forward, samples[k]);
        results[k] = R::output(a.taps[FORWARD], forward, results[k]);
    }
    chunk.store(a.target, results);
}

template <class R, class T> __device__ void whole(const Pass<T> &a) {
    const WholeLine<T> line(a.lines, a.lines_per_block, blockIdx.x);
    const Chunk<T> chunk = line.chunk(a.lines);
    T samples[CHUNK];
    chunk.load(a.source, samples);
    filter_chunk<R>(a, chunk, samples,
                    line.template entry_states<R>(a.transitions, a.taps, a.source, chunk, samples));
}

// Last block first: what the launch before wrote last is still in the cache.
template <class R, class T> __device__ void reduce(const Pass<T> &a) {
    const int64_t number = int64_t(gridDim.x - 1 - blockIdx.x) * blockDim.x + threadIdx.x;
    const auto chunk = Chunk<T>::numbered(a.lines, number);
    T samples[CHUNK];
    chunk.load(a.source, samples);
    auto exits = exit_states<R>(a.taps, samples, chunk.length);
    if (chunk.length > 0) {
        auto *states = static_cast<State<T, R::N> *>(a.states) + number;
        states[0] = exits[FORWARD];
        states[a.lines.chunk_count()] = exits[BACKWARD];
    }
}

template <class R, class T> __device__ void apply(const Pass<T> &a) {
    const auto chunk = Chunk<T>::numbered(a.lines, thread_index());
    BothSweeps<T, R::N> entries = {};
    if (chunk.length > 0) {
        const auto *states = static_cast<const State<T, R::N> *>(a.states) + thread_index();
        entries = {{states[0], states[a.lines.chunk_count()]}};
    }
    T samples[CHUNK];
    chunk.load(a.source, samples);
    filter_chunk<R>(a, chunk, samples, entries);
}

// Carries one sweep through the chunks of a line, whose slots lie `step` apart, and returns its
// last state. With WRITES, each chunk's own contribution is replaced by the state on entering it.
template <bool WRITES, class R, class T>
__device__ State<T, R::N> carry(const Pass<T> &a, int direction, State<T, R::N> *slot, int64_t step,
                                State<T, R::N> carried) {
    // Loads are issued this many chunks ahead, since a sweep has just one thread.
    constexpr int AHEAD = 64 / sizeof(T);
    const auto cross = [&](State<T, R::N> own, const Matrix<T> &over) {
        if (WRITES) {
            *slot = carried;
        }
        slot += step;
        carried = add_product<R>(own, over, carried);
    };

    if (direction == BACKWARD) {
        cross(*slot, a.transitions.over_last_chunk[BACKWARD]);
    }
    for (int64_t left = a.lines.chunks_per_line() - 1; left > 0; left -= AHEAD) {
        const int count = min(left, int64_t(AHEAD));
        State<T, R::N> own[AHEAD];
        const State<T, R::N> *ahead = slot;
#pragma unroll
        for (int k = 0; k < AHEAD; ++k) {
            own[k] = *ahead;
            ahead += k + 1 < count ? step : 0;
        }
#pragma unroll
        for (int k = 0; k < AHEAD; ++k) {
            if (k < count) {
                cross(own[k], a.transitions.over_chunk[direction]);
            }
        }
    }
    if (direction == FORWARD) {
        cross(*slot, a.transitions.over_last_chunk[FORWARD]);
    }
    return carried;
}

// A block is one warp: the forward sweeps of 16 lines, and then their backward sweeps.
template <class R, class T> __device__ void scan(const Pass<T> &a) {
    const int64_t inner = a.lines.inner, length = a.lines.length,
                  chunks = a.lines.chunks_per_line();
    const int64_t line = int64_t(blockIdx.x) * (WARP / 2) + threadIdx.x % (WARP / 2);
    const int64_t sheet = line / inner, offset = line % inner;
    const unsigned lanes = __ballot_sync(ALL_LANES, sheet < a.lines.outer);
    if (sheet >= a.lines.outer) {
        return;
    }
    const int direction = threadIdx.x / (WARP / 2);
    const int64_t step = direction == FORWARD ? inner : -inner;
    auto *first = static_cast<State<T, R::N> *>(a.states) + sheet * chunks * inner + offset +
                  direction * (a.lines.chunk_count() + (chunks - 1) * inner);

    State<T, R::N> start = {};
    if (a.transitions.padding == Padding::Replicate) {
        const T border = a.source[(sheet * length + direction * (length - 1)) * inner + offset];
        start = steady_state<R>(a.transitions, direction, border);
    } else if (a.transitions.padding == Padding::Symmetric) {
        State<T, R::N> own = carry<false, R>(a, direction, first, step, start), opposite;
#pragma unroll
        for (int k = 0; k < R::N; ++k) {
            opposite[k] = __shfl_xor_sync(lanes, own[k], WARP / 2);
        }
        start = add_product<R>(add_product<R>(start, a.transitions.mirror[0], opposite),
                               a.transitions.mirror[1], own);
    }
    carry<true, R>(a, direction, first, step, start);
}

#define LINE_KERNEL(STAGE, NAME, R, T)                                                             \
    extern "C" __global__ void __launch_bounds__(CHUNK_THREADS<T>, 2)                              \
        STAGE##_##NAME(const __grid_constant__ Pass<T> a) {                                        \
        STAGE<R>(a);                                                                               \
    }

#define LINE_KERNELS(NAME, R, T)                                                                   \
    LINE_KERNEL(whole, NAME, R, T)                                                                 \
    LINE_KERNEL(reduce, NAME, R, T)                                                                \
    LINE_KERNEL(scan, NAME, R, T)                                                                  \
    LINE_KERNEL(apply, NAME, R, T)

LINE_KERNELS(two_sections_f32, Sections<2>, float)
LINE_KERNELS(two_sections_f64, Sections<2>, double)
LINE_KERNELS(three_sections_f32, Sections<3>, float)
LINE_KERNELS(three_sections_f64, Sections<3>, double)
LINE_KERNELS(window_f32, Window, float)
LINE_KERNELS(window_f64, Window, double)
LINE_KERNELS(direct_f64, Direct, double)

template <class T> struct Addition {
    T *sum;
    const T *term;
    int64_t length;
};

template <class T> __device__ void add(const Addition<T> &a) {
    if (thread_index() < a.length) {
        a.sum[thread_index()] += a.term[thread_index()];
    }
}

KERNELS_OF_BOTH_PRECISIONS(add, Addition, 256)
