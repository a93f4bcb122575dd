// The arguments of the beam form's one kernel.
//
//   beam       The cells whose lists one block makes: a few neighbouring tiles of one line, through all their slices.
//   band       The columns of a beam. A grid with more slices than a warp can rank has several *layers* of beams.
//   candidate  A light that may touch the beam.
//   entry      One candidate in one of its slices.
//   slab       As many neighbouring slices as shared memory can hold the entries of.
#ifndef FROXEL_ROW_SPANS_BEAMS_ARGS_H
#define FROXEL_ROW_SPANS_BEAMS_ARGS_H

#include "builder/row_spans/common.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint beam_warps = 16u;
FROXEL_CONST uint most_launch_cameras = 64u;

// A launch for many cameras has a table of these behind its arguments.
struct BeamCamera {
    Grid grid;
    Rulers rulers;
};

struct BeamShape {
    uint width;
    uint bands;
    uint slices;  // A layer has so many.
    uint beams;   // One camera has so many.
    float per_width;
    float per_band;
    float per_line;
};

// Where arrays start in the pool. bin_beams.h draws them.
struct BeamPool {
    uint most_candidates;
    uint most_entries;
    uint lights;
    uint boxes;
    uint columns;
    uint cells;
};

struct BeamArgs {
    BinJob job;
    Counters counters;
    Rulers rulers;
    uint is_followed;  // Other cameras' lists are to come after these.
    BeamShape shape;
    BeamPool pool;
};

FROXEL_METHOD_END
#endif
