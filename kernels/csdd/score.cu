// The CSDD score, tile by tile. See gpu.rs and scale.rs in crates/csdd/src/score.
//
// Edge states are stored as level x line x tile x direction, where the tile is counted along the
// line and the state is that on entering it.
#include "csdd/level.cuh"
#include "csdd/recurrence.cuh"

constexpr int TILE = CHUNK;

using Plain = Sections<2>;
template <class T> using Edge = State<T, Plain::N>;
// A value smoothed, and differentiated twice, down the columns.
template <class T> using Halfway = State<T, 2>;

__device__ inline int64_t padded(int64_t length) { return (length + TILE - 1) / TILE * TILE; }

struct Layout {
    const uint8_t *bins;
    uint8_t *columns, *rows;
    int64_t height, width;
};

// Repeating the last row and column up to whole tiles changes no score, since the border does too.
extern "C" __global__ void lay_out(Layout a) {
    const int64_t row = thread_index() % padded(a.height),
                  column = thread_index() / padded(a.height);
    if (column < padded(a.width)) {
        const uint8_t bin = a.bins[min(column, a.width - 1) * a.height + min(row, a.height - 1)];
        a.columns[thread_index()] = bin;
        a.rows[row * padded(a.width) + column] = bin;
    }
}

template <class T> struct Merge {
    T into_slope[2], into_level[2], from_plain[2][2][2];
};

template <class T> struct Scale {
    T taps[2][2][TAPS];
    Merge<T> merges[2][2];
    T factor;
};

template <class T> struct Batch {
    const uint8_t *columns, *rows;
    Edge<T> *column_edges, *row_edges;
    const Edge<T> *corners;
    T *scores;
    int64_t height, width;
    Scale<T> scale;
    int level_count, adds_to_scores;
    Level levels[THRESHOLDS];
};

// One tile's worth of a line of bins.
struct alignas(16) Bins {
    uint32_t words[TILE / 4];
};

// A tile's worth of a line of one plane. Its values are 0 and 2, which in both precisions differ
// in one bit of the top byte, so four are compared at once and each is one byte move away.
template <class T> struct Samples {
    static constexpr T ONE = 2;
    uint32_t top_bytes[TILE / 4];

    __device__ Samples(const Bins &bins, Level level) {
#pragma unroll
        for (int k = 0; k < TILE / 4; ++k) {
            top_bytes[k] = ((0x80u | level.bin) * 0x01010101u - bins.words[k]) >> 1 & 0x40404040u;
        }
    }

    __device__ T operator[](int k) const {
        // Volatile, or the compiler keeps all 32 values in registers for the second sweep.
        uint32_t bits;
        asm volatile("prmt.b32 %0, %1, 0, %2;"
                     : "=r"(bits)
                     : "r"(top_bytes[k / 4]), "r"(k % 4 << 12 | 0x444));
        return sizeof(T) == 4 ? T(__uint_as_float(bits)) : T(__hiloint2double(bits, 0));
    }
};

template <int DIRECTION, class T>
__device__ void note_sweep(const Batch<T> &a, const Bins *line, int64_t tiles, Level level,
                           Edge<T> *edges, int64_t stride) {
    const auto tile_at = [&](int64_t step) {
        return DIRECTION == FORWARD ? step : tiles - 1 - step;
    };
    const auto sample_at = [](int step) { return DIRECTION == FORWARD ? step : TILE - 1 - step; };
    Samples<T> samples(line[tile_at(0)], level);
    const T border = samples[sample_at(0)];
    Edge<T> state = {{border, 0, border, 0}};
    for (int64_t step = 0; step < tiles - 1; ++step) {
        const Bins next = line[tile_at(step + 1)];
        edges[tile_at(step) * stride] = state;
#pragma unroll
        for (int k = 0; k < TILE; ++k) {
            Plain::advance(a.scale.taps[0][FORWARD], state, samples[sample_at(k)]);
        }
        samples = Samples<T>(next, level);
    }
    edges[tile_at(tiles - 1) * stride] = state;
}

// A thread runs one sweep along one whole row or column of one plane.
template <class T> __device__ void note_edges(const Batch<T> &a) {
    const int level = thread_index() % a.level_count;
    int64_t sweep = thread_index() / a.level_count;
    const bool is_row = sweep < 2 * padded(a.height);
    sweep -= is_row ? 0 : 2 * padded(a.height);
    const int64_t lines = padded(is_row ? a.height : a.width);
    const int64_t tiles = padded(is_row ? a.width : a.height) / TILE;
    const int64_t line = sweep % lines, stride = lines * a.level_count;
    const Bins *bins = reinterpret_cast<const Bins *>(is_row ? a.rows : a.columns) + line * tiles;
    Edge<T> *edges = (is_row ? a.row_edges : a.column_edges) + line * a.level_count + level;
    if (sweep < lines) {
        note_sweep<FORWARD>(a, bins, tiles, a.levels[level], edges, stride);
    } else if (sweep < 2 * lines) {
        note_sweep<BACKWARD>(a, bins, tiles, a.levels[level], edges + tiles * stride, stride);
    }
}

// Smooths and differentiates one tile's worth of a column, and hands `finish` each result.
template <class T, class Source, class Finish>
__device__ void filter_down(const Scale<T> &scale, const Source &samples, Edge<T> forward,
                            Edge<T> backward, Finish finish) {
    const auto outputs = [&](int direction, const Edge<T> &state, Halfway<T> sums) {
        return Halfway<T>{{Plain::output(scale.taps[0][direction], state, sums[0]),
                           Plain::output(scale.taps[1][direction], state, sums[1])}};
    };
    // The sweeps start from opposite ends and cross, so that each fills the other's waits.
    Halfway<T> first[TILE];
#pragma unroll
    for (int down = 0, up = TILE - 1; down < TILE; ++down, --up) {
        Plain::advance(scale.taps[0][FORWARD], forward, samples[down]);
        if (down < up) {
            first[down] = outputs(FORWARD, forward, {});
            first[up] = outputs(BACKWARD, backward, {});
        } else {
            finish(down, outputs(FORWARD, forward, first[down]));
            finish(up, outputs(BACKWARD, backward, first[up]));
        }
        Plain::advance(scale.taps[0][FORWARD], backward, samples[up]);
    }
}

// Turns the row sweeps' states on the bare planes into their merged states on the planes filtered
// down the columns. A thread takes one value of the state over one tile's rows; its neighbour has
// the other value of the same pole pair.
template <class T> __device__ void filter_edges(const Batch<T> &a) {
    const int inner = Plain::N * a.level_count;
    const int64_t count = inner * (padded(a.height) / TILE) * (2 * padded(a.width) / TILE);
    // Last block first, as in lines.cu.
    const int64_t number = int64_t(gridDim.x - 1 - blockIdx.x) * blockDim.x + threadIdx.x;
    const unsigned lanes = __ballot_sync(ALL_LANES, number < count);
    if (number >= count) {
        return;
    }
    T *values = &a.row_edges[0][0] + number / inner * inner * TILE + number % inner;
    T samples[TILE];
#pragma unroll
    for (int k = 0; k < TILE; ++k) {
        samples[k] = values[k * inner];
    }
    const int own = number % 2;
    const auto &from_plain = a.scale.merges[number >= count / 2][number / 2 % 2].from_plain;
    const T kept[] = {from_plain[own][own][0], from_plain[own][own][1]};
    const T given[] = {from_plain[1 - own][own][0], from_plain[1 - own][own][1]};
    filter_down(
        a.scale, samples, a.corners[number], a.corners[count + number], [&](int k, Halfway<T> x) {
            const T received = __shfl_xor_sync(lanes, fma(given[0], x[0], given[1] * x[1]), 1);
            values[k * inner] = fma(kept[0], x[0], fma(kept[1], x[1], received));
        });
}

template <class T>
__device__ void advance_merged(const Scale<T> &scale, int direction, Edge<T> &state, Halfway<T> x) {
#pragma unroll
    for (int pair = 0; pair < 2; ++pair) {
        const T *taps = scale.taps[0][FORWARD] + 4 * pair;
        const Merge<T> &merge = scale.merges[direction][pair];
        T &level = state[2 * pair], &slope = state[2 * pair + 1];
        slope = fma(merge.into_slope[0], x[0],
                    fma(merge.into_slope[1], x[1], fma(taps[1], slope, -level)));
        level = fma(taps[0], slope,
                    fma(merge.into_level[0], x[0], fma(merge.into_level[1], x[1], level)));
    }
}

// Warps in a block; TILE_BLOCK_BYTES in gpu.rs.
template <class T> constexpr int TILE_WARPS = (32 << 10) / (TILE * TILE * sizeof(Halfway<T>));

// A block takes one tile, and its warps take the planes in turn. A lane has first a column of the
// tile and then, through shared memory, a row.
template <class T> __device__ void finish_tiles(const Batch<T> &a) {
    __shared__ Halfway<T> tiles[TILE_WARPS<T>][TILE][TILE + 1];
    const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    auto &tile = tiles[warp];
    const int64_t height = padded(a.height), width = padded(a.width);
    const int64_t down = blockIdx.x % (height / TILE), across = blockIdx.x / (height / TILE);
    const int64_t row = down * TILE + lane, column = across * TILE + lane;
    const Bins bins = *reinterpret_cast<const Bins *>(a.columns + column * height + down * TILE);
    const Edge<T> *column_edges = a.column_edges + (down * width + column) * a.level_count;
    const Edge<T> *row_edges = a.row_edges + (across * height + row) * a.level_count;
    const int64_t to_backward = height * width / TILE * a.level_count;

    T sums[TILE] = {};
    for (int level = warp; level < a.level_count; level += TILE_WARPS<T>) {
        Edge<T> forward = row_edges[level], backward = row_edges[to_backward + level];
        filter_down(a.scale, Samples<T>(bins, a.levels[level]), column_edges[level],
                    column_edges[to_backward + level],
                    [&](int k, Halfway<T> x) { tile[lane][k] = x; });
        __syncwarp();

        const T repeats = a.levels[level].repeats;
        T first[TILE];
#pragma unroll
        for (int right = 0, left = TILE - 1; right < TILE; ++right, --left) {
            advance_merged(a.scale, FORWARD, forward, tile[right][lane]);
            if (right < left) {
                first[right] = forward[0] + forward[2];
                first[left] = backward[0] + backward[2];
            } else {
                sums[right] =
                    fma(repeats, abs(first[right] + forward[0] + forward[2]), sums[right]);
                sums[left] = fma(repeats, abs(first[left] + backward[0] + backward[2]), sums[left]);
            }
            advance_merged(a.scale, BACKWARD, backward, tile[left][lane]);
            if (right + 1 == left) {
                // Reading the tile again is cheaper than holding it in registers.
                __syncwarp();
            }
        }
        __syncwarp();
    }

#pragma unroll
    for (int k = 0; k < TILE; ++k) {
        tile[k][lane][0] = sums[k];
    }
    __syncthreads();
    for (int k = warp; k < TILE && across * TILE + k < a.width && row < a.height;
         k += TILE_WARPS<T>) {
        T sum = 0;
        for (const auto &share : tiles) {
            sum += share[k][lane][0];
        }
        T &score = a.scores[(across * TILE + k) * a.height + row];
        score = fma(a.scale.factor / Samples<T>::ONE, sum, a.adds_to_scores ? score : T(0));
    }
}

KERNELS_OF_BOTH_PRECISIONS(note_edges, note_edges, Batch)
KERNELS_OF_BOTH_PRECISIONS(filter_edges, filter_edges, Batch)

extern "C" __global__ void __launch_bounds__(WARP *TILE_WARPS<float>, 4)
    finish_tiles_f32(const __grid_constant__ Batch<float> a) {
    finish_tiles(a);
}

extern "C" __global__ void __launch_bounds__(WARP *TILE_WARPS<double>)
    finish_tiles_f64(const __grid_constant__ Batch<double> a) {
    finish_tiles(a);
}
