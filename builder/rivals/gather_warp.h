// gather-view, tuned: a warp a cell, lights staged in shared memory, and ballots to keep their order.
#include "builder/rivals/geometry.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint threads = 512u;
FROXEL_CONST uint cells_per_block = threads / 32u;
FROXEL_CONST uint staged_lights = 1024u;

struct Args {
    BinJob job;
};

#ifdef FROXEL_HOST

constexpr MethodTraits traits{.summary = "A warp a cell tests every light, staged in shared memory",
                              .layout = ListLayout::strided,
                              .tests_every_pair = true,
                              .skips_cells = true};

void add_steps(Plan& plan, const BinJob& job) {
    plan.launch(kernel_for(job, "gather"), divide_up(cell_count(job.grid), cells_per_block), threads, Args{job});
}

#else

FROXEL_SHARED StoredBall balls[staged_lights];

FROXEL_SHARED uint busy_warps;

// Holds barriers.
FROXEL_DEVICE bool block_has_work(bool has_work) {
    if (thread_index() == 0u) busy_warps = 0u;
    barrier();
    if (has_work && lane_index() == 0u) atomicAdd(busy_warps, 1u);
    barrier();
    return busy_warps > 0u;
}

FROXEL_DEVICE void run(Args args) {
    BinJob job = args.job;
    uint cell = block_index() * cells_per_block + warp_index();
    bool has_cell = warp_index() < cells_per_block && cell < cell_count(job.grid);
    bool has_work = has_cell && is_wanted(job, int(cell));
    Aabb box = wanted_box(job, cell_at(job.grid, has_cell ? int(cell) : 0));
    uint stride = stride_of(job);
    uint count = 0u;
    uint all_lights = !has_depths(job) || block_has_work(has_work) ? job.light_count : 0u;
    for (uint first = 0u; first < all_lights; first += staged_lights) {
        uint lights = min(job.light_count - first, staged_lights);
        uint padded = divide_up(lights, 128u) * 128u;
        barrier();
        for (uint i = thread_index(); i < padded; i += threads) {
            balls[i] = i < lights ? ball_of(job, first + i) : StoredBall(vec3(3e38f), -1.0f);
        }
        barrier();
        for (uint start = 0u; has_work && start < padded; start += 4u * warp_size) {
            uint hits[4];
            FROXEL_UNROLL
            for (uint k = 0u; k < 4u; ++k)
                hits[k] = warp_ballot(touches(balls[start + k * warp_size + lane_index()], box));
            if ((hits[0] | hits[1] | hits[2] | hits[3]) == 0u) continue;
            FROXEL_UNROLL
            for (uint k = 0u; k < 4u; ++k) {
                uint place = count + count_bits_below_lane(hits[k]);
                if (((hits[k] >> lane_index()) & 1u) != 0u && place < stride) {
                    job.indices.at[cell * stride + place] = first + start + k * warp_size + lane_index();
                }
                count += count_bits(hits[k]);
            }
        }
    }
    if (has_cell && lane_index() == 0u) finish_strided_cell(job, cell, count);
}

#endif

FROXEL_METHOD_END
FROXEL_KERNEL
