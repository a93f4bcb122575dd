// What the kernels from scatter_rows on read of the totals that place_rows left.

// False means that the host must grow the scratch, and the kernel must do nothing.
FROXEL_DEVICE bool rows_are_placed(Args args) { return entries_fit(args.job, args.totals.at[0].entries); }
FROXEL_DEVICE uint segment_count(Args args) { return uint(args.totals.at[0].segments_and_long_rows >> 32); }
FROXEL_DEVICE uint long_row_count(Args args) { return uint(args.totals.at[0].segments_and_long_rows); }
