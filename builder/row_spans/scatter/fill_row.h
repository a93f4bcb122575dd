// Writes all the lists of a row whose entries fit one block. Include it after run_sort.h.

FROXEL_SHARED uint window_offset;

FROXEL_DEVICE void fill_row(Args args, uint row, Items entries) {
    uint columns = uint(args.job.grid.x.count);
    for (uint first = 0u; first < columns;) {
        Window window = count_window(entries, first, columns, stage_size);
        first += window.bins;
        uint64_t claimed = uint64_t(0);
        if (thread_index() == 0u) claimed = atomicAdd(args.totals.at[0].indices, uint64_t(window.size));
        stage_window(entries, window, 0u);  // Hides the claim's latency.
        if (thread_index() == 0u) window_offset = indices_fit(args.job, claimed + window.size) ? uint(claimed) : ~0u;
        barrier();

        uint offset = window_offset;
        if (offset == ~0u) continue;
        for (uint i = thread_index(); i < window.size; i += threads)
            args.job.indices.at[offset + i] = staged_payload(stage[i]);
        uint bin = thread_index();
        if (bin < window.bins) {
            args.job.cells.at[row * columns + window.first_bin + bin] =
                bin < warp_size ? Cell(offset + window.start.x, window.count.x)
                                : Cell(offset + window.start.y, window.count.y);
        }
    }
}
