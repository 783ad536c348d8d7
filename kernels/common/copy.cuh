// Copies from global to shared memory that pass by the registers, on cards that can.
#pragma once

// Both addresses are multiples of 16, and so is the size of V.
template <typename V> __device__ inline void start_copy(V *target, const V *source) {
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
