// What the row-span kernels share: loading a light, and ranking a warp's runs in the bins that they cover.
#ifndef FROXEL_ROW_SPANS_WORDS_H
#define FROXEL_ROW_SPANS_WORDS_H

#include "builder/row_spans/args.h"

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
    for (uint step = 1u; step < 32u; step *= 2u) {
        if (step >= warp_size) break;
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

// A bin's lights in one word, and where the first of them goes.
struct FROXEL_ALIGN(8) BinWord {
    uint members;
    uint first_place;
};

FROXEL_METHOD_END
#endif
