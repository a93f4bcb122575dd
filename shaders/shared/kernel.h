// What a binning kernel needs in order to compile both as CUDA and as a GLSL compute shader.
//
// A *warp* is `warp_size` threads that exchange values without shared memory: 32 in CUDA, and in
// Vulkan a subgroup, or an aligned part of one that is wider than 32. A kernel must be right for any
// power of two from 4 to 32. All threads of a warp must reach a warp_* call together.
//
// A kernel's file defines `threads`, `Args` and `void run(Args)`, and ends with FROXEL_KERNEL. One whose arguments end
// in a table defines `uint own_row(Args)` and `void run(Args, Row)`, and ends with FROXEL_KERNEL_WITH_TABLE.
#ifndef FROXEL_SHARED_KERNEL_H
#define FROXEL_SHARED_KERNEL_H

#ifndef __cplusplus
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_control_flow_attributes2 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#endif

#include "shaders/shared/lists.h"

// Around the body of a method's file, so that methods may use the same names.
#ifdef __cplusplus
#define FROXEL_METHOD_BEGIN \
    namespace froxel::gpu { \
    namespace {
#define FROXEL_METHOD_END \
    }                     \
    }
#else
#define FROXEL_METHOD_BEGIN
#define FROXEL_METHOD_END
#endif

#if defined(__CUDACC__)

// A kernel may define this before its includes, to have its registers limited so that so many blocks fit a processor.
// Turing's processors hold too few threads for what the kernels ask.
#if !defined(FROXEL_RESIDENT_BLOCKS) || __CUDA_ARCH__ < 800
#undef FROXEL_RESIDENT_BLOCKS
#define FROXEL_RESIDENT_BLOCKS 0
#endif
#define FROXEL_SHARED __shared__
#define FROXEL_PRAGMA(text) _Pragma(#text)
#define FROXEL_UNROLL _Pragma("unroll")
#define FROXEL_UNROLL_BY(count) FROXEL_PRAGMA(unroll count)
#define FROXEL_KEEP_LOOP _Pragma("unroll 1")
#define FROXEL_KERNEL                                                                                         \
    extern "C" __global__ __launch_bounds__(                                                                  \
        froxel::gpu::threads, FROXEL_RESIDENT_BLOCKS) void FROXEL_KERNEL_NAME(const froxel::gpu::Args args) { \
        froxel::gpu::await_previous_kernel();                                                                 \
        froxel::gpu::run(args);                                                                               \
    }
#define FROXEL_KERNEL_WITH_TABLE(Row, rows)                                                                           \
    extern "C" __global__ __launch_bounds__(froxel::gpu::threads, FROXEL_RESIDENT_BLOCKS) void FROXEL_KERNEL_NAME(    \
        const __grid_constant__ froxel::gpu::WithTable<froxel::gpu::Args, froxel::gpu::Row, froxel::gpu::rows> all) { \
        froxel::gpu::await_previous_kernel();                                                                         \
        froxel::gpu::run(all.args, all.table[froxel::gpu::own_row(all.args)]);                                        \
    }

namespace froxel::gpu {

inline constexpr uint warp_size = 32;

// From Hopper on, a kernel is launched while the one before it still runs, and waits here.
FROXEL_DEVICE void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;\n griddepcontrol.wait;" ::: "memory");
#endif
}

FROXEL_DEVICE uint thread_index() { return threadIdx.x; }
FROXEL_DEVICE uint block_index() { return blockIdx.x; }
FROXEL_DEVICE uint block_count() { return gridDim.x; }
FROXEL_DEVICE void barrier() { __syncthreads(); }
FROXEL_DEVICE void warp_barrier() { __syncwarp(); }
// Orders the block's use of device memory too, which in CUDA every barrier does.
FROXEL_DEVICE void memory_barrier() { __syncthreads(); }
FROXEL_DEVICE uint warp_ballot(bool vote) { return __ballot_sync(~0U, vote ? 1 : 0); }
// The lane wraps round.
FROXEL_DEVICE uint warp_read(uint value, uint lane) { return __shfl_sync(~0U, value, int(lane)); }
// For a value on which all lanes agree. Once the compiler knows that, it branches on the value cheaply.
FROXEL_DEVICE uint warp_uniform(uint value) { return warp_read(value, 0); }
FROXEL_DEVICE uint warp_read_xor(uint value, uint mask) { return __shfl_xor_sync(~0U, value, int(mask)); }
FROXEL_DEVICE uint warp_read_below(uint value, uint lanes) { return __shfl_up_sync(~0U, value, lanes); }
FROXEL_DEVICE uint count_bits(uint bits) { return __popc(bits); }
FROXEL_DEVICE uint highest_bit(uint bits) {
    asm("bfind.u32 %0, %0;" : "+r"(bits));
    return bits;
}
FROXEL_DEVICE uint lowest_bit(uint bits) { return __ffs(int(bits)) - 1; }
FROXEL_DEVICE uint reverse_bits(uint bits) { return __brev(bits); }
// Within the lowest warp_size bits, by less than that.
FROXEL_DEVICE uint rotate_word_right(uint bits, uint by) { return __funnelshift_r(bits, bits, by); }
// Takes `ones` where the mask is set. Written as C++, the compiler makes three instructions of it.
FROXEL_DEVICE uint select_bits(uint mask, uint ones, uint zeros) {
    uint bits = 0;
    asm("lop3.b32 %0, %1, %2, %3, 0xca;" : "=r"(bits) : "r"(mask), "r"(ones), "r"(zeros));
    return bits;
}
// The lowest `count` bits, for any count from 0 up.
FROXEL_DEVICE uint low_bits(uint count) { return __funnelshift_lc(~0U, 0, count); }
// The bit `number`, or none from 32 up.
FROXEL_DEVICE uint bit_or_none(uint number) { return __funnelshift_lc(0, 1, number); }
// These two look only at the number's low five bits.
FROXEL_DEVICE uint bit_at(uint number) { return __funnelshift_l(0, 1, number); }
FROXEL_DEVICE uint count_bits_below(uint bits, uint number) { return __popc(__funnelshift_r(0, bits, number)); }
// Starts to bring the light's cache line from device memory.
FROXEL_DEVICE void prefetch(LightSpheres spheres, uint light) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(spheres.at + light));
}
// Reaches past 2^32 words, which an index cannot.
FROXEL_DEVICE Uints advanced(Uints words, uint64_t count) { return {words.at + count}; }
FROXEL_DEVICE uint atomicAdd(uint& word, uint value) { return ::atomicAdd(&word, value); }
FROXEL_DEVICE uint atomicOr(uint& word, uint value) { return ::atomicOr(&word, value); }
FROXEL_DEVICE uint64_t atomicAdd(uint64_t& word, uint64_t value) {
    return ::atomicAdd(reinterpret_cast<unsigned long long*>(&word), value);
}
FROXEL_DEVICE uint64_t atomicExchange(uint64_t& word, uint64_t value) {
    return ::atomicExch(reinterpret_cast<unsigned long long*>(&word), value);
}
// Sees what other blocks of the same launch have done to the word.
FROXEL_DEVICE uint64_t atomic_read(const volatile uint64_t& word) { return word; }

}  // namespace froxel::gpu

#elif !defined(__cplusplus)

#define FROXEL_SHARED shared
#define FROXEL_UNROLL [[unroll]]
#define FROXEL_UNROLL_BY(count) [[partial_count(count)]]
#define FROXEL_KEEP_LOOP [[dont_unroll]]
#define FROXEL_KERNEL                                                  \
    layout(binding = 0, scalar) uniform Arguments { Args arguments; }; \
    void main() {                                                      \
        if (block_index() < block_count()) run(arguments);             \
    }
#define FROXEL_KERNEL_WITH_TABLE(Row, rows)                                           \
    layout(binding = 0, scalar) uniform Arguments {                                   \
        Args arguments;                                                               \
        Row table[rows];                                                              \
    };                                                                                \
    void main() {                                                                     \
        if (block_index() < block_count()) run(arguments, table[own_row(arguments)]); \
    }

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint warp_size = 32;
layout(constant_id = 2) const uint subgroup_size = 32;
// Vulkan does not promise it. Where the driver keeps it, a thread's index is much cheaper.
layout(constant_id = 3) const bool subgroups_are_in_order = false;
layout(push_constant) uniform Dispatch { uint dispatched_blocks; };

uint thread_index() {
    return subgroups_are_in_order ? gl_LocalInvocationID.x : gl_SubgroupID * subgroup_size + gl_SubgroupInvocationID;
}
uint block_index() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }
uint block_count() { return dispatched_blocks; }
uint count_bits(uint bits) { return uint(bitCount(bits)); }
uint highest_bit(uint bits) { return uint(findMSB(bits)); }
uint lowest_bit(uint bits) { return uint(findLSB(bits)); }
uint reverse_bits(uint bits) { return bitfieldReverse(bits); }
uint select_bits(uint mask, uint ones, uint zeros) { return zeros ^ ((zeros ^ ones) & mask); }
uint low_bits(uint count) { return count < 32u ? (1u << count) - 1u : ~0u; }
uint rotate_word_right(uint bits, uint by) {
    return ((bits >> by) | (bits << ((warp_size - by) % warp_size))) & low_bits(warp_size);
}
uint bit_or_none(uint number) { return number < 32u ? 1u << number : 0u; }
uint bit_at(uint number) { return 1u << (number % 32u); }
uint count_bits_below(uint bits, uint number) { return count_bits(bits & (bit_at(number) - 1u)); }
void prefetch(LightSpheres spheres, uint light) {}
Uints advanced(Uints words, uint64_t count) { return Uints(uint64_t(words) + 4u * count); }
#define atomic_read(word) atomicLoad(word, gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed)

// NVIDIA's compiler tracks which lanes take part in each of these calls. That is cheap inside an `if` or a plain loop,
// but costs a dozen instructions a call in a loop that has a `break`, a `continue` or a `return`. So hot loops that
// exchange values between lanes do without those.
uint warp_start() { return subgroup_size == warp_size ? 0u : gl_SubgroupInvocationID & ~(warp_size - 1u); }
// A vote brings the lanes together. subgroupBarrier would too, but lavapipe takes it for a barrier of the block.
void warp_barrier() {
    if (subgroupAny(true)) subgroupMemoryBarrierShared();
}
void memory_barrier() {
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared | gl_StorageSemanticsBuffer,
                   gl_SemanticsAcquireRelease);
}
uint warp_ballot(bool vote) {
    return (subgroupBallot(vote)[warp_start() / 32u] >> (warp_start() % 32u)) & low_bits(warp_size);
}
uint warp_read(uint value, uint lane) { return subgroupShuffle(value, warp_start() + lane % warp_size); }
uint warp_uniform(uint value) { return warp_size == subgroup_size ? subgroupBroadcastFirst(value) : value; }
uint warp_read_xor(uint value, uint mask) { return subgroupShuffleXor(value, mask); }
uint warp_read_below(uint value, uint lanes) { return subgroupShuffleUp(value, lanes); }

#else

#define FROXEL_KERNEL

#endif

FROXEL_BEGIN

FROXEL_ARRAY(Counters, uint64_t, 8)

#ifdef __cplusplus
template <class Args, class Row, uint rows>
struct WithTable {
    Args args;
    Row table[rows];  // NOLINT(modernize-avoid-c-arrays): device code indexes it.
};
#endif

#if defined(__CUDACC__) || !defined(__cplusplus)

FROXEL_DEVICE uint lane_index() { return thread_index() % warp_size; }
FROXEL_DEVICE uint warp_index() { return thread_index() / warp_size; }
FROXEL_DEVICE uint count_bits_below_lane(uint bits) { return count_bits_below(bits, lane_index()); }
FROXEL_DEVICE uint warp_last(uint value) { return warp_read(value, warp_size - 1u); }

// The sum over this lane and those before it, by Hillis and Steele's scan: in each step, a lane adds what the lane so
// far below it has.
FROXEL_DEVICE uint warp_running_sum(uint value) {
    FROXEL_UNROLL
    for (uint step = 1u; step < warp_size; step *= 2u) {
#ifdef __CUDA_ARCH__
        // The shuffle tells whether there was such a lane, which saves a comparison and a select.
        asm volatile("{.reg .pred p; .reg .u32 v; shfl.sync.up.b32 v|p, %0, %1, 0, -1; @p add.u32 %0, %0, v;}"
                     : "+r"(value)
                     : "r"(step));
#else
        uint below = warp_read_below(value, step);
        if (lane_index() >= step) value += below;
#endif
    }
    return value;
}

// Where the hardware has an instruction for it, one that spans exactly a warp.
FROXEL_DEVICE uint warp_reduce(uint value, bool takes_max) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    return takes_max ? __reduce_max_sync(~0U, value) : __reduce_add_sync(~0U, value);
#else
#ifndef __cplusplus
    if (warp_size == subgroup_size) return takes_max ? subgroupMax(value) : subgroupAdd(value);
#endif
    for (uint step = 1u; step < warp_size; step *= 2u) {
        uint other = warp_read_xor(value, step);
        value = takes_max ? max(value, other) : value + other;
    }
    return value;
#endif
}

FROXEL_DEVICE uint warp_sum(uint value) { return warp_reduce(value, false); }
FROXEL_DEVICE uint warp_max(uint value) { return warp_reduce(value, true); }

FROXEL_DEVICE uint saturate_to_uint(uint64_t count) { return count > uint64_t(0xffffffffu) ? ~0u : uint(count); }

// Whether `count` indices fit the job's buffer. If not, asks the host for them.
FROXEL_DEVICE bool indices_fit(BinJob job, uint64_t count) {
    if (count <= uint64_t(job.index_capacity)) return true;
    atomicMax(job.shortfall.at[0].indices, saturate_to_uint(count));
    return false;
}

FROXEL_DEVICE bool entries_fit(BinJob job, uint64_t count) {
    if (count <= uint64_t(job.entry_capacity)) return true;
    if (thread_index() == 0u) atomicMax(job.shortfall.at[0].entries, saturate_to_uint(count));
    return false;
}

#endif

FROXEL_END
#endif
