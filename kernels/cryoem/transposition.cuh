// Transposition through shared memory, so that both the reads and the writes are coalesced.
#pragma once

#include "../common/complex.cuh"
#include "../common/index.cuh"

constexpr int TILE = 32, TILE_THREADS = 256;

// Moves this block's tile of planes that have `columns` values in each of `rows` rows. Neighbouring
// threads call read(plane, column, row) along a row, and write(plane, column, row, value) down a
// column.
template <class Read, class Write>
__device__ void transpose_tile(int columns, int rows, Read read, Write write) {
    __shared__ decltype(read(0, 0, 0)) tile[TILE][TILE + 1];
    constexpr int STEP = TILE_THREADS / TILE;
    const unsigned across = (columns + TILE - 1) / TILE, down = (rows + TILE - 1) / TILE;
    const int left = blockIdx.x % across * TILE, top = blockIdx.x / across % down * TILE;
    const int64_t plane = blockIdx.x / across / down;
    const int lane = threadIdx.x % TILE, first = threadIdx.x / TILE;
#pragma unroll
    for (int turn = 0; turn < TILE / STEP; ++turn) {
        const int line = first + turn * STEP;
        if (left + lane < columns && top + line < rows)
            tile[line][lane] = read(plane, left + lane, top + line);
    }
    __syncthreads();
#pragma unroll
    for (int turn = 0; turn < TILE / STEP; ++turn) {
        const int line = first + turn * STEP;
        if (left + line < columns && top + lane < rows)
            write(plane, left + line, top + lane, tile[lane][line]);
    }
}
