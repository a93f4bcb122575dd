// Lets idle blocks take the parts of a chunk that has many items, as the nearest lights have when sorted by depth.
//
// The chunk's block puts an *offer* of each further part among the counters, and whoever swaps it for 0 sorts that
// part. A block ends only when it sees no offer, and it sees its own, so no block ever waits for another. Parts for
// which there is no place among the offers stay with their block.
#ifndef FROXEL_ROW_SPANS_OFFERS_H
#define FROXEL_ROW_SPANS_OFFERS_H

#include "builder/row_spans/scatter/sharing.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint offer_places = threads < most_offers ? threads : most_offers;
FROXEL_CONST uint no_batch = ~0u;
FROXEL_CONST uint scrambler = 0x9e3779b9u;  // 2^32 over the golden ratio.

struct Task {
    uint chunk;  // Counted through all pages.
    uint part;
    uint batch;
};

FROXEL_SHARED Chunk own_chunk;
FROXEL_SHARED uint64_t taken_offer;
FROXEL_SHARED uint chosen_offer;

// Gives the further parts of the block's own chunk their batches, and offers them. If there are too few batches, the
// host learns of it from the items that the parts would have claimed. Holds a barrier.
FROXEL_DEVICE void offer_parts(Args args, uint chunk, uint parts, uint part_room) {
    if (thread_index() == 0u) {
        uint64_t first = atomicAdd(args.counters.at[extras_counter], uint64_t(parts - 1u));
        bool fits = first + parts - 1u <= uint64_t(args.sorting.most_extras);
        if (!fits) atomicAdd(args.counters.at[items_counter], uint64_t(parts - 1u) * part_room);
        own_chunk = Chunk(fits ? parts : 1u, uint(first));
    }
    barrier();
    uint part = thread_index() + 1u;
    uint extra = own_chunk.first_extra + thread_index();
    if (part < own_chunk.parts && extra < offer_places)
        atomicExchange(args.counters.at[first_offer + extra], (uint64_t(chunk) << 32) + part);
}

// Returns a task of no_batch if nothing is on offer. Holds barriers.
FROXEL_DEVICE Task take_offer(Args args) {
    while (true) {
        if (thread_index() == 0u) chosen_offer = 0u;
        memory_barrier();
        // Each block has its own order of preference, so that few go for the same offer.
        uint liking = ((thread_index() + 1u) * (block_index() + 1u) * scrambler) | (most_offers * 2u - 1u);
        if (thread_index() < offer_places && atomic_read(args.counters.at[first_offer + thread_index()]) != uint64_t(0))
            atomicMax(chosen_offer, liking - thread_index());
        barrier();
        if (chosen_offer == 0u) return Task(0u, 0u, no_batch);
        uint extra = ~chosen_offer % most_offers;
        if (thread_index() == 0u) taken_offer = atomicExchange(args.counters.at[first_offer + extra], uint64_t(0));
        barrier();
        if (taken_offer != uint64_t(0))
            return Task(uint(taken_offer >> 32), uint(taken_offer), all_chunks(args) + extra);
    }
}

// The task after one of the block's own chunk, or after one that it took. Holds barriers.
FROXEL_DEVICE Task next_task(Args args, uint chunk, FROXEL_INOUT(uint) own_part) {
    own_part = max(own_part, offer_places - min(own_chunk.first_extra, offer_places)) + 1u;
    if (own_part >= own_chunk.parts) return take_offer(args);
    barrier();
    return Task(chunk, own_part, all_chunks(args) + own_chunk.first_extra + own_part - 1u);
}

FROXEL_METHOD_END
#endif
