// For visible cells: cuts a light's box down to the patches whose depths it may reach. Most of its tiles show something
// nearer or farther, and a look at the pyramid of sift_lights costs far less than a test of each.
#ifndef FROXEL_ROW_SPANS_TRIM_BOX_H
#define FROXEL_ROW_SPANS_TRIM_BOX_H

#include "builder/row_spans/depth_keys.h"
#include "builder/row_spans/scatter/kept_lights.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint trim_side = 4u;  // A box looks at the level where it covers so many patches either way.

// The pyramid borrows the room of the tests' results.
FROXEL_DEVICE bool trims_boxes(Args args) {
    return rows_are_tiles && pyramid_line(args.sifting.patches.y) <= args.sorting.first_tests - args.sorting.bin_starts;
}

// Holds a barrier.
FROXEL_DEVICE void load_pyramid(Args args) {
    FROXEL_KEEP_LOOP
    for (uint i = thread_index(); i < pyramid_line(args.sifting.patches.y) / 4u; i += threads) {
        Quad quad = args.pyramid.at[i];
        set_pool_quad(args.sorting.bin_starts, i, quad.words);
    }
    barrier();
}

// The tiles of a run that lie from the first to the last marked patch. A patch has `1 << shift` of them.
FROXEL_DEVICE Run marked_tiles(Run tiles, uint marks, uint shift) {
    uint first = uint(tiles.first) >> shift;
    Run marked = Run(int((first + lowest_bit(marks)) << shift), int((first + highest_bit(marks) + 1u) << shift));
    return marks != 0u ? overlap(tiles, marked) : Run(0, 0);
}

FROXEL_DEVICE LightBox trimmed(Args args, LightBox box, Span depths) {
    box = overlap(box, all_cells(args.job.grid));
    if (is_empty(box)) return box;
    uvec2 low = uvec2(box.x.first, box.y.first) >> args.sifting.patch_shift;
    uvec2 high = uvec2(box.x.end - 1, box.y.end - 1) >> args.sifting.patch_shift;
    uint level = highest_bit(2u * max(divide_up(max(high.x - low.x, high.y - low.y), trim_side - 1u), 1u) - 1u);
    low = (low + uvec2(patch_columns, 0u)) >> level;
    high = (high + uvec2(patch_columns, 0u)) >> level;
    uvec2 least_keys = uvec2(~key_of_depth(depths.high), key_of_depth(depths.low)) & 0xffff0000u;
    uvec2 marks = uvec2(0u);
    FROXEL_UNROLL
    for (uint y = 0u; y < trim_side; ++y) {
        uint line = args.sorting.bin_starts + pyramid_line(min(low.y + y, high.y));
        FROXEL_UNROLL
        for (uint x = 0u; x < trim_side; ++x) {
            uvec2 keys = unpack_keys(pool_word(line, min(low.x + x, high.x)));
            if (keys.x >= least_keys.x && keys.y >= least_keys.y) marks |= uvec2(1u << x, 1u << y);
        }
    }
    return LightBox(marked_tiles(box.x, marks.x, level + args.sifting.patch_shift.x),
                    marked_tiles(box.y, marks.y, level + args.sifting.patch_shift.y), box.slices);
}

FROXEL_METHOD_END
#endif
