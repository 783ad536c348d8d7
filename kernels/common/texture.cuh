// The device side of lumex_gpu's textures. Texel i is centred at the coordinate i, from 0.
// Coordinates may be float or double, and any value is safe: NaN counts as -Inf.
#pragma once

#include <stdint.h>

// The two texels along one axis that a sample reads. One that does not exist has the weight 0.
template <class T> struct Neighbours {
    int64_t lower;
    T weights[2];

    template <class C> __device__ Neighbours(C x, int64_t length, bool nearest, bool clamp) {
        x = fmin(fmax(x, C(clamp ? 0 : -1)), C(clamp ? length - 1 : length));
        const C whole = floor(x), rest = x - whole;
        const T fraction = nearest ? T(rest >= C(0.5)) : T(rest);
        lower = int64_t(whole);
        weights[0] = lower >= 0 && lower < length ? 1 - fraction : 0;
        weights[1] = lower + 1 < length ? fraction : 0;
    }

    // Skips what has no weight, so that neither a missing texel nor a NaN beside it is read.
    template <class Read> __device__ T blend(Read read) const {
        const T first = weights[0] != 0 ? read(0) : T(0), second = weights[1] != 0 ? read(1) : T(0);
        return weights[0] * first + weights[1] * second;
    }
};

// A texture's size, and how it is sampled.
struct Lattice {
    int64_t size[3];
    bool nearest, clamp, layered, exact;

    __device__ int64_t texels() const { return size[0] * size[1] * size[2]; }

    // Whether a point lies within half a texel of the centres, which is ITK's extent of an image.
    template <class C> __device__ bool covers(C x, C y, C z) const {
        const auto within = [](C at, int64_t length) {
            return at >= C(-0.5) && at < C(length) - C(0.5);
        };
        return within(x, size[0]) && within(y, size[1]) && within(z, size[2]);
    }
};

// A point's texels and weights in full precision, which serve every channel.
template <class T> struct ExactPoint {
    Neighbours<T> x, y, z;
    int64_t row, slice;

    template <class C>
    __device__ ExactPoint(const Lattice &lattice, C at_x, C at_y, C at_z)
        : x(at_x, lattice.size[0], lattice.nearest, lattice.clamp),
          y(at_y, lattice.size[1], lattice.nearest, lattice.clamp),
          z(at_z, lattice.size[2], lattice.nearest || lattice.layered, lattice.clamp),
          row(lattice.size[0]), slice(lattice.size[0] * lattice.size[1]) {}

    __device__ T read(const T *texels) const {
        const T *corner = texels + x.lower + y.lower * row + z.lower * slice;
        return z.blend([&](int k) {
            return y.blend([&](int j) {
                return x.blend([&](int i) { return __ldg(corner + i + j * row + k * slice); });
            });
        });
    }
};

// A point as the texture units take it.
struct HardwarePoint {
    float x, y, z;
    bool layered, beyond_layers;

    template <class C>
    __device__ HardwarePoint(const Lattice &lattice, C at_x, C at_y, C at_z)
        : x(place(at_x, lattice.size[0], lattice.nearest, lattice.clamp)),
          y(place(at_y, lattice.size[1], lattice.nearest, lattice.clamp)),
          z(place(at_z, lattice.size[2], lattice.nearest || lattice.layered, lattice.clamp)),
          layered(lattice.layered), beyond_layers(z<0 || z> int(lattice.size[2])) {}

    __device__ float read(cudaTextureObject_t object) const {
        if (!layered) {
            return tex3D<float>(object, x, y, z);
        }
        // The hardware has no border beyond the first and the last layer.
        return beyond_layers ? 0 : tex2DLayered<float>(object, x, y, int(z));
    }

private:
    // Rounds here, so that the nearest texel is the one that exact sampling finds.
    template <class C> __device__ static float place(C x, int length, bool nearest, bool clamp) {
        x = fmin(fmax(x, C(clamp ? 0 : -1)), C(clamp ? length - 1 : length));
        const C whole = floor(x);
        return float((nearest ? whole + C(x - whole >= C(0.5)) : x) + C(0.5));
    }
};

template <class T> struct Texture {
    Lattice lattice;
    const T *texels; // Null if the hardware interpolates.
    cudaTextureObject_t object;

    template <class C> __device__ T sample(C x, C y, C z) const {
        if (sizeof(T) == 4 && !texels) {
            return HardwarePoint(lattice, x, y, z).read(object);
        }
        return ExactPoint<T>(lattice, x, y, z).read(texels);
    }
};

// A layered texture that the hardware interpolates, read by one instruction and no branch.
struct HardwareLayers {
    cudaTextureObject_t object;

    // Here texel i is centred at i + 0.5, which the caller folds into its own arithmetic. The layer
    // must exist.
    __device__ float fetch(float u, float v, int layer) const {
        return tex2DLayered<float>(object, u, v, layer);
    }
};

template <class T> struct VectorTexture {
    Lattice lattice;
    const T *texels; // Null if the hardware interpolates.
    const cudaTextureObject_t *objects;
    int64_t channels;

    // Calls `take(n, value)` for the channels `first + n`, with n below `count`.
    template <class C, class Take>
    __device__ void sample_each(C x, C y, C z, int64_t first, int64_t count, Take take) const {
        if (sizeof(T) == 4 && !texels) {
            const HardwarePoint point(lattice, x, y, z);
            for (int64_t n = 0; n < count; ++n) {
                take(n, T(point.read(objects[first + n])));
            }
            return;
        }
        const ExactPoint<T> point(lattice, x, y, z);
        for (int64_t n = 0; n < count; ++n) {
            take(n, point.read(texels + (first + n) * lattice.texels()));
        }
    }

    template <class C, int N>
    __device__ void sample(C x, C y, C z, int64_t first, T (&values)[N]) const {
        sample_each(x, y, z, first, N, [&](int64_t n, T value) { values[n] = value; });
    }
};

template <class Row> struct ViewTable {
    const Row *__restrict__ rows;
    int64_t views;

    __device__ const Row &operator[](int64_t view) const { return rows[view]; }
};

static_assert(sizeof(Texture<float>) == 48 && sizeof(VectorTexture<float>) == 56);
