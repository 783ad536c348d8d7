// Draws and projects ellipsoids, in double. See crates/ct/src/phantom.
#include "common/index.cuh"

struct Shape {
    double density, centre[3], xx, xy, xz, yy, yz, zz, reach;
};

template <class T> struct Drawing {
    // `count` voxels, from the volume's voxel `first` on.
    T *voxels;
    const Shape *shapes;
    int64_t first, count;
    double surface;
    int width, height, samples[3], shape_count;
};

// For the line along x at these sample indices: where it passes the ball's centre, and the square
// of its distance from it.
__device__ inline double2 line_of(const Shape &s, double j, double k) {
    j -= s.centre[1];
    k -= s.centre[2];
    const double second = s.yy * j + s.yz * k, third = s.zz * k;
    return {s.xy * j + s.xz * k, second * second + third * third};
}

// The share of a voxel's sample points, which start at (i, j, k), that lie within a shape.
template <class T>
__device__ double share_within(const Drawing<T> &a, const Shape &s, int i, int j, int k) {
    const int *n = a.samples;
    const double2 middle = line_of(s, j + 0.5 * (n[1] - 1), k + 0.5 * (n[2] - 1));
    const double along = s.xx * (i + 0.5 * (n[0] - 1) - s.centre[0]) + middle.x;
    const double square = along * along + middle.y;
    if (square > (a.surface + s.reach) * (a.surface + s.reach)) {
        return 0;
    }
    if (s.reach < 1 && square < (1 - s.reach) * (1 - s.reach)) {
        return 1;
    }
    double points = 0;
    for (int dk = 0; dk < n[2]; ++dk) {
        for (int dj = 0; dj < n[1]; ++dj) {
            const double2 line = line_of(s, j + dj, k + dk);
            if (line.y <= a.surface) {
                const double half = sqrt(a.surface - line.y);
                const double first = ceil(s.centre[0] + (-half - line.x) / s.xx);
                const double end = floor(s.centre[0] + (half - line.x) / s.xx) + 1;
                points += fmax(fmin(end, double(i + n[0])) - fmax(first, double(i)), 0.0);
            }
        }
    }
    return points / (n[0] * n[1] * n[2]);
}

template <class T> __device__ void draw(const Drawing<T> &a) {
    const int64_t own = thread_index();
    if (own >= a.count) {
        return;
    }
    const int64_t voxel = a.first + own, row = voxel / a.width;
    const int i = int(voxel % a.width) * a.samples[0];
    const int j = int(row % a.height) * a.samples[1], k = int(row / a.height) * a.samples[2];
    double sum = 0;
    for (int s = 0; s < a.shape_count; ++s) {
        sum += a.shapes[s].density * share_within(a, a.shapes[s], i, j, k);
    }
    a.voxels[own] = T(sum);
}

KERNELS_OF_BOTH_PRECISIONS(draw, Drawing, 256)

constexpr int THREADS = 128;
constexpr int PIXELS_PER_THREAD = 4;

struct Ellipsoid {
    double density;
    double3 centre, axes[3];
};

struct Beam {
    double3 point[3], direction[3];
    double start;
};

template <class T> struct Projecting {
    // Whole rows, from `first_row` on, counted through all views.
    T *pixels;
    const Ellipsoid *ellipsoids;
    const Beam *beams;
    int64_t first_row;
    int width, height, stretches, ellipsoid_count;
};

// A vector in column 0, and its change from column to column.
struct Line {
    double3 first, step;
};

// The terms of an ellipsoid's chords along one row, each a quadratic in the column.
struct Crossing {
    double3 discriminant, square, along;
    double density;
};

__device__ inline double dot(double3 a, double3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

__device__ inline double3 cross(double3 a, double3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

__device__ inline double3 plus(double3 a, double times, double3 b) {
    return {a.x + times * b.x, a.y + times * b.y, a.z + times * b.z};
}

__device__ inline double3 dot(Line a, Line b) {
    return {dot(a.first, b.first), dot(a.first, b.step) + dot(a.step, b.first),
            dot(a.step, b.step)};
}

__device__ inline double at(double3 q, double u) { return q.x + u * (q.y + u * q.z); }

__device__ inline Crossing crossing_of(const Ellipsoid &e, Line point, Line direction) {
    const auto to_ball = [&](double3 v) {
        return double3{dot(e.axes[0], v), dot(e.axes[1], v), dot(e.axes[2], v)};
    };
    const Line p = {to_ball(plus(point.first, -1, e.centre)), to_ball(point.step)};
    const Line d = {to_ball(direction.first), to_ball(direction.step)};
    const Line moment = {cross(p.first, d.first),
                         plus(cross(p.first, d.step), 1, cross(p.step, d.first))};
    const double3 square = dot(d, d);
    return {plus(square, -1, dot(moment, moment)), square, dot(p, d), e.density};
}

template <class T> __device__ void add_chords(const Projecting<T> &a) {
    __shared__ Crossing crossings[THREADS];
    const int64_t own_row = blockIdx.x / a.stretches, row = a.first_row + own_row;
    const int first_column = blockIdx.x % a.stretches * PIXELS_PER_THREAD * THREADS + threadIdx.x;
    const Beam &beam = a.beams[row / a.height];
    const double v = double(row % a.height), start = beam.start;
    const Line point = {plus(beam.point[0], v, beam.point[2]), beam.point[1]};
    const Line direction = {plus(beam.direction[0], v, beam.direction[2]), beam.direction[1]};
    double sums[PIXELS_PER_THREAD] = {};
    for (int first = 0; first < a.ellipsoid_count; first += THREADS) {
        const int count = min(THREADS, a.ellipsoid_count - first);
        if (int(threadIdx.x) < count) {
            crossings[threadIdx.x] =
                crossing_of(a.ellipsoids[first + threadIdx.x], point, direction);
        }
        __syncthreads();
        for (int e = 0; e < count; ++e) {
            const Crossing &c = crossings[e];
#pragma unroll
            for (int p = 0; p < PIXELS_PER_THREAD; ++p) {
                const double u = first_column + p * THREADS, discriminant = at(c.discriminant, u);
                if (discriminant > 0) {
                    const double root = sqrt(discriminant), square = at(c.square, u);
                    const double behind = fmax(start * square + at(c.along, u) + root, 0.0);
                    sums[p] += c.density * fmax(2 * root - behind, 0.0) / square;
                }
            }
        }
        __syncthreads();
    }
    const double3 square = dot(direction, direction);
#pragma unroll
    for (int p = 0; p < PIXELS_PER_THREAD; ++p) {
        const int u = first_column + p * THREADS;
        if (u < a.width) {
            a.pixels[own_row * a.width + u] = T(sums[p] * sqrt(at(square, u)));
        }
    }
}

KERNELS_OF_BOTH_PRECISIONS(add_chords, Projecting, THREADS)
