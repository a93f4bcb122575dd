// Turns the lights that may touch a window of a row into the lists of its cells: finds each light's exact run,
// counts, claims room, and writes. A window has at most two columns for each lane.
//
// The including file defines `threads`, `held_entries` and claim_indices(args, count), which one thread calls once.

FROXEL_CONST uint warps = threads / warp_size;
FROXEL_CONST uint not_spilled = ~0u;

struct Window {
    int y;
    int slice;
    uint number;
    uint columns;
    uint count;  // Of its entries.
    uint spill;  // Where they start in Args::entries, if shared memory cannot hold them.
};

FROXEL_SHARED Entry held[held_entries];
FROXEL_SHARED uint warp_totals[warps];
// [warp][column]. Its `first_place` is first the warp's count, then the sum of those before it, and then its cursor.
FROXEL_SHARED BinWord bin_words[2u * threads];
FROXEL_SHARED uint list_starts[2u * warp_size];
FROXEL_SHARED bool lists_fit;

// Far rows tend to be the fullest, so they go first.
FROXEL_DEVICE Window own_window(Args args) {
    Grid grid = args.job.grid;
    // Exact below 2^22, which is more blocks than the host launches.
    uint row = uint((float(block_index()) + 0.5f) * args.per_window);
    uint number = block_index() - row * window_count(args);
    int from_far = int((float(row) + 0.5f) * args.per_line);
    uint columns = min(uint(grid.x.count) - (number << args.window_shift), 1u << args.window_shift);
    return Window(int(row) - from_far * grid.y.count, grid.slices - 1 - from_far, number, columns, 0u, not_spilled);
}

FROXEL_DEVICE uint first_cell_of(Args args, Window window) {
    return uint(cell_index(args.job.grid, ivec3(window.number << args.window_shift, window.y, window.slice)));
}

FROXEL_DEVICE void write_empty_cells(Args args, Window window) {
    if (thread_index() < window.columns) args.job.cells.at[first_cell_of(args, window) + thread_index()] = Cell(0u, 0u);
}

FROXEL_DEVICE Entry entry_at(Args args, Window window, uint i) {
    return window.spill == not_spilled ? held[i] : args.entries.at[window.spill + i];
}

FROXEL_DEVICE void set_entry(Args args, Window window, uint i, Entry entry) {
    if (window.spill == not_spilled) {
        held[i] = entry;
    } else {
        args.entries.at[window.spill + i] = entry;
    }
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

// Gives the entries [first, end) their runs, counted from the window's first column, and counts them in each column.
FROXEL_DEVICE void find_runs(Args args, Grid grid, Window window, uint first, uint end) {
    Row row = row_at(grid, window.y, window.slice);
    int first_column = int(window.number << args.window_shift);
    uvec2 counts = uvec2(0u);
    // Each light is loaded a round ahead.
    uint next = first + lane_index() < end ? entry_at(args, window, first + lane_index()).light : 0u;
    LightSphere next_sphere = args.job.spheres.at[next];
    FROXEL_KEEP_LOOP
    for (uint i = first + lane_index(); i - lane_index() < end; i += warp_size) {
        uint light = next;
        LightSphere sphere = next_sphere;
        if (i + warp_size < end) {
            next = entry_at(args, window, i + warp_size).light;
            next_sphere = args.job.spheres.at[next];
        }
        Run run = light_run(grid, light_volume(grid, sphere, cone_of(args.job, light)), row);
        run =
            Run(max(run.first - first_column, 0), i < end ? clamp(run.end - first_column, 0, int(window.columns)) : 0);
        if (i < end) set_entry(args, window, i, Entry(light, pack_run(run)));
        counts.x += count_bits(gather_bits(bits_of(run, 0)));
        if (window.columns > warp_size) counts.y += count_bits(gather_bits(bits_of(run, int(warp_size))));
    }
    bin_words[own_bin_word(warp_index())].first_place = counts.x;
    bin_words[own_bin_word(warp_index()) + warp_size].first_place = counts.y;
}

// Done by one warp, for the `busy_warps` that have entries. Lane c takes the columns c and c + warp_size.
FROXEL_DEVICE void place_lists(Args args, Window window, uint busy_warps) {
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
        uint64_t claimed = claim_indices(args, through);
        lists_fit = indices_fit(args.job, claimed + through);
        offset = uint(claimed);
    }
    uvec2 starts = uvec2(warp_last(offset) + through) - uvec2(counts.x + counts.y, counts.y);
    list_starts[lane_index()] = starts.x;
    list_starts[lane_index() + warp_size] = starts.y;
    uint cell = first_cell_of(args, window) + lane_index();
    if (lane_index() < window.columns) args.job.cells.at[cell] = Cell(starts.x, counts.x);
    if (lane_index() + warp_size < window.columns) args.job.cells.at[cell + warp_size] = Cell(starts.y, counts.y);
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
FROXEL_DEVICE uvec2 append_word(Uints indices, Window window, Entry entry, uvec2 cursors) {
    Run run = unpack_run(entry.run);
    bool is_wide = window.columns > warp_size;
    uvec2 members = uvec2(transpose_bits(bits_of(run, 0)), 0u);
    if (is_wide) members.y = transpose_bits(bits_of(run, int(warp_size)));
    uvec2 counts = uvec2(count_bits(members.x), count_bits(members.y));
    uint longest_run = warp_max(uint(max(run.end - run.first, 1)));
    uvec2 fullest = uvec2(warp_max(counts.x), is_wide ? warp_max(counts.y) : 0u);
    if (fullest.x + fullest.y < longest_run) {
        append_by_column(indices, entry.light, members.x, cursors.x + counts.x, fullest.x);
        append_by_column(indices, entry.light, members.y, cursors.y + counts.y, fullest.y);
    } else {
        bin_words[own_bin_word(warp_index())] = BinWord(members.x, cursors.x);
        if (is_wide) bin_words[own_bin_word(warp_index()) + warp_size] = BinWord(members.y, cursors.y);
        warp_barrier();
        append_by_light(indices, entry.light, run, 1 << highest_bit(2u * longest_run - 1u));
        warp_barrier();
    }
    return cursors + counts;
}

// The window's entries, of which there is at least one, must hold their lights, ascending.
FROXEL_DEVICE void fill_window(Args args, Window window) {
    Grid grid = args.job.grid;
    uint share = divide_up(window.count, threads) * warp_size;
    uint first = warp_index() * share;
    uint end = min(first + share, window.count);
    if (first < end) {
        if (grid.perspective != 0u) {
            find_runs(args, with_perspective(grid, 1u), window, first, end);
        } else {
            find_runs(args, with_perspective(grid, 0u), window, first, end);
        }
    }
    barrier();
    if (warp_index() == 0u) place_lists(args, window, divide_up(window.count, share));
    barrier();
    if (first >= end || !lists_fit) return;

    uint at = own_bin_word(warp_index());
    uvec2 cursors = uvec2(list_starts[lane_index()] + bin_words[at].first_place,
                          list_starts[lane_index() + warp_size] + bin_words[at + warp_size].first_place);
    FROXEL_KEEP_LOOP
    for (uint i = first + lane_index(); i - lane_index() < end; i += warp_size) {
        cursors = append_word(args.job.indices, window, i < end ? entry_at(args, window, i) : Entry(0u, 0u), cursors);
    }
}
