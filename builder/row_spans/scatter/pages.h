// Where a bin lies in the grid, and which group has it.
//
// A page's bins are dealt out to the groups like cards, so that each group gets some of every depth. Rows are dealt
// backwards every other round, which evens out their steady rise in load.
#ifndef FROXEL_ROW_SPANS_PAGES_H
#define FROXEL_ROW_SPANS_PAGES_H

#include "builder/row_spans/args.h"

FROXEL_METHOD_BEGIN

// Then there is only one page.
#ifdef KERNEL_cells
FROXEL_CONST bool bins_are_cells = true;
#else
FROXEL_CONST bool bins_are_cells = false;
#endif

#ifdef KERNEL_visible
FROXEL_CONST bool has_depths = true;
#else
FROXEL_CONST bool has_depths = false;
#endif

FROXEL_CONST bool rows_are_tiles = has_depths && !bins_are_cells;
FROXEL_CONST bool has_plain_lights = bins_are_cells && !has_depths;

FROXEL_DEVICE bool was_sifted(Args args) { return has_depths && args.sifting.stretches > 0u; }

// From the grid's axes to those of the bins, and back.
FROXEL_DEVICE LightBox turned(LightBox box) { return rows_are_tiles ? LightBox(box.slices, box.x, box.y) : box; }
FROXEL_DEVICE ivec3 turned_back(ivec3 cell) { return rows_are_tiles ? ivec3(cell.y, cell.z, cell.x) : cell; }

FROXEL_DEVICE uvec3 coordinates_in(uvec3 size, uint number) {
    uint line = number / size.x;
    return uvec3(number - line * size.x, line % size.y, line / size.y);
}

// The page's first bin. The test spares most jobs the divisions.
FROXEL_DEVICE ivec3 origin_of(Paging paging, uint page) {
    if (bins_are_cells || page == 0u) return ivec3(0);
    return ivec3(coordinates_in(paging.counts, page) * paging.size);
}

FROXEL_DEVICE uint bin_shift_of(Args args) { return bins_are_cells ? 0u : args.bin_shift; }

// From a bin's number to its turn in the deal, and back.
FROXEL_DEVICE uint dealt(Paging paging, uint number) {
    return bins_are_cells || (number & (1u << paging.group_shift)) == 0u ? number
                                                                         : number ^ low_bits(paging.group_shift);
}

// The bin counts from the page's origin. The turn times the members is the key, but for the whole rounds in it.
FROXEL_DEVICE uint key_of(Paging paging, int x, int y, int z) {
    uint turn = dealt(paging, (uint(z) * paging.size.y + uint(y)) * paging.size.x + uint(x));
    return turn * paging.members - (turn >> paging.group_shift) * (paging.keys - 1u);
}

struct BinCells {
    uint first;
    uint count;  // 0 for a member that lies beyond the page or the grid.
};

FROXEL_DEVICE BinCells cells_of(Args args, uint page, uint group, uint member) {
    Grid grid = args.job.grid;
    uint number = dealt(args.paging, (member << args.paging.group_shift) + group);
    if (bins_are_cells) return BinCells(number, number < cell_count(grid) ? 1u : 0u);
    uvec3 bin = coordinates_in(args.paging.size, number);
    ivec3 cell = origin_of(args.paging, page) + ivec3(bin);
    cell.x <<= args.bin_shift;
    LightBox all = turned(all_cells(grid));
    bool exists = bin.z < args.paging.size.z && cell.y < all.y.end && cell.z < all.slices.end;
    return BinCells(uint(cell_index(grid, turned_back(cell))),
                    exists ? uint(clamp(all.x.end - cell.x, 0, 1 << args.bin_shift)) : 0u);
}

FROXEL_METHOD_END
#endif
