// A block's stable counting sort of items that each belong in a whole run of bins. All three axes use it.
//
// Output is staged in shared memory, so that it leaves in whole sectors. One round handles a *window*
// of bins: two for each lane, or fewer if their items would not fit the stage.
//
// The including file defines `threads`, `items_per_thread` and `stage_size`.

FROXEL_CONST uint warps = threads / warp_size;
FROXEL_CONST uint window_bins = 2u * warp_size;
FROXEL_CONST uint bin_shift = 26u;  // A staged word is an item's payload, and above it its bin in the window.

FROXEL_SHARED uint stage[stage_size];
FROXEL_SHARED uint warp_counts[threads];        // [warp][lane]: 16 bits for each of the lane's two bins.
FROXEL_SHARED BinWord bin_words[2u * threads];  // [warp][bin]

FROXEL_DEVICE uint staged_payload(uint word) { return word & low_bits(bin_shift); }
FROXEL_DEVICE uint staged_bin(uint word) { return word >> bin_shift; }

// A thread's items. Each warp holds an unbroken stretch of the input, `words` words long.
struct Items {
    uint words;
    uint payload[items_per_thread];
    uint run[items_per_thread];  // Packed; empty past the end of the input.
};

FROXEL_DEVICE uint words_per_warp(uint count) { return divide_up(count, threads); }
FROXEL_DEVICE uint item_index(uint words, uint word) {
    return (warp_index() * words + word) * warp_size + lane_index();
}

// In each uvec2, x is for the window's bin `lane` and y for bin `lane + warp_size`.
struct Window {
    uint first_bin;
    uint bins;
    uint size;    // Items in all its bins together.
    uvec2 start;  // Of the bin, among those.
    uvec2 count;
    uvec2 warp_start;  // Where this warp's items continue the bin.
    uvec2 members[items_per_thread];
};

// Chooses the window that starts at `first_bin`, of the `all_bins`, and holds up to `room` items, which
// must be at least the number of input items. Holds a barrier, after which the stage may be written again.
FROXEL_DEVICE Window count_window(Items items, uint first_bin, uint all_bins, uint room) {
    Window window;
    bool wide = all_bins - first_bin > warp_size;
    uint own = 0u;
    FROXEL_UNROLL
    for (uint word = 0u; word < items_per_thread; ++word) {
        if (word >= items.words) break;
        window.members[word] = uvec2(transpose_bits(bits_of(unpack_run(items.run[word]), int(first_bin))), 0u);
        if (wide)
            window.members[word].y = transpose_bits(bits_of(unpack_run(items.run[word]), int(first_bin + warp_size)));
        own += count_bits(window.members[word].x) + (count_bits(window.members[word].y) << 16);
    }
    warp_counts[thread_index()] = own;
    barrier();

    uint before = 0u;
    uint total = 0u;
    FROXEL_UNROLL
    for (uint warp = 0u; warp < warps; ++warp) {
        if (warp == warp_index()) before = total;
        total += warp_counts[warp * warp_size + lane_index()];
    }
    window.count = uvec2(total & 0xffffu, total >> 16);
    uvec2 end = uvec2(warp_running_sum(window.count.x), 0u);
    end.y = warp_last(end.x);
    if (wide) end.y += warp_running_sum(window.count.y);
    window.start = end - window.count;
    window.warp_start = window.start + uvec2(before & 0xffffu, before >> 16);

    uint fitting = count_bits(warp_ballot(end.x <= room)) + count_bits(warp_ballot(end.y <= room));
    window.first_bin = first_bin;
    window.bins = min(fitting, all_bins - first_bin);
    window.size = warp_read(fitting <= warp_size ? end.x : end.y, (fitting - 1u) % warp_size);
    return window;
}

// For a few long runs: a lane a bin, which writes its items from the last to the first.
FROXEL_DEVICE void stage_by_bin(Window window, uint payload, uint bin, uint members, uint place) {
    if (bin >= window.bins) members = 0u;
    place += count_bits(members);
    FROXEL_KEEP_LOOP
    while (warp_ballot(members != 0u) != 0u) {
        uint lane = highest_bit(members);
        uint found = warp_read(payload, lane);
        if (members != 0u) stage[--place] = found | (bin << bin_shift);
        members &= low_bits(lane);
    }
}

// Writes the window's items to the stage from `base` on, by bin and then in input order. A barrier must follow.
FROXEL_DEVICE void stage_window(Items items, Window window, uint base) {
    uint table = warp_index() * window_bins;
    uint lanes_below = low_bits(lane_index());
    uvec2 place = window.warp_start + uvec2(base);
    if (items.words == 1u) {
        Run run = unpack_run(items.run[0]);
        uvec2 members = window.members[0];
        if (warp_max(count_bits(members.x) + count_bits(members.y)) * 2u < warp_max(uint(run.end - run.first))) {
            stage_by_bin(window, items.payload[0], lane_index(), members.x, place.x);
            stage_by_bin(window, items.payload[0], lane_index() + warp_size, members.y, place.y);
            return;
        }
    }
    FROXEL_UNROLL
    for (uint word = 0u; word < items_per_thread; ++word) {
        if (word >= items.words) break;
        uvec2 members = window.members[word];
        bin_words[table + lane_index()] = BinWord(members.x, place.x);
        if (window.bins > warp_size) bin_words[table + warp_size + lane_index()] = BinWord(members.y, place.y);
        place += uvec2(count_bits(members.x), count_bits(members.y));
        warp_barrier();

        Run run = unpack_run(items.run[word]);
        int first = max(run.first - int(window.first_bin), 0);
        uint end = table + uint(clamp(run.end - int(window.first_bin), 0, int(window.bins)));
        uint staged = items.payload[word] | (uint(first) << bin_shift);
        FROXEL_KEEP_LOOP
        for (uint bin = table + uint(first); bin < end; ++bin) {
            BinWord found = bin_words[bin];
            stage[found.first_place + count_bits(found.members & lanes_below)] = staged;
            staged += 1u << bin_shift;
        }
        warp_barrier();
    }
}
