// For visible cells, before the sifting: unites the depths of all cells of each patch, and empties every cell's list.
// A block takes a word of neighbouring patches, and its warps share their slices.
#include "builder/row_spans/args.h"
#include "builder/row_spans/depth_keys.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint threads = patch_warps * warp_size;

FROXEL_SHARED uvec2 found_keys[threads];

FROXEL_DEVICE Span visit_tile(BinJob job, int x, int y, Span depths) {
    const int in_flight = 4;
    FROXEL_KEEP_LOOP
    for (int first = int(warp_index()); first < job.grid.slices; first += in_flight * int(patch_warps)) {
        DepthRange ranges[in_flight];
        FROXEL_UNROLL
        for (int i = 0; i < in_flight; ++i) {
            int slice = min(first + i * int(patch_warps), job.grid.slices - 1);
            ranges[i] = job.depths.at[cell_index(job.grid, ivec3(x, y, slice))];
        }
        FROXEL_UNROLL
        for (int i = 0; i < in_flight; ++i) {
            int slice = first + i * int(patch_warps);
            if (slice >= job.grid.slices) continue;
            depths = with_cell(job.grid, depths, ranges[i], slice);
            job.cells.at[cell_index(job.grid, ivec3(x, y, slice))] = Cell(0u, 0u);
        }
    }
    return depths;
}

FROXEL_DEVICE void run(Args args) {
    Sifting sifting = args.sifting;
    uint words = divide_up(sifting.patches.x, warp_size);
    uvec2 own = uvec2(block_index() % words * warp_size + lane_index(), block_index() / words);
    ivec2 first = ivec2(own << sifting.patch_shift);
    ivec2 end = ivec2((own + 1u) << sifting.patch_shift);
    Span depths = Span(no_span, -no_span);
    FROXEL_KEEP_LOOP
    for (int y = first.y; y < min(end.y, args.job.grid.y.count); ++y) {
        FROXEL_KEEP_LOOP
        for (int x = first.x; x < min(end.x, args.job.grid.x.count); ++x) depths = visit_tile(args.job, x, y, depths);
    }
    uvec2 keys = keys_of_depths(args.job.grid, depths);
    found_keys[thread_index()] = keys;
    barrier();
    if (warp_index() > 0u) return;
    for (uint warp = 1u; warp < patch_warps; ++warp) keys = unite(keys, found_keys[warp * warp_size + lane_index()]);
    args.patches.at[own.y * patch_columns + own.x] = pack_keys(keys);
}

FROXEL_METHOD_END
FROXEL_KERNEL
