// Conversion between the host's classes and the type that kernels compute in.
#include "common/index.cuh"

#include <cuda/std/limits>

// In the order of lumex_base::Class.
enum class Class : uint32_t {
    Double,
    Single,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Int64,
    Uint64,
    Logical
};

template <class T> struct Conversion {
    void *stored;
    T *values;
    int64_t length;
    Class stored_class;
};

template <class T, class Visit>
__device__ void for_own_element(const Conversion<T> &a, Visit visit) {
    const int64_t i = thread_index();
    if (i >= a.length) {
        return;
    }
    T &value = a.values[i];
    switch (a.stored_class) {
    case Class::Double: return visit(static_cast<double *>(a.stored)[i], value);
    case Class::Single: return visit(static_cast<float *>(a.stored)[i], value);
    case Class::Int8: return visit(static_cast<int8_t *>(a.stored)[i], value);
    case Class::Logical:
    case Class::Uint8: return visit(static_cast<uint8_t *>(a.stored)[i], value);
    case Class::Int16: return visit(static_cast<int16_t *>(a.stored)[i], value);
    case Class::Uint16: return visit(static_cast<uint16_t *>(a.stored)[i], value);
    case Class::Int32: return visit(static_cast<int32_t *>(a.stored)[i], value);
    case Class::Uint32: return visit(static_cast<uint32_t *>(a.stored)[i], value);
    case Class::Int64: return visit(static_cast<int64_t *>(a.stored)[i], value);
    case Class::Uint64: return visit(static_cast<uint64_t *>(a.stored)[i], value);
    }
}

// As the host converts: integers round half away from zero and saturate, and NaN gives 0.
template <class Stored, class T> __device__ void store(Stored &stored, T value) {
    using Limits = cuda::std::numeric_limits<Stored>;
    if constexpr (Limits::is_integer) {
        const T whole = round(value);
        stored = whole >= T(Limits::max())   ? Limits::max()
                 : whole <= T(Limits::min()) ? Limits::min()
                 : whole == whole            ? Stored(whole)
                                             : Stored(0);
    } else {
        stored = Stored(value);
    }
}

template <class T> __device__ void widen(const Conversion<T> &a) {
    for_own_element(a, [](auto &stored, T &value) { value = T(stored); });
}

template <class T> __device__ void narrow(const Conversion<T> &a) {
    for_own_element(a, [](auto &stored, T &value) { store(stored, value); });
}

KERNELS_OF_BOTH_PRECISIONS(widen, Conversion, 256)
KERNELS_OF_BOTH_PRECISIONS(narrow, Conversion, 256)
