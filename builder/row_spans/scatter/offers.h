// Lets a block with too much work hand some to those that have finished their own.
//
// It puts *offers* among the counters, and whoever swaps one for 0 does that work. A block ends only when it sees no
// offer, and it sees its own, so no block ever waits for another.
#ifndef FROXEL_ROW_SPANS_OFFERS_H
#define FROXEL_ROW_SPANS_OFFERS_H

#include "builder/row_spans/scatter/sharing.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint offer_places = threads < most_offers ? threads : most_offers;
FROXEL_CONST uint no_offer = ~0u;
FROXEL_CONST uint scrambler = 0x9e3779b9u;  // 2^32 over the golden ratio.

struct Offer {
    uint place;
    uvec2 words;  // The first is never 0.
};

FROXEL_SHARED uint64_t taken_offer;
FROXEL_SHARED uint chosen_offer;

FROXEL_DEVICE void make_offer(Args args, Offer offer) {
    atomicExchange(args.counters.at[first_offer + offer.place], (uint64_t(offer.words.y) << 32) + offer.words.x);
}

// Its place is no_offer if there is none. Holds barriers.
FROXEL_DEVICE Offer take_offer(Args args) {
    while (true) {
        if (thread_index() == 0u) chosen_offer = 0u;
        memory_barrier();
        // Each block has its own order of preference, so that few go for the same offer.
        uint liking = ((thread_index() + 1u) * (block_index() + 1u) * scrambler) | (most_offers * 2u - 1u);
        if (thread_index() < offer_places && atomic_read(args.counters.at[first_offer + thread_index()]) != uint64_t(0))
            atomicMax(chosen_offer, liking - thread_index());
        barrier();
        if (chosen_offer == 0u) return Offer(no_offer, uvec2(0u));
        uint place = ~chosen_offer % most_offers;
        if (thread_index() == 0u) taken_offer = atomicExchange(args.counters.at[first_offer + place], uint64_t(0));
        barrier();
        if (taken_offer != uint64_t(0)) return Offer(place, uvec2(uint(taken_offer), uint(taken_offer >> 32)));
    }
}

FROXEL_METHOD_END
#endif
