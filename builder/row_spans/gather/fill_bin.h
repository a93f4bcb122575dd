// Turns the lights that may touch a bin into the lists of its cells: finds each light's exact run,
// counts, claims room, and writes. A bin has at most two columns for each lane.
//
// The including file defines `threads` and `held_entries`.

FROXEL_CONST uint warps = threads / warp_size;

// An entry is a light, and above it the first and the end of its run in the bin, a byte each.
FROXEL_DEVICE uint make_entry(uint light, Run run) { return light + uint((run.first << 16) + (run.end << 24)); }
FROXEL_DEVICE uint light_of(uint entry) { return entry & 0xffffu; }
FROXEL_DEVICE Run run_of(uint entry) { return Run(int((entry >> 16) & 0xffu), int(entry >> 24)); }

// A column's lights in one word, and where the first of them goes.
struct FROXEL_ALIGN(8) BinWord {
    uint members;
    uint first_place;
};

struct Bin {
    int y;
    int slice;
    uint number;
    uint columns;
    uint count;  // The bin has so many entries.
};

FROXEL_SHARED uint held[held_entries];
FROXEL_SHARED uint warp_totals[warps];
// [warp][column]. Its `first_place` is first the warp's count, then the sum of those before it, and then its cursor.
FROXEL_SHARED BinWord bin_words[2u * threads];
FROXEL_SHARED uint list_starts[2u * warp_size];
FROXEL_SHARED bool lists_fit;

// Far rows tend to be the fullest, so they go first.
FROXEL_DEVICE Bin own_bin(Args args) {
    Grid grid = args.job.grid;
    // Exact below 2^22, which is more blocks than the host launches.
    uint row = uint((float(block_index()) + 0.5f) * args.gathering.per_bin);
    uint number = block_index() - row * bins_in_row(args);
    int from_far = int((float(row) + 0.5f) * args.gathering.per_line);
    uint columns = min(uint(grid.x.count) - (number << args.bin_shift), 1u << args.bin_shift);
    return Bin(int(row) - from_far * grid.y.count, grid.slices - 1 - from_far, number, columns, 0u);
}

FROXEL_DEVICE uint first_cell_of(Args args, Bin bin) {
    return uint(cell_index(args.job.grid, ivec3(bin.number << args.bin_shift, bin.y, bin.slice)));
}

FROXEL_DEVICE void write_empty_cells(Args args, Bin bin) {
    if (thread_index() < bin.columns) args.job.cells.at[first_cell_of(args, bin) + thread_index()] = Cell(0u, 0u);
}

// From each warp's count, the sum of those before it in x and of all in y. Holds a barrier.
FROXEL_DEVICE uvec2 sum_over_warps(uint count) {
    if (lane_index() == 0u) warp_totals[warp_index()] = count;
    barrier();
    uvec2 sums = uvec2(0u);
    FROXEL_UNROLL
    for (uint first = 0u; first < warps; first += warp_size) {
        uint warp = first + lane_index();
        uint total = warp < warps ? warp_totals[warp] : 0u;
        sums += uvec2(warp < warp_index() ? total : 0u, total);
    }
    return uvec2(warp_sum(sums.x), warp_sum(sums.y));
}

FROXEL_DEVICE uint own_bin_word(uint warp) { return 2u * warp * warp_size + lane_index(); }

// Where to look for the light's run. A point's is exact, and needs no box.
FROXEL_DEVICE Run columns_in_row(Args args, Grid grid, Cone light, Bin bin) {
    if (is_point(light)) return Run(0, light.ball.radius > 0.0f ? grid.x.count : 0);
    LightBox row = LightBox(Run(0, grid.x.count), Run(bin.y, bin.y + 1), Run(bin.slice, bin.slice + 1));
    LightBox box = overlap(light_box(grid, args.rulers, light), row);
    return Run(box.x.first, is_empty(box) ? 0 : box.x.end);
}

// Gives the entries [first, end) their runs, counted from the bin's first column, and counts them in each column.
FROXEL_DEVICE void find_runs(Args args, Grid grid, Bin bin, uint first, uint end) {
    Row row = row_at(grid, bin.y, bin.slice);
    int first_column = int(bin.number << args.bin_shift);
    uvec2 counts = uvec2(0u);
    FROXEL_KEEP_LOOP
    for (uint i = first + lane_index(); i - lane_index() < end; i += warp_size) {
        uint light = i < end ? held[i] : 0u;
        Cone volume = volume_of(grid, args.job, light);
        Run run = light_run(grid, args.rulers, volume, row, columns_in_row(args, grid, volume, bin));
        run = Run(clamp(run.first - first_column, 0, int(bin.columns)),
                  i < end ? clamp(run.end - first_column, 0, int(bin.columns)) : 0);
        if (i < end) held[i] = make_entry(light, run);
        counts.x += count_bits(gather_bits(bits_of(run, 0)));
        if (bin.columns > warp_size) counts.y += count_bits(gather_bits(bits_of(run, int(warp_size))));
    }
    bin_words[own_bin_word(warp_index())].first_place = counts.x;
    bin_words[own_bin_word(warp_index()) + warp_size].first_place = counts.y;
}

// One warp does this, for the `busy_warps` that have entries. Lane c takes the columns c and c + warp_size.
FROXEL_DEVICE void place_lists(Args args, Bin bin, uint busy_warps) {
    uvec2 counts = uvec2(0u);
    FROXEL_UNROLL_BY(4)
    for (uint warp = 0u; warp < busy_warps; ++warp) {
        uint at = own_bin_word(warp);
        uvec2 own = uvec2(bin_words[at].first_place, bin_words[at + warp_size].first_place);
        bin_words[at].first_place = counts.x;
        bin_words[at + warp_size].first_place = counts.y;
        counts += own;
    }
    uint through = warp_running_sum(counts.x + counts.y);
    uint offset = 0u;
    if (lane_index() == warp_size - 1u) {
        uint64_t claimed = args.gathering.holds_all != 0u
                               ? uint64_t(block_index() * args.job.light_count) << args.bin_shift
                               : claim_and_settle(args, through);
        lists_fit = indices_fit(args.job, claimed + through);
        offset = uint(claimed);
    }
    uvec2 starts = uvec2(warp_last(offset) + through) - uvec2(counts.x + counts.y, counts.y);
    list_starts[lane_index()] = starts.x;
    list_starts[lane_index() + warp_size] = starts.y;
    uint cell = first_cell_of(args, bin) + lane_index();
    if (lane_index() < bin.columns) args.job.cells.at[cell] = Cell(starts.x, counts.x);
    if (lane_index() + warp_size < bin.columns) args.job.cells.at[cell + warp_size] = Cell(starts.y, counts.y);
}

// For long runs: a lane a column, which writes its lights from the last to the first.
FROXEL_DEVICE void append_by_column(Uints indices, uint light, uint members, uint end, uint rounds) {
    FROXEL_KEEP_LOOP
    for (uint i = 0u; i < rounds; ++i) {
        uint lane = highest_bit(members);
        uint found = warp_read(light, lane);
        if (members != 0u) indices.at[end - 1u - i] = found;
        members &= low_bits(lane);
    }
}

// For short runs: a lane a light. A round takes the columns with one remainder, so each column is a single store.
FROXEL_DEVICE void append_by_light(Uints indices, uint light, Run run, int rounds) {
    uint table = own_bin_word(warp_index()) - lane_index();
    FROXEL_UNROLL_BY(2)
    for (int i = 0; i < rounds; ++i) {
        int column = run.first + ((i - run.first) & (rounds - 1));
        if (column >= run.end) continue;
        BinWord found = bin_words[table + uint(column)];
        indices.at[found.first_place + count_bits_below_lane(found.members)] = light;
    }
}

// Appends a word of entries to the lists, and returns the cursors after it.
FROXEL_DEVICE uvec2 append_word(Uints indices, Bin bin, uint entry, uvec2 cursors) {
    Run run = run_of(entry);
    bool is_wide = bin.columns > warp_size;
    uvec2 members = uvec2(transpose_bits(bits_of(run, 0)), 0u);
    if (is_wide) members.y = transpose_bits(bits_of(run, int(warp_size)));
    uvec2 counts = uvec2(count_bits(members.x), count_bits(members.y));
    uint longest_run = warp_max(uint(max(run.end - run.first, 1)));
    uvec2 fullest = uvec2(warp_max(counts.x), is_wide ? warp_max(counts.y) : 0u);
    if (fullest.x + fullest.y < longest_run) {
        append_by_column(indices, light_of(entry), members.x, cursors.x + counts.x, fullest.x);
        append_by_column(indices, light_of(entry), members.y, cursors.y + counts.y, fullest.y);
    } else {
        bin_words[own_bin_word(warp_index())] = BinWord(members.x, cursors.x);
        if (is_wide) bin_words[own_bin_word(warp_index()) + warp_size] = BinWord(members.y, cursors.y);
        warp_barrier();
        append_by_light(indices, light_of(entry), run, 1 << highest_bit(2u * longest_run - 1u));
        warp_barrier();
    }
    return cursors + counts;
}

// The bin's entries, of which there is at least one, must hold their lights, ascending.
FROXEL_DEVICE void fill_bin(Args args, Bin bin) {
    Grid grid = args.job.grid;
    uint share = divide_up(bin.count, threads) * warp_size;
    uint first = warp_index() * share;
    uint end = min(first + share, bin.count);
    if (first < end) {
        if (grid.perspective != 0u) {
            find_runs(args, with_perspective(grid, 1u), bin, first, end);
        } else {
            find_runs(args, with_perspective(grid, 0u), bin, first, end);
        }
    }
    barrier();
    if (warp_index() == 0u) place_lists(args, bin, divide_up(bin.count, share));
    barrier();
    if (first >= end || !lists_fit) return;

    uint at = own_bin_word(warp_index());
    uvec2 cursors = uvec2(list_starts[lane_index()] + bin_words[at].first_place,
                          list_starts[lane_index() + warp_size] + bin_words[at + warp_size].first_place);
    FROXEL_KEEP_LOOP
    for (uint i = first + lane_index(); i - lane_index() < end; i += warp_size) {
        cursors = append_word(args.job.indices, bin, i < end ? held[i] : 0u, cursors);
    }
}
