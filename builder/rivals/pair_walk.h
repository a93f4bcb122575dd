// Spreads the cells of a block's lights evenly over its threads, for the methods that visit every (cell, light) pair.
// The including file defines `threads`.

FROXEL_SHARED StoredBall block_balls[threads];
FROXEL_SHARED Extent block_extents[threads];
FROXEL_SHARED uint pair_ends[threads];
FROXEL_SHARED uint warp_pairs[threads / warp_size];

struct BlockPair {
    uint light;  // Within the block.
    ivec3 cell;
};

// Takes the block's lights, and returns the number of their pairs.
FROXEL_DEVICE uint stage_pairs(BinJob job, uint first_light, uint block_lights) {
    uint light = first_light + thread_index();
    uint cells = 0u;
    if (thread_index() < block_lights && light < job.light_count) {
        StoredBall ball = ball_of(job, light);
        Extent extent = extent_of(job.grid, ball);
        block_balls[thread_index()] = ball;
        block_extents[thread_index()] = extent;
        cells = extent.cells;
    }
    uint through = warp_running_sum(cells);
    if (lane_index() == warp_size - 1u) warp_pairs[warp_index()] = through;
    barrier();
    for (uint warp = 0u; warp < warp_index(); ++warp) through += warp_pairs[warp];
    pair_ends[thread_index()] = through;
    barrier();
    return pair_ends[threads - 1u];
}

// Pairs are numbered light by light. `block_lights` is a power of two.
FROXEL_DEVICE BlockPair pair_at(uint number, uint block_lights) {
    uint light = 0u;
    for (uint step = block_lights / 2u; step > 0u; step /= 2u)
        light += pair_ends[light + step - 1u] <= number ? step : 0u;
    return BlockPair(light, cell_in(block_extents[light], pair_ends[light] - 1u - number));
}
