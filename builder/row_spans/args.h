// The scratch memory of the row-span kernels, and the sizes that host and kernels must agree on.
#ifndef FROXEL_ROW_SPANS_ARGS_H
#define FROXEL_ROW_SPANS_ARGS_H

#include "shaders/shared/kernel.h"
#include "shaders/shared/light_runs.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint sort_threads = 256u;  // Of every kernel of the six but the two place_* ones.
FROXEL_CONST uint place_threads = 512u;
FROXEL_CONST uint most_chunk_lights = 1024u;  // A *chunk* of lights is one block's share.
FROXEL_CONST uint segment_entries = 1024u;    // A row with more entries is *long*, and is cut into *segments*.
FROXEL_CONST uint rows_per_tile = 8u;         // place_rows reads whole 32-byte sectors.

// Two packed runs.
struct FROXEL_ALIGN(8) PackedBox {
    uint y;
    uint slices;
};

// Entries of a row or a segment, or segments of a long row.
struct FROXEL_ALIGN(16) Stretch {
    uint row;
    uint first;
    uint count;
    uint unused;
};

struct Totals {
    uint64_t entries;
    uint64_t segments_and_long_rows;  // 32 bits each, the segments above.
    uint64_t indices;
};

FROXEL_ARRAY(PackedBoxes, PackedBox, 8)
FROXEL_ARRAY(Stretches, Stretch, 16)
FROXEL_ARRAY(TotalsArray, Totals, 8)

struct Args {
    BinJob job;
    Counters counters;
    TotalsArray totals;
    PackedBoxes boxes;  // [light]: the rows it may touch.
    Uints row_cursors;  // [chunk][row]: first how many entries the chunk has in the row, then where they go.
    Stretches rows;     // [row]
    Stretches segments;
    Stretches long_rows;
    Uints entry_lights;  // An *entry* is a light's run in one row. A row's entries lie together, ascending.
    Uints entry_runs;
    Uints cell_cursors;  // [segment][x]: first how many indices the segment has in the cell, then where they go.
    uint chunk_lights;
    uint chunks;
    uint most_segments;
    uint columns_per_tile;  // Of place_cells; a power of two.
};

#ifndef FROXEL_HOST

FROXEL_DEVICE uint pack_run(Run run) { return uint(run.first) | (uint(run.end) << 16); }
FROXEL_DEVICE Run unpack_run(uint run) { return Run(int(run & 0xffffu), int(run >> 16)); }

FROXEL_DEVICE Cone volume_of(BinJob job, uint light) {
#ifdef KERNEL_cones
    return light_volume(job.grid, job.spheres.at[light], job.cones.at[light]);
#else
    return light_volume(job.grid, job.spheres.at[light], LightCone(vec3(0.0f), -1.0f));
#endif
}

// From scatter_rows on. False means that the host must grow the scratch, and the kernel must do nothing.
FROXEL_DEVICE bool rows_are_placed(Args args) { return entries_fit(args.job, args.totals.at[0].entries); }
FROXEL_DEVICE uint segment_count(Args args) { return uint(args.totals.at[0].segments_and_long_rows >> 32); }
FROXEL_DEVICE uint long_row_count(Args args) { return uint(args.totals.at[0].segments_and_long_rows); }

#endif

FROXEL_METHOD_END
#endif
