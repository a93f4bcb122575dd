// Ranges of depth as two integers, of which the larger is the wider, so that max() and atomicMax() unite them.
#ifndef FROXEL_ROW_SPANS_DEPTH_KEYS_H
#define FROXEL_ROW_SPANS_DEPTH_KEYS_H

#include "shaders/shared/pool.h"
#include "shaders/shared/visible_cells.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint sign_bit = 1u << 31;

// Keys are in the same order as the depths.
FROXEL_DEVICE uint key_of_depth(float depth) {
    uint bits = floatBitsToUint(depth);
    return bits ^ (uint(int(bits) >> 31) | sign_bit);
}

FROXEL_DEVICE float depth_of_key(uint key) { return uintBitsToFloat(key >= sign_bit ? key - sign_bit : ~key); }

// Widens a range, which starts as Span(no_span, -no_span), to hold a cell's geometry.
FROXEL_DEVICE Span with_cell(Grid grid, Span depths, DepthRange range, int slice) {
    Span own = depths_within(range, slice_depths(grid, slice));
    return holds_geometry(range) ? Span(min(depths.low, own.low), max(depths.high, own.high)) : depths;
}

// The nearest depth's key inverted, and the farthest's, with a margin as lights have. Both are 0 for an empty range.
FROXEL_DEVICE uvec2 keys_of_depths(Grid grid, Span depths) {
    float margin = margin_of(grid, vec3(depths.low, depths.high, 0.0f), 0.0f);
    return depths.low <= depths.high ? uvec2(~key_of_depth(depths.low - margin), key_of_depth(depths.high + margin))
                                     : uvec2(0u);
}

FROXEL_DEVICE Span depths_of_keys(uvec2 keys) {
    return keys.y == 0u ? Span(no_span, -no_span) : Span(depth_of_key(~keys.x), depth_of_key(keys.y));
}

FROXEL_DEVICE uvec2 unite(uvec2 a, uvec2 b) { return uvec2(max(a.x, b.x), max(a.y, b.y)); }

// Keeps the top halves. Taking the lower halves for all ones rounds outwards.
FROXEL_DEVICE uint pack_keys(uvec2 keys) { return (keys.x >> 16) | (keys.y & 0xffff0000u); }
FROXEL_DEVICE uvec2 unpack_keys(uint word) { return uvec2(word << 16, word); }

FROXEL_DEVICE Span unpack_depths(uint word) {
    return depths_of_keys(word == 0u ? uvec2(0u) : unpack_keys(word) | 0xffffu);
}

FROXEL_METHOD_END
#endif
