// Filtering every line of an array, a chunk to a thread. See crates/csdd/src/lines/gpu.rs.
#include "csdd/recurrence.cuh"

constexpr int CHUNK_THREADS = 128;

template <class T> struct Chunks {
    const T *source;
    T *target;
    void *states;
    Lines lines;
    T taps[2][TAPS];
};

// One thread's chunk. Chunks are numbered in memory order, so neighbours in a warp lie side by
// side (inner > 1) or end to end (inner = 1); the latter pass through shared memory to coalesce.
template <class T> struct Chunk {
    int64_t number, start, stride;
    int length;

    __device__ Chunk(const Lines &lines, int64_t block)
        : number(block * CHUNK_THREADS + threadIdx.x), stride(lines.inner) {
        const int64_t row = number / stride, sheet = row / lines.chunks_per_line();
        const int64_t first = (row - sheet * lines.chunks_per_line()) * CHUNK;
        start = (sheet * lines.length + first) * stride + (number - row * stride);
        length = sheet < lines.outer ? int(min(int64_t(CHUNK), lines.length - first)) : 0;
    }

    __device__ void load(const T *array, T (&samples)[CHUNK]) const {
        if (stride == 1) {
            T(*tile)[CHUNK + 1] = warp_tile();
            for_warp_chunks([&](int k, int64_t index, bool inside) {
                samples[k] = inside ? array[index] : T(0);
            });
#pragma unroll
            for (int k = 0; k < CHUNK; ++k) {
                tile[k][lane()] = samples[k];
            }
            __syncwarp();
#pragma unroll
            for (int k = 0; k < CHUNK; ++k) {
                samples[k] = tile[lane()][k];
            }
        } else {
#pragma unroll
            for (int k = 0; k < CHUNK; ++k) {
                samples[k] = k < length ? array[start + k * stride] : T(0);
            }
        }
    }

    __device__ void store(T *array, const T (&results)[CHUNK]) const {
        if (stride == 1) {
            T(*tile)[CHUNK + 1] = warp_tile();
#pragma unroll
            for (int k = 0; k < CHUNK; ++k) {
                tile[lane()][k] = results[k];
            }
            __syncwarp();
            for_warp_chunks([&](int k, int64_t index, bool inside) {
                if (inside) {
                    array[index] = tile[k][lane()];
                }
            });
        } else {
#pragma unroll
            for (int k = 0; k < CHUNK; ++k) {
                if (k < length) {
                    array[start + k * stride] = results[k];
                }
            }
        }
    }

private:
    __device__ static int lane() { return threadIdx.x % WARP; }

    __device__ static auto warp_tile() {
        __shared__ T tiles[CHUNK_THREADS / WARP][WARP][CHUNK + 1];
        return tiles[threadIdx.x / WARP];
    }

    // Visits this lane's sample of each of the warp's chunks.
    template <class Visit> __device__ void for_warp_chunks(Visit visit) const {
        const int64_t base = __shfl_sync(ALL_LANES, start, 0) + lane();
        const int own = int(start + lane() - base) << 8 | length;
#pragma unroll
        for (int k = 0; k < WARP; ++k) {
            const int other = __shfl_sync(ALL_LANES, own, k);
            visit(k, base + (other >> 8), lane() < (other & 255));
        }
    }
};

template <class R, class T> __device__ void reduce(const Chunks<T> &a) {
    const Chunk<T> chunk(a.lines, blockIdx.x);
    T samples[CHUNK];
    chunk.load(a.source, samples);
    State<T, R::N> forward = {}, backward = {};
#pragma unroll
    for (int k = 0; k < CHUNK; ++k) {
        if (k < chunk.length) {
            R::advance(a.taps[FORWARD], forward, samples[k]);
        }
        // Zeros past the end leave a sweep at rest.
        R::advance(a.taps[BACKWARD], backward, samples[CHUNK - 1 - k]);
    }
    if (chunk.length > 0) {
        auto *states = static_cast<State<T, R::N> *>(a.states) + chunk.number;
        states[0] = R::rebase(forward);
        states[a.lines.chunk_count()] = R::rebase(backward);
    }
}

template <class R, class T> __device__ void apply(const Chunks<T> &a) {
    // Last block first: what `reduce` read last is still in the cache.
    const Chunk<T> chunk(a.lines, gridDim.x - 1 - blockIdx.x);
    State<T, R::N> forward = {}, backward = {};
    if (chunk.length > 0) {
        const auto *states = static_cast<const State<T, R::N> *>(a.states) + chunk.number;
        forward = R::rebase(states[0]);
        backward = R::rebase(states[a.lines.chunk_count()]);
    }
    T samples[CHUNK], results[CHUNK];
    chunk.load(a.source, samples);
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

enum class Padding : uint32_t { Replicate, Symmetric, Zero };

template <class T> using Matrix = T[STATES][STATES];

template <class T> struct Scan {
    const T *source;
    void *states;
    Lines lines;
    Matrix<T> over_chunk[2], over_last_chunk[2], mirror[2];
    T steady[2][STATES];
    Padding padding;
};

// Zero entries are skipped, so that a finite kernel carries no NaN beyond its reach.
template <class T, int N>
__device__ State<T, N> add_product(State<T, N> sum, const Matrix<T> &matrix, State<T, N> state) {
#pragma unroll
    for (int row = 0; row < N; ++row) {
#pragma unroll
        for (int k = 0; k < N; ++k) {
            sum[row] = matrix[row][k] == 0 ? sum[row] : fma(matrix[row][k], state[k], sum[row]);
        }
    }
    return sum;
}

// Carries both sweeps of a line through all its chunks. With WRITES, each chunk's own contribution
// is replaced by the state on entering it.
template <bool WRITES, class T, int N>
__device__ void carry(const Scan<T> &a, State<T, N> *line, State<T, N> (&carried)[2]) {
    // Loads are issued this many chunks ahead, since a line has just one thread.
    constexpr int AHEAD = 32 / sizeof(T);
    const int64_t chunks = a.lines.chunks_per_line();
    const auto slot = [&](int direction, int64_t step) -> State<T, N> & {
        const int64_t chunk = direction == FORWARD ? step : chunks - 1 - step;
        return line[direction * a.lines.chunk_count() + chunk * a.lines.inner];
    };
    const auto cross = [&](int direction, int64_t step, State<T, N> own, const Matrix<T> &over) {
        if (WRITES) {
            slot(direction, step) = carried[direction];
        }
        carried[direction] = add_product(own, over, carried[direction]);
    };

    cross(BACKWARD, 0, slot(BACKWARD, 0), a.over_last_chunk[BACKWARD]);
    for (int64_t first = 0; first < chunks - 1; first += AHEAD) {
        State<T, N> own[2][AHEAD];
#pragma unroll
        for (int k = 0; k < AHEAD; ++k) {
            const int64_t step = min(first + k, chunks - 2);
            own[FORWARD][k] = slot(FORWARD, step);
            own[BACKWARD][k] = slot(BACKWARD, step + 1);
        }
#pragma unroll
        for (int k = 0; k < AHEAD; ++k) {
            if (first + k < chunks - 1) {
                cross(FORWARD, first + k, own[FORWARD][k], a.over_chunk[FORWARD]);
                cross(BACKWARD, first + k + 1, own[BACKWARD][k], a.over_chunk[BACKWARD]);
            }
        }
    }
    cross(FORWARD, chunks - 1, slot(FORWARD, chunks - 1), a.over_last_chunk[FORWARD]);
}

template <class R, class T> __device__ void scan(const Scan<T> &a) {
    using Carried = State<T, R::N>;
    const auto [inner, length, outer] = a.lines;
    const int64_t sheet = thread_index() / inner, offset = thread_index() % inner;
    if (sheet >= outer) {
        return;
    }
    Carried *line =
        static_cast<Carried *>(a.states) + sheet * a.lines.chunks_per_line() * inner + offset;
    Carried starts[2] = {};
    if (a.padding == Padding::Replicate) {
        const T *samples = a.source + sheet * length * inner + offset;
#pragma unroll
        for (int k = 0; k < R::N; ++k) {
            starts[FORWARD][k] = a.steady[FORWARD][k] * samples[0];
            starts[BACKWARD][k] = a.steady[BACKWARD][k] * samples[(length - 1) * inner];
        }
    } else if (a.padding == Padding::Symmetric) {
        Carried ends[2] = {};
        carry<false>(a, line, ends);
#pragma unroll
        for (int direction = 0; direction < 2; ++direction) {
            starts[direction] = add_product(starts[direction], a.mirror[0], ends[1 - direction]);
            starts[direction] = add_product(starts[direction], a.mirror[1], ends[direction]);
        }
    }
    carry<true>(a, line, starts);
}

#define LINE_KERNELS(NAME, R, T)                                                                   \
    extern "C" __global__ void __launch_bounds__(CHUNK_THREADS)                                    \
        reduce_##NAME(const __grid_constant__ Chunks<T> a) {                                       \
        reduce<R>(a);                                                                              \
    }                                                                                              \
    extern "C" __global__ void scan_##NAME(const __grid_constant__ Scan<T> a) { scan<R>(a); }      \
    extern "C" __global__ void __launch_bounds__(CHUNK_THREADS)                                    \
        apply_##NAME(const __grid_constant__ Chunks<T> a) {                                        \
        apply<R>(a);                                                                               \
    }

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

KERNELS_OF_BOTH_PRECISIONS(add, add, Addition)
