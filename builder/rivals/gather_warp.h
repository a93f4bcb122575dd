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
                              .tests_every_pair = true};

void add_steps(Plan& plan, const BinJob& job) {
    plan.launch("gather", divide_up(cell_count(job.grid), cells_per_block), threads, Args{job});
}

#else

FROXEL_SHARED StoredBall balls[staged_lights];

FROXEL_DEVICE void run(Args args) {
    BinJob job = args.job;
    uint cell = block_index() * cells_per_block + warp_index();
    bool has_cell = warp_index() < cells_per_block && cell < cell_count(job.grid);
    Aabb box = view_box(job.grid, cell_at(job.grid, int(cell)));
    uint stride = stride_of(job);
    uint count = 0u;
    for (uint first = 0u; first < job.light_count; first += staged_lights) {
        uint lights = min(job.light_count - first, staged_lights);
        uint padded = divide_up(lights, 128u) * 128u;
        barrier();
        for (uint i = thread_index(); i < padded; i += threads) {
            balls[i] = i < lights ? ball_of(job, first + i) : StoredBall(vec3(3e38f), -1.0f);
        }
        barrier();
        for (uint start = 0u; has_cell && start < padded; start += 4u * warp_size) {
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
