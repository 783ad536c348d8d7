// One thread's part of a line, and moving it between an array and registers.
#pragma once

#include "csdd/recurrence.cuh"

// Threads in a block of chunks, whose samples just fit in shared memory; `chunk_threads` in Rust.
template <class T> constexpr int CHUNK_THREADS = (32 << 10) / (CHUNK * sizeof(T));

// The chunks of a warp lie side by side (inner > 1) or end to end (inner = 1); the latter pass
// through shared memory to coalesce. A thread beyond the array has a chunk of length 0.
template <class T> struct Chunk {
    int64_t start, stride;
    int length;

    __device__ Chunk(const Lines &lines, int64_t sheet, int64_t index, int64_t offset)
        : start((sheet * lines.length + index * CHUNK) * lines.inner + offset), stride(lines.inner),
          length(sheet < lines.outer ? min(int64_t(CHUNK), lines.length - index * CHUNK) : 0) {}

    // Chunks are numbered in memory order.
    __device__ static Chunk numbered(const Lines &lines, int64_t number) {
        const int64_t row = number / lines.inner, sheet = row / lines.chunks_per_line();
        return Chunk(lines, sheet, row - sheet * lines.chunks_per_line(),
                     number - row * lines.inner);
    }

    __device__ void load(const T *array, T (&samples)[CHUNK]) const {
        if (stride == 1) {
            T(*tile)[CHUNK + 1] = warp_tile();
            for_warp_chunks(array, [&](int k, const T *sample, bool inside) {
                samples[k] = inside ? *sample : T(0);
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
            array += start;
#pragma unroll
            for (int k = 0; k < CHUNK; ++k, array += stride) {
                samples[k] = k < length ? *array : T(0);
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
            for_warp_chunks(array, [&](int k, T *sample, bool inside) {
                if (inside) {
                    *sample = tile[k][lane()];
                }
            });
        } else {
            array += start;
#pragma unroll
            for (int k = 0; k < CHUNK; ++k, array += stride) {
                if (k < length) {
                    *array = results[k];
                }
            }
        }
    }

private:
    __device__ static int lane() { return threadIdx.x % WARP; }

    __device__ static auto warp_tile() {
        __shared__ T tiles[CHUNK_THREADS<T> / WARP][WARP][CHUNK + 1];
        return tiles[threadIdx.x / WARP];
    }

    // Visits this lane's sample of each of the warp's chunks.
    template <class Sample, class Visit>
    __device__ void for_warp_chunks(Sample *array, Visit visit) const {
        array += __shfl_sync(ALL_LANES, start, 0) + lane();
        if (__all_sync(ALL_LANES, length == CHUNK)) {
#pragma unroll
            for (int k = 0; k < WARP; ++k) {
                visit(k, array + k * CHUNK, true);
            }
        } else {
#pragma unroll
            for (int k = 0; k < WARP; ++k) {
                const int other_length = __shfl_sync(ALL_LANES, length, k);
                visit(k, array, lane() < other_length);
                array += other_length;
            }
        }
    }
};
