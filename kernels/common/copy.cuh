// Copies from global to shared memory that pass by the registers, on cards that can.
#pragma once

// Copies 16 bytes, or else writes zeros.
template <typename V> __device__ inline void start_copy(V *target, const V *source, bool exists) {
    static_assert(sizeof(V) == 16);
#if __CUDA_ARCH__ >= 800
    const unsigned address = __cvta_generic_to_shared(target);
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(source),
                 "r"(exists ? 16 : 0)
                 : "memory");
#else
    *target = exists ? *source : V{};
#endif
}

// Copies a multiple of 16 bytes, and brings the rest of their line to the L2 cache for other
// blocks.
template <typename V> __device__ inline void start_copy_of_line(V *target, const V *source) {
#if __CUDA_ARCH__ >= 800
#pragma unroll
    for (int offset = 0; offset < sizeof(V); offset += 16) {
        const unsigned address = __cvta_generic_to_shared(target) + offset;
        asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(address),
                     "l"(reinterpret_cast<const char *>(source) + offset)
                     : "memory");
    }
#else
    *target = *source;
#endif
}

// Waits for this thread's copies.
__device__ inline void finish_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}
