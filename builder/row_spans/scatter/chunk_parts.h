// Offers the parts of a chunk that has many items, as the nearest lights have when sorted by depth. Parts for which
// there is no place among the offers stay with their block.
#ifndef FROXEL_ROW_SPANS_CHUNK_PARTS_H
#define FROXEL_ROW_SPANS_CHUNK_PARTS_H

#include "builder/row_spans/scatter/offers.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint no_batch = ~0u;

struct Task {
    uint chunk;  // Counted through all pages.
    uint part;
    uint batch;
};

FROXEL_SHARED Chunk own_chunk;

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
    if (part < own_chunk.parts && extra < offer_places) make_offer(args, Offer(extra, uvec2(part, chunk)));
}

// The task after one of the block's own chunk, or after one that it took. Its batch is no_batch if there is none. Holds
// barriers.
FROXEL_DEVICE Task next_task(Args args, uint chunk, FROXEL_INOUT(uint) own_part) {
    own_part = max(own_part, offer_places - min(own_chunk.first_extra, offer_places)) + 1u;
    if (own_part >= own_chunk.parts) {
        Offer offer = take_offer(args);
        return Task(offer.words.y, offer.words.x, offer.place == no_offer ? no_batch : all_chunks(args) + offer.place);
    }
    barrier();
    return Task(chunk, own_part, all_chunks(args) + own_chunk.first_extra + own_part - 1u);
}

FROXEL_METHOD_END
#endif
