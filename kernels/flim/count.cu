// Counting photons in a waveform. Each thread screens 32 samples against the lowest threshold, two
// to an instruction, and looks closely only at those that pass.
#include "common/index.cuh"

constexpr int THREADS = 256;
constexpr int LOADS = 4;
constexpr int LOAD_LENGTH = 8;
constexpr uint32_t TILE_LENGTH = THREADS * LOADS * LOAD_LENGTH;
constexpr uint32_t SIGN_BITS = 0x80008000;

struct Divisor {
    uint64_t inverse;
    uint32_t value;

    // Exact for every n below 2^32 - 1.
    __device__ uint32_t quotient(uint32_t n) const { return __umul64hi(n + 1, inverse); }
};

struct Discriminator {
    int16_t bars[16];
    uint16_t count;
    uint16_t flip;
};

struct Counting {
    const uint16_t *samples;
    uint32_t *counts;
    Divisor fold, folds_per_pixel, columns, lines;
    uint32_t tiles_per_line, rows, length;
    // Where the first sample lies.
    uint32_t first_pixel, first_fold, first_bin;
    // The levels of the samples before the first and after the last.
    int16_t before, after;
    Discriminator rule;
};

__device__ int level_at(const Counting &a, uint32_t i) {
    return int16_t(__ldg(a.samples + i) ^ a.rule.flip);
}

__device__ void count_sample(const Counting &a, uint32_t i) {
    const int level = level_at(a, i);
    const int before = i > 0 ? level_at(a, i - 1) : a.before;
    const int after = i + 1 < a.length ? level_at(a, i + 1) : a.after;
    if (level <= before || level < after || level <= a.rule.bars[0]) {
        return;
    }
    uint32_t photons = 1;
    while (photons < a.rule.count && level > a.rule.bars[photons]) {
        ++photons;
    }
    const uint32_t folds = a.fold.quotient(a.first_bin + i);
    const uint32_t bin = a.first_bin + i - folds * a.fold.value;
    const uint32_t pixel = a.first_pixel + a.folds_per_pixel.quotient(a.first_fold + folds);
    const uint32_t row = a.columns.quotient(pixel);
    const uint32_t column = pixel - row * a.columns.value;
    atomicAdd(a.counts + (int64_t(bin) * a.columns.value + column) * a.rows + row, photons);
}

extern "C" __global__ void __launch_bounds__(THREADS) count(const __grid_constant__ Counting a) {
    // Successive blocks go down the image, so that the cache merges their writes to the cube.
    const uint32_t along = a.lines.quotient(blockIdx.x);
    const uint32_t tile = (blockIdx.x - along * a.lines.value) * a.tiles_per_line + along;
    const int64_t start = int64_t(tile) * TILE_LENGTH;
    if (start + TILE_LENGTH > a.length) {
        for (int64_t i = start + threadIdx.x; i < a.length; i += THREADS) {
            count_sample(a, i);
        }
        return;
    }

    const uint32_t own = uint32_t(start) + threadIdx.x * LOAD_LENGTH;
    uint4 loads[LOADS];
#pragma unroll
    for (int k = 0; k < LOADS; ++k) {
        loads[k] = __ldg(reinterpret_cast<const uint4 *>(a.samples + own) + k * THREADS);
    }

    // Halved unsigned levels leave each half of a word a spare bit, which survives a subtraction
    // if the level may exceed the bar.
    const uint32_t flip = ((a.rule.flip ^ 0x8000) >> 1) * 0x10001u;
    const uint32_t bar = ((a.rule.bars[0] + 0x8001) >> 1) * 0x10001u;
    uint32_t candidates = 0;
#pragma unroll
    for (int k = 0; k < LOADS; ++k) {
        const uint32_t words[] = {loads[k].x, loads[k].y, loads[k].z, loads[k].w};
#pragma unroll
        for (const uint32_t word : words) {
            candidates =
                (candidates >> 1) | (((((word >> 1) ^ flip) | SIGN_BITS) - bar) & SIGN_BITS);
        }
    }

    // Bit w stands for the first sample of word w, and bit 16 + w for the second.
    while (candidates) {
        const int bit = __ffs(candidates) - 1;
        candidates &= candidates - 1;
        const int word = bit % 16;
        count_sample(a, own + word / 4 * (THREADS * LOAD_LENGTH) + word % 4 * 2 + bit / 16);
    }
}
