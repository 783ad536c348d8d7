// The CSDD score, tile by tile. See gpu.rs and scale.rs in crates/csdd/src/score.
//
// Edge states are stored as level x line x tile x direction, where the tile is counted along the
// line and the state is that on entering it.
#include "csdd/carry.cuh"
#include "csdd/level.cuh"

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
    Transitions<T> transitions;
    int level_count, adds_to_scores;
    Level levels[THRESHOLDS];
};

// One tile's worth of a line of bins.
struct alignas(16) Bins {
    uint32_t words[TILE / 4];
};

// Sets the top bit of each of four bins that belongs to the level's plane, and clears the rest.
__device__ inline uint32_t members(uint32_t bins, Level level) {
    return ((0x80u | level.bin) * 0x01010101u - bins) & 0x80808080u;
}

// A tile's worth of a line of one plane. Its values are 0 and 2, which in both precisions differ
// in one bit of the top byte, so four are compared at once and each is one byte move away.
template <class T> struct Samples {
    static constexpr T ONE = 2;
    uint32_t top_bytes[TILE / 4];

    __device__ Samples(const Bins &bins, Level level) {
#pragma unroll
        for (int k = 0; k < TILE / 4; ++k) {
            top_bytes[k] = members(bins.words[k], level) >> 1;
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

// A thread runs one sweep along one whole row or column of one plane. Four pixels can show only 16
// patterns, so it looks up what each four add to the state at the end of their tile.
template <class T> __device__ void note_edges(const Batch<T> &a) {
    constexpr int PATTERNS = 16, QUADS = TILE / 4, THREADS = PATTERNS * QUADS;
    const auto blocks = [&](int64_t lines) {
        return (padded(lines) * a.level_count + THREADS - 1) / THREADS;
    };
    const int direction = blockIdx.x % 2;
    const bool is_row = blockIdx.x / 2 >= blocks(a.width);

    __shared__ Edge<T> table[QUADS][PATTERNS];
    const int quad = threadIdx.x / PATTERNS, pattern = threadIdx.x % PATTERNS;
    const uint32_t pixels =
        direction == FORWARD ? pattern << 4 * quad : __brev(pattern << 4 * quad);
    Edge<T> state = {};
#pragma unroll
    for (int k = 0; k < TILE; ++k) {
        Plain::advance(a.scale.taps[0][FORWARD], state, pixels >> k & 1 ? Samples<T>::ONE : T(0));
    }
    table[quad][pattern] = state;
    __syncthreads();

    const int64_t lines = padded(is_row ? a.height : a.width), stride = lines * a.level_count;
    const int64_t tiles = padded(is_row ? a.width : a.height) / TILE;
    const int64_t sweep = (blockIdx.x / 2 - (is_row ? blocks(a.width) : 0)) * THREADS + threadIdx.x;
    if (sweep >= stride) {
        return;
    }
    const Level level = a.levels[sweep % a.level_count];
    const int64_t first = direction * (tiles - 1), step = direction == FORWARD ? 1 : -1;
    const Bins *line = reinterpret_cast<const Bins *>(is_row ? a.rows : a.columns) +
                       sweep / a.level_count * tiles + first;
    Edge<T> *edge =
        (is_row ? a.row_edges : a.column_edges) + (direction * tiles + first) * stride + sweep;

    Bins bins = *line;
    const uint32_t border =
        direction == FORWARD ? bins.words[0] & 0xff : bins.words[QUADS - 1] >> 24;
    state =
        steady_state<Plain>(a.transitions, FORWARD, border <= level.bin ? Samples<T>::ONE : T(0));
    for (int64_t left = tiles - 1; left > 0; --left, edge += step * stride) {
        const Bins next = *(line += step);
        *edge = state;
        Edge<T> own = {};
#pragma unroll
        for (int k = 0; k < QUADS; ++k) {
            // The product gathers the four top bits.
            const Edge<T> share = table[k][members(bins.words[k], level) * 0x00204081u >> 28];
            own = {{own[0] + share[0], own[1] + share[1], own[2] + share[2], own[3] + share[3]}};
        }
        state = add_product<Plain>(own, a.transitions.over_chunk[FORWARD], state);
        bins = next;
    }
    *edge = state;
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
    const int64_t number = thread_index();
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
    const auto merge = [&](int k, Halfway<T> x) {
        const T received = __shfl_xor_sync(lanes, fma(given[0], x[0], given[1] * x[1]), 1);
        values[k * inner] = fma(kept[0], x[0], fma(kept[1], x[1], received));
    };
    filter_down(a.scale, samples, a.corners[number], a.corners[count + number], merge);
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
    // The shuffle shows the compiler that a warp stays together.
    const int lane = threadIdx.x % WARP, warp = __shfl_sync(ALL_LANES, threadIdx.x / WARP, 0);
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

// The bounds on registers keep enough blocks resident to hide the wait for memory.
KERNELS_OF_BOTH_PRECISIONS(note_edges, Batch, 128)
KERNELS_OF_BOTH_PRECISIONS(filter_edges, Batch, 128, 12 / sizeof(T))
KERNELS_OF_BOTH_PRECISIONS(finish_tiles, Batch, WARP *TILE_WARPS<T>, 4)
