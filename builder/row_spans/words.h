// What the row-span kernels share: loading a light, ranking a warp's runs in their columns, and claiming room.
// The including file defines `Args`.
#ifndef FROXEL_ROW_SPANS_WORDS_H
#define FROXEL_ROW_SPANS_WORDS_H

#include "builder/row_spans/common.h"

FROXEL_METHOD_BEGIN

FROXEL_DEVICE uint pack_run(Run run) { return uint(run.first) | (uint(run.end) << 16); }
FROXEL_DEVICE Run unpack_run(uint run) { return Run(int(run & 0xffffu), int(run >> 16)); }

FROXEL_DEVICE LightCone cone_of(FROXEL_UNUSED BinJob job, FROXEL_UNUSED uint light) {
#ifdef KERNEL_cones
    return job.cones.at[light];
#else
    return LightCone(vec3(0.0f), -1.0f);
#endif
}

FROXEL_DEVICE Cone volume_of(Grid grid, BinJob job, uint light) {
    return light_volume(grid, job.spheres.at[light], cone_of(job, light));
}

// The smallest ball around a light, in the world's axes and with no margin.
FROXEL_DEVICE Ball rough_ball(LightSphere sphere, LightCone cone) {
    float sine = sqrt(max(1.0f - cone.cos_outer * cone.cos_outer, 0.0f));
    return bounding_ball(Cone(Ball(sphere.position, sphere.range), cone.direction, cone.cos_outer, sine, 0.0f));
}

// The bins [first_bin, first_bin + warp_size) that a run holds.
FROXEL_DEVICE uint bits_of(Run run, int first_bin) {
    return low_bits(uint(max(run.end - first_bin, 0))) & ~low_bits(uint(max(run.first - first_bin, 0))) &
           low_bits(warp_size);
}

// The first part of a transpose: bit j of lane i becomes bit j - i of lane j, both wrapping round.
// Every lane uses the same masks, so a step is just a shuffle and a select.
FROXEL_DEVICE uint gather_bits(uint bits) {
    bits = rotate_word_right(bits, lane_index());
    FROXEL_UNROLL
    for (uint step = 1u; step < warp_size; step *= 2u) {
        uint staying = ~0u / ((1u << step) + 1u);  // 0x55555555, 0x33333333, ... 0x0000ffff
        bits = select_bits(staying, bits, warp_read(bits, lane_index() - step));
    }
    return bits;
}

// Bit j of lane i becomes bit i of lane j. From each lane's bins, that gives each bin's lanes, and a
// light's rank in a bin is then a population count, with no atomics and so no disorder.
FROXEL_DEVICE uint transpose_bits(uint bits) {
    return rotate_word_right(reverse_bits(gather_bits(bits)) >> (32u - warp_size), warp_size - 1u - lane_index());
}

// Adds to a counter from one thread. Unable to tell that the offset is 0, the compiler does not sum over the warp
// first, which would make the warp wait for the result at once.
FROXEL_DEVICE uint64_t add_to_counter(Args args, uint counter, uint64_t value) {
    return atomicAdd(args.counters.at[counter + (thread_index() & args.job.unused)], value);
}

// One thread of every block of a launch that makes lists must claim once, after the block's last use of the counters,
// and then settle. Blocks are counted in the claim's low bits, and the last one clears the counters, which saves the
// next frame a launch.
FROXEL_CONST uint block_bits = 24u;

FROXEL_DEVICE uint64_t claim_indices(Args args, uint count) {
    return add_to_counter(args, indices_counter, (uint64_t(count) << block_bits) + 1u);
}

// A block may claim more before that. Returns where the indices may go.
FROXEL_DEVICE uint64_t claim_ahead(Args args, uint count) {
    return add_to_counter(args, indices_counter, uint64_t(count) << block_bits) >> block_bits;
}

// Leaves the counters ready for the next job, which may have to put its lists behind so many indices.
FROXEL_DEVICE void end_job(Args args, uint64_t indices) {
    uint64_t kept = args.is_followed != 0u ? indices : uint64_t(0);
    args.counters.at[indices_counter] = kept << block_bits;
    args.counters.at[earlier_counter] = kept;
    for (uint counter = items_counter; counter <= spilled_counter; ++counter) args.counters.at[counter] = uint64_t(0);
}

// Returns where the `count` claimed indices may go.
FROXEL_DEVICE uint64_t settle_claim(Args args, uint64_t claim, uint count) {
    uint64_t first = claim >> block_bits;
    if ((uint(claim) & low_bits(block_bits)) + 1u == block_count()) end_job(args, first + count);
    return first;
}

FROXEL_DEVICE uint64_t claim_and_settle(Args args, uint count) {
    return settle_claim(args, claim_indices(args, count), count);
}

FROXEL_METHOD_END
#endif
