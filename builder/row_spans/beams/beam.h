// Where a block's beam and its cells lie.
#ifndef FROXEL_ROW_SPANS_BEAMS_BEAM_H
#define FROXEL_ROW_SPANS_BEAMS_BEAM_H

#include "builder/row_spans/beams/args.h"

#define Args BeamArgs

FROXEL_METHOD_BEGIN
FROXEL_CONST uint block_warps = beam_warps;
FROXEL_METHOD_END

#include "builder/row_spans/block.h"
#include "builder/row_spans/walls.h"

FROXEL_METHOD_BEGIN

struct Beam {
    LightBox cells;
    uint first_cell;  // It counts among the cells of all cameras.
};

// This is exact below 2^22, and much quicker than a division of integers.
FROXEL_DEVICE uint quotient(uint number, float reciprocal) { return uint((float(number) + 0.5f) * reciprocal); }

FROXEL_DEVICE Beam beam_at(Args args, uint camera, uint number) {
    Grid grid = args.job.grid;
    uint line = quotient(number, args.shape.per_band);
    uint layer = quotient(line, args.shape.per_line);
    uint band = number - line * args.shape.bands;
    ivec3 first = ivec3(band * args.shape.width, line - layer * uint(grid.y.count), layer * args.shape.slices);
    LightBox cells =
        LightBox(Run(first.x, min(first.x + int(args.shape.width), grid.x.count)), Run(first.y, first.y + 1),
                 Run(first.z, min(first.z + int(args.shape.slices), grid.slices)));
    return Beam(cells, camera * cell_count(grid) + uint(cell_index(grid, first)));
}

// The slice and the column count from the beam's first.
FROXEL_DEVICE uint cell_in(Grid grid, Beam beam, uint slice, uint column) {
    return beam.first_cell + slice * uint(grid.x.count * grid.y.count) + column;
}

// A beam's cells are numbered by slice and then by column, as if it were not cut short by the grid.
struct BeamCell {
    uint slice;
    uint column;
    uint index;
    bool exists;
};

FROXEL_DEVICE uint cells_in_beam(Args args) { return args.shape.width * args.shape.slices; }

FROXEL_DEVICE BeamCell cell_of_beam(Args args, Beam beam, uint number) {
    uint slice = quotient(number, args.shape.per_width);
    uint column = number - slice * args.shape.width;
    return BeamCell(slice, column, cell_in(args.job.grid, beam, slice, column),
                    int(slice) < size_of(beam.cells.slices) && int(column) < size_of(beam.cells.x));
}

FROXEL_DEVICE Walls walls_of(Grid grid, Beam beam) {
    Run x = beam.cells.x;
    return walls_of(grid, row_at(grid, beam.cells.y.first, grid.slices - 1), x,
                    vec2(cosine_of(tile_edge(grid, grid.x, x.first)), cosine_of(tile_edge(grid, grid.x, x.end))));
}

FROXEL_DEVICE bool may_touch(Grid grid, Walls walls, LightSphere sphere, LightCone cone) {
    return is_within(walls, ball_to_test(grid, walls, sphere, cone));
}

FROXEL_METHOD_END
#endif
