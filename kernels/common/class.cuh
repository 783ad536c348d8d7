// The host's numeric classes and the types that store them.
#pragma once

#include <stdint.h>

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

// Calls `visit` with `data` as a pointer to the type that stores its class.
template <class Visit> __device__ auto for_class(Class stored_class, void *data, Visit visit) {
    switch (stored_class) {
    case Class::Double: return visit(static_cast<double *>(data));
    case Class::Single: return visit(static_cast<float *>(data));
    case Class::Int8: return visit(static_cast<int8_t *>(data));
    case Class::Int16: return visit(static_cast<int16_t *>(data));
    case Class::Uint16: return visit(static_cast<uint16_t *>(data));
    case Class::Int32: return visit(static_cast<int32_t *>(data));
    case Class::Uint32: return visit(static_cast<uint32_t *>(data));
    case Class::Int64: return visit(static_cast<int64_t *>(data));
    case Class::Uint64: return visit(static_cast<uint64_t *>(data));
    default: return visit(static_cast<uint8_t *>(data));
    }
}
