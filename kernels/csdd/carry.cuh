// Finding the states in which the two sweeps enter each chunk of a line.
#pragma once

#include "csdd/chunk.cuh"

enum class Padding : uint32_t { Replicate, Symmetric, Zero };

template <class T> using Matrix = T[STATES][STATES];

// How states, as they are stored, begin and travel along lines of one length.
template <class T> struct Transitions {
    Matrix<T> over_chunk[2], over_last_chunk[2], mirror[2];
    T steady[2][STATES];
    Padding padding;
};

template <class T, int N> struct BothSweeps {
    State<T, N> states[2];

    __device__ State<T, N> &operator[](int direction) { return states[direction]; }
};

template <class R, class T>
__device__ State<T, R::N> add_product(State<T, R::N> sum, const Matrix<T> &matrix,
                                      State<T, R::N> state) {
#pragma unroll
    for (int row = 0; row < R::N; ++row) {
#pragma unroll
        for (int k = 0; k < R::N; ++k) {
            if (R::couples(row, k, matrix[row][k])) {
                sum[row] = fma(matrix[row][k], state[k], sum[row]);
            }
        }
    }
    return sum;
}

template <class R, class T> __device__ void square(Matrix<T> &matrix) {
    State<T, R::N> columns[R::N];
#pragma unroll
    for (int column = 0; column < R::N; ++column) {
#pragma unroll
        for (int row = 0; row < R::N; ++row) {
            columns[column][row] = matrix[row][column];
        }
        columns[column] = add_product<R>({}, matrix, columns[column]);
    }
#pragma unroll
    for (int k = 0; k < R::N * R::N; ++k) {
        matrix[k % R::N][k / R::N] = columns[k / R::N][k % R::N];
    }
}

template <class R, class T>
__device__ State<T, R::N> steady_state(const Transitions<T> &transitions, int direction, T border) {
    State<T, R::N> state;
#pragma unroll
    for (int k = 0; k < R::N; ++k) {
        state[k] = transitions.steady[direction][k] * border;
    }
    return state;
}

// The states in which the sweeps would leave a chunk, had they entered it at rest.
template <class R, class T>
__device__ BothSweeps<T, R::N> exit_states(const T (&taps)[2][TAPS], const T (&samples)[CHUNK],
                                           int length) {
    State<T, R::N> forward = {}, backward = {};
#pragma unroll
    for (int k = 0; k < CHUNK; ++k) {
        if (k < length) {
            R::advance(taps[FORWARD], forward, samples[k]);
        }
        // Zeros past the end leave a sweep at rest.
        R::advance(taps[BACKWARD], backward, samples[CHUNK - 1 - k]);
    }
    return {{R::rebase(forward), R::rebase(backward)}};
}

// A thread's place in a block that holds `line_count` whole lines, which needs no other block.
// Its padding must not be symmetric.
template <class T> struct WholeLine {
    int chunks, index;
    // From a thread to the one with the line's next chunk.
    int spacing;
    int64_t sheet, offset;

    __device__ WholeLine(const Lines &lines, int line_count, int64_t block)
        : chunks(lines.chunks_per_line()), spacing(lines.inner == 1 ? 1 : line_count) {
        index = threadIdx.x / spacing % chunks;
        const int64_t line =
            block * line_count + (lines.inner == 1 ? threadIdx.x / chunks : threadIdx.x % spacing);
        sheet = threadIdx.x < line_count * chunks ? line / lines.inner : lines.outer;
        offset = line % lines.inner;
    }

    __device__ Chunk<T> chunk(const Lines &lines) const {
        return Chunk<T>(lines, sheet, index, offset);
    }

    // Every thread of the block must call this. Each round doubles the stretch of earlier chunks
    // that a thread's states account for.
    template <class R>
    __device__ BothSweeps<T, R::N>
    entry_states(const Transitions<T> &transitions, const T (&taps)[2][TAPS], const T *source,
                 const Chunk<T> &chunk, const T (&samples)[CHUNK]) const {
        __shared__ State<T, R::N> shared[2][CHUNK_THREADS<T>];
        const int behind[] = {chunk.length > 0 ? index : 0,
                              chunk.length > 0 ? chunks - 1 - index : 0};
        const int step[] = {spacing, -spacing};
        BothSweeps<T, R::N> entries = {}, exits = exit_states<R>(taps, samples, chunk.length);
        Matrix<T> over[2];
#pragma unroll
        for (int direction = 0; direction < 2; ++direction) {
            if (transitions.padding == Padding::Replicate && chunk.length > 0 &&
                behind[direction] == 0) {
                const T border =
                    source[chunk.start + direction * (chunk.length - 1) * chunk.stride];
                entries[direction] = steady_state<R>(transitions, direction, border);
                const auto &over_own =
                    direction == FORWARD ? transitions.over_chunk : transitions.over_last_chunk;
                exits[direction] =
                    add_product<R>(exits[direction], over_own[direction], entries[direction]);
            }
#pragma unroll
            for (int k = 0; k < R::N * R::N; ++k) {
                over[direction][k / R::N][k % R::N] =
                    transitions.over_chunk[direction][k / R::N][k % R::N];
            }
        }
        for (int reach = 1;; reach *= 2) {
            shared[FORWARD][threadIdx.x] = exits[FORWARD];
            shared[BACKWARD][threadIdx.x] = exits[BACKWARD];
            __syncthreads();
            if (reach >= chunks - 1) {
                break;
            }
#pragma unroll
            for (int direction = 0; direction < 2; ++direction) {
                if (reach <= behind[direction]) {
                    const auto earlier = shared[direction][threadIdx.x - reach * step[direction]];
                    exits[direction] = add_product<R>(exits[direction], over[direction], earlier);
                }
                square<R>(over[direction]);
            }
            __syncthreads();
        }
#pragma unroll
        for (int direction = 0; direction < 2; ++direction) {
            if (behind[direction] > 0) {
                entries[direction] = shared[direction][threadIdx.x - step[direction]];
            }
        }
        return entries;
    }
};
