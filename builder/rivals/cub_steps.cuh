// CUB's device-wide algorithms as steps of a plan.
#pragma once

#include <cub/device/device_radix_sort.cuh>

#include "builder/cuda/runtime.hpp"
#include "builder/method.hpp"

namespace froxel::gpu {

/// `algorithm(storage, bytes, stream)` follows CUB's protocol: with no storage, it only sets `bytes`.
template <class Algorithm>
void add_cub_step(Plan& plan, Algorithm algorithm) {
    std::size_t bytes = 0;
    cuda::check(algorithm(nullptr, bytes, nullptr), "sizing scratch memory");
    void* storage = plan.scratch<std::byte>(bytes).at;
    plan.call([=](cudaStream_t stream) mutable { cuda::check(algorithm(storage, bytes, stream), "running CUB"); });
}

struct Pairs {
    uint* keys;
    uint* values;
};

inline Pairs scratch_pairs(Plan& plan, uint count) {
    return {plan.scratch<uint>(count).at, plan.scratch<uint>(count).at};
}

/// A stable sort by the lowest `key_bits` bits.
inline void add_sort(Plan& plan, Pairs from, Pairs to, uint count, int key_bits) {
    add_cub_step(plan, [=](void* storage, std::size_t& bytes, cudaStream_t stream) {
        return cub::DeviceRadixSort::SortPairs(storage, bytes, from.keys, to.keys, from.values, to.values, count, 0,
                                               key_bits, stream);
    });
}

/// A launch of at least `count` threads.
template <class... Parameters, class... Arguments>
void add_kernel(Plan& plan, void (*kernel)(Parameters...), std::uint64_t count, uint threads, Arguments... arguments) {
    const auto blocks = static_cast<uint>((count + threads - 1) / threads);
    if (blocks > 0) plan.call([=](cudaStream_t stream) { kernel<<<blocks, threads, 0, stream>>>(arguments...); });
}

FROXEL_DEVICE uint grid_thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

}  // namespace froxel::gpu
