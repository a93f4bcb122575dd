// What gather-view and gather-world share: a thread a cell tests every light's ball against the cell's box.
//
// The including file defines, in one space, box_of_cell(job, cell) and ball_of_light(job, light).

FROXEL_CONST uint threads = 64u;  // Small blocks spread a coarse grid over more processors.

struct Args {
    BinJob job;
    StoredBalls balls;
};

#if defined(FROXEL_HOST)

void add_steps(Plan& plan, const BinJob& job) {
    const Args args{job, plan.scratch<StoredBall>(job.light_count)};
    plan.launch("prepare", divide_up(job.light_count, threads), threads, args);
    plan.launch(kernel_for(job, "gather"), divide_up(cell_count(job.grid), threads), threads, args);
}

#elif defined(KERNEL_prepare)

FROXEL_DEVICE void run(Args args) {
    uint light = block_index() * threads + thread_index();
    if (light < args.job.light_count) args.balls.at[light] = ball_of_light(args.job, light);
}

#else

FROXEL_DEVICE void run(Args args) {
    BinJob job = args.job;
    uint cell = block_index() * threads + thread_index();
    if (cell >= cell_count(job.grid)) return;
    Aabb box = box_of_cell(job, int(cell));
    uint lights = is_wanted(job, int(cell)) ? job.light_count : 0u;
    uint stride = stride_of(job);
    uint count = 0u;
    const uint batch = 8u;  // So many loads are in flight at once.
    for (uint first = 0u; first < lights; first += batch) {
        uint hits = 0u;
        FROXEL_UNROLL
        for (uint i = 0u; i < batch; ++i)
            hits |= uint(touches(args.balls.at[min(first + i, job.light_count - 1u)], box)) << i;
        for (hits &= low_bits(job.light_count - first); hits != 0u; hits &= hits - 1u) {
            if (count < stride) job.indices.at[cell * stride + count] = first + lowest_bit(hits);
            ++count;
        }
    }
    finish_strided_cell(job, cell, count);
}

#endif
