// Ranks a batch's items by key and then by light, with two levels of bit masks.
//
// A bin has a bit for every 32 lights of the chunk. Each bit that is set gets a *slot*, in order, and a slot has a bit
// for each of its lights. So counting the bits before an item's own gives first its slot, and then its rank. Masks are
// set with atomic ORs, whose order does not matter, so any thread may hold any item and the result is always the same.
#ifndef FROXEL_ROW_SPANS_RANK_ITEMS_H
#define FROXEL_ROW_SPANS_RANK_ITEMS_H

#include "builder/row_spans/scatter/find_items.h"

FROXEL_METHOD_BEGIN

// Two arrays in the pool: masks, and as halves the number of bits in all the masks before each.
struct Level {
    uint masks;
    uint starts;
};

FROXEL_DEVICE Level bin_level(Args args) { return Level(0u, args.sorting.bin_starts); }
FROXEL_DEVICE Level slot_level(Args args) { return Level(args.sorting.slot_masks, args.sorting.slot_starts); }

// The starts of a quad of masks as two pairs of halves, counted from the first of them, and the quad's bits.
FROXEL_DEVICE uvec3 count_quad(Level level, uint quad) {
    uvec4 masks = pool_quad(level.masks, quad);
    uint second = count_bits(masks.x);
    uint third = second + count_bits(masks.y);
    uint fourth = third + count_bits(masks.z);
    return uvec3(second << 16, third + (fourth << 16), fourth + count_bits(masks.w));
}

// Fills in the starts of so many quads of masks, and returns the number of their bits. Holds a barrier.
FROXEL_DEVICE uint count_level(Level level, uint quads) {
    const uint both_halves = 0x10001u;
    if (quads <= threads) {
        uvec3 own = thread_index() < quads ? count_quad(level, thread_index()) : uvec3(0u);
        uvec2 sums = sum_threads(own.z);
        if (thread_index() < quads) set_pool_pair(level.starts, thread_index(), uvec2(own) + sums.x * both_halves);
        return sums.y;
    }
    uint share = divide_up(quads, threads) | 1u;  // An odd share spreads a warp over the banks.
    uint first = thread_index() * share;
    uint end = min(first + share, quads);
    uint sum = 0u;
    FROXEL_KEEP_LOOP
    for (uint quad = first; quad < end; ++quad) {
        uvec3 own = count_quad(level, quad);
        set_pool_pair(level.starts, quad, uvec2(own) + sum * both_halves);
        sum += own.z;
    }
    uvec2 sums = sum_threads(sum);
    FROXEL_KEEP_LOOP
    for (uint quad = first; quad < end; ++quad)
        set_pool_pair(level.starts, quad, pool_pair(level.starts, quad) + sums.x * both_halves);
    return sums.y;
}

FROXEL_DEVICE uint bits_before(Level level, uint mask, uint bit) {
    return pool_half(level.starts, mask) + count_bits_below(pool_word(level.masks, mask), bit);
}

FROXEL_DEVICE uvec2 bits_before(Level level, uvec2 masks, uvec2 bits) {
    return uvec2(bits_before(level, masks.x, bits.x), bits_before(level, masks.y, bits.y));
}

// Takes the items from their bins' masks to their slots, and returns the number of slots. That is also the slot of the
// items that do not exist. A barrier must follow.
FROXEL_DEVICE uint find_slots(Args args, FROXEL_INOUT(Items) items) {
    uint slots = count_level(bin_level(args), mask_words(args) / 4u);
    clear_pool(slot_level(args).masks, slots + 1u);
    barrier();
    FROXEL_UNROLL
    for (uint pair = 0u; pair < thread_pairs; ++pair) {
        if (!is_in_use(items.in_use, pair)) continue;
        uvec2 slot = bits_before(bin_level(args), items.place[pair], items.item[pair] / 32u);
        set_bits_if(slot.x < slots, slot_level(args).masks, slot.x, bit_at(items.item[pair].x));
        set_bits_if(slot.y < slots, slot_level(args).masks, slot.y, bit_at(items.item[pair].y));
        items.place[pair] = slot;
    }
    return slots;
}

// Takes the items from their slots to their ranks, and returns the number of items that exist.
FROXEL_DEVICE uint find_ranks(Args args, uint slots, FROXEL_INOUT(Items) items) {
    uint count = count_level(slot_level(args), slots / 4u + 1u);
    barrier();
    FROXEL_UNROLL
    for (uint pair = 0u; pair < thread_pairs; ++pair) {
        if (is_in_use(items.in_use, pair))
            items.place[pair] = bits_before(slot_level(args), items.place[pair], items.item[pair]);
    }
    return count;
}

// The ranks of the first items with this even key or a later one, and with the next key, as two halves.
FROXEL_DEVICE uint first_ranks(Args args, uint key) {
    uint mask = key * planes_of(args);
    return pool_half(slot_level(args).starts, pool_half(bin_level(args).starts, mask)) +
           (pool_half(slot_level(args).starts, pool_half(bin_level(args).starts, mask + planes_of(args))) << 16);
}

FROXEL_METHOD_END
#endif
