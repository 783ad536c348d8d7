// Sampling a texture at a list of points.
#include "common/index.cuh"
#include "common/texture.cuh"

template <class Source, class T> struct Samples {
    Source texture;
    const double *points; // count x 3, indices from 1
    T *values;            // count x channels
    int64_t count;
};

template <class T> using ScalarSamples = Samples<Texture<T>, T>;
template <class T> using VectorSamples = Samples<VectorTexture<T>, T>;

struct Point {
    double x, y, z;

    __device__ Point(const double *points, int64_t count)
        : x(points[0] - 1), y(points[count] - 1), z(points[2 * count] - 1) {}

    template <class T> __device__ T unless_undefined(T value) const {
        return isnan(x) || isnan(y) || isnan(z) ? T(nan("")) : value;
    }
};

template <class T> __device__ void sample_scalars(const ScalarSamples<T> &a) {
    const int64_t i = thread_index();
    if (i >= a.count) {
        return;
    }
    const Point p(a.points + i, a.count);
    a.values[i] = p.unless_undefined(a.texture.sample(p.x, p.y, p.z));
}

template <class T> __device__ void sample_vectors(const VectorSamples<T> &a) {
    const int64_t i = thread_index();
    if (i >= a.count) {
        return;
    }
    const Point p(a.points + i, a.count);
    a.texture.sample_each(p.x, p.y, p.z, 0, a.texture.channels, [&](int64_t channel, T value) {
        a.values[i + channel * a.count] = p.unless_undefined(value);
    });
}

KERNELS_OF_BOTH_PRECISIONS(sample_scalars, ScalarSamples, 256)
KERNELS_OF_BOTH_PRECISIONS(sample_vectors, VectorSamples, 256)
