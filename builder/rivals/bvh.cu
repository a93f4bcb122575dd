// After Olsson, Billeter and Assarsson, "Clustered Deferred and Forward Shading" (2012): sort the lights
// along a Morton curve, build a 32-way tree over them, and walk it with a warp a cell.
#include "builder/rivals/cub_steps.cuh"
#include "builder/rivals/geometry.h"

FROXEL_METHOD_BEGIN

// A tuning is the number of Morton bits; each 8 cost the sort a pass.
constexpr MethodTraits traits{.summary = "Morton sort, a 32-way tree, and a warp a cell to walk it",
                              .ascending = false,
                              .skips_cells = true,
                              .tunings = {8, 16, 24}};
constexpr uint threads = 256;
constexpr int most_levels = 5;     // The top level has up to 32 boxes.
constexpr uint held_lights = 512;  // A longer list takes a second walk.

struct alignas(16) Node {
    vec4 low;
    vec4 high;
};

struct Tree {
    StoredBall* balls;  // In Morton order.
    uint* lights;
    Node* nodes[most_levels];  // Level 0 bounds 32 balls each.
    uint counts[most_levels];
    int levels;
};

__device__ uint spread_bits(float share) {
    auto bits = static_cast<uint>(clamp(share * 256.0F, 0.0F, 255.0F));
    bits = (bits | bits << 8U) & 0x00f00fU;
    bits = (bits | bits << 4U) & 0x0c30c3U;
    return (bits | bits << 2U) & 0x249249U;
}

// Lights out of view get the last key, so that they widen no box among the others.
__global__ void make_keys(BinJob job, Aabb bounds, int key_bits, Pairs pairs, uint64_t* total) {
    const uint light = grid_thread();
    if (light == 0) *total = 0;
    if (light >= job.light_count) return;
    const StoredBall ball = ball_of(job, light);
    const vec3 share = (ball.centre - bounds.low) / (bounds.high - bounds.low);
    const uint key = spread_bits(share.x) << 2U | spread_bits(share.y) << 1U | spread_bits(share.z);
    pairs.keys[light] = (touches(ball, bounds) ? key : 0xffffffU) >> (24 - key_bits);
    pairs.values[light] = light;
}

__device__ Node warp_union(Node node) {
    for (int step = 16; step > 0; step /= 2) {
        for (int axis = 0; axis < 3; ++axis) {
            node.low[axis] = min(node.low[axis], __shfl_xor_sync(~0U, node.low[axis], step));
            node.high[axis] = max(node.high[axis], __shfl_xor_sync(~0U, node.high[axis], step));
        }
    }
    return node;
}

// A block of 1024 threads builds `level` and the one above it.
__global__ void __launch_bounds__(1024) build_levels(BinJob job, Aabb bounds, Tree tree, int level) {
    __shared__ Node parents[32];
    const uint child = grid_thread();
    Node node{vec4(3e38F), vec4(-3e38F)};
    if (level == 0 && child < job.light_count) {
        const StoredBall ball = tree.balls[child] = ball_of(job, tree.lights[child]);
        if (touches(ball, bounds)) node = {vec4(ball.centre - ball.radius, 0), vec4(ball.centre + ball.radius, 0)};
    } else if (level > 0 && child < tree.counts[level - 1]) {
        node = tree.nodes[level - 1][child];
    }
    node = warp_union(node);
    if (lane_index() == 0) {
        parents[warp_index()] = node;
        if (child / 32 < tree.counts[level]) tree.nodes[level][child / 32] = node;
    }
    barrier();
    if (warp_index() > 0 || level + 1 >= tree.levels) return;
    node = warp_union(parents[lane_index()]);
    if (lane_index() == 0) tree.nodes[level + 1][blockIdx.x] = node;
}

struct Walk {
    Aabb box;
    uint light_count;
    uint* out;
    uint room;
    uint count;
};

// Tests the lights of the leaves `first_leaf + i` for each bit i, several leaves at a time to keep loads in flight.
__device__ void visit_leaves(const Tree& tree, uint first_leaf, uint leaves, Walk& walk) {
    constexpr int batch = 2;
    while (leaves != 0) {
        uint numbers[batch];
        StoredBall balls[batch];
        for (int i = 0; i < batch; ++i, leaves &= leaves - 1) {
            numbers[i] = leaves != 0 ? (first_leaf + lowest_bit(leaves)) * 32 + lane_index() : ~0U;
            if (numbers[i] < walk.light_count) balls[i] = tree.balls[numbers[i]];
        }
        for (int i = 0; i < batch; ++i) {
            const bool hit = numbers[i] < walk.light_count && touches(balls[i], walk.box);
            const uint hits = warp_ballot(hit);
            const uint place = walk.count + count_bits_below_lane(hits);
            if (hit && place < walk.room) walk.out[place] = numbers[i];
            walk.count += count_bits(hits);
        }
    }
}

// Tests the 32 nodes of `level` that are the children of `parent`.
template <int level>
__device__ void visit(const Tree& tree, uint parent, Walk& walk) {
    uint hits = 1;  // Above the tree's top, the only way is down.
    if (level < tree.levels) {
        const uint child = parent * 32 + lane_index();
        const Node node = tree.nodes[level][min(child, tree.counts[level] - 1)];
        hits = warp_ballot(child < tree.counts[level] && all(lessThanEqual(vec3(node.low), walk.box.high)) &&
                           all(greaterThanEqual(vec3(node.high), walk.box.low)));
    }
    if constexpr (level == 0) {
        visit_leaves(tree, parent * 32, hits, walk);
    } else {
        for (; hits != 0; hits &= hits - 1) visit<level - 1>(tree, parent * 32 + lowest_bit(hits), walk);
    }
}

__global__ void __launch_bounds__(threads) walk_tree(BinJob job, const __grid_constant__ Tree tree, uint64_t* total) {
    constexpr uint warps = threads / 32;
    __shared__ uint held[warps][held_lights];
    __shared__ uint counts[warps];
    __shared__ uint block_start;
    // Far cells tend to be the fullest, so they go first.
    const int cell = static_cast<int>(cell_count(job.grid)) - 1 - static_cast<int>(blockIdx.x * warps + warp_index());
    Walk walk{wanted_box(job, cell_at(job.grid, max(cell, 0))), job.light_count, held[warp_index()], held_lights, 0};
    if (cell >= 0 && is_wanted(job, cell)) visit<most_levels - 1>(tree, 0, walk);
    if (lane_index() == 0) counts[warp_index()] = walk.count;
    barrier();
    if (thread_index() == 0) {
        uint sum = 0;
        for (const uint count : counts) sum += count;
        const uint64_t start = sum > 0 ? atomicAdd(*total, sum) : 0;
        block_start = indices_fit(job, start + sum) ? static_cast<uint>(start) : ~0U;
    }
    barrier();
    if (cell < 0 || block_start == ~0U) return;
    uint offset = block_start;
    for (uint warp = 0; warp < warp_index(); ++warp) offset += counts[warp];
    if (lane_index() == 0) job.cells.at[cell] = {offset, walk.count};
    if (walk.count > held_lights) {
        walk = {walk.box, job.light_count, job.indices.at + offset, walk.count, 0};
        visit<most_levels - 1>(tree, 0, walk);
        warp_barrier();
    }
    constexpr uint batch = 4;
    for (uint first = lane_index(); first < walk.count; first += 32 * batch) {
        uint lights[batch];
        for (uint k = 0; k < batch; ++k)
            lights[k] = first + 32 * k < walk.count ? tree.lights[walk.out[first + 32 * k]] : 0;
        for (uint k = 0; k < batch && first + 32 * k < walk.count; ++k)
            job.indices.at[offset + first + 32 * k] = lights[k];
    }
}

Aabb bounds_of(const Grid& grid) {
    Aabb bounds{vec3(3e38F), vec3(-3e38F)};
    for (int corner = 0; corner < 8; ++corner) {
        const Aabb box = view_box(grid, ivec3(grid.x.count - 1, grid.y.count - 1, grid.slices - 1) *
                                            ivec3(corner & 1, corner >> 1 & 1, corner >> 2));
        bounds = {glm::min(bounds.low, box.low), glm::max(bounds.high, box.high)};
    }
    return bounds;
}

void add_steps(Plan& plan, const BinJob& job) {
    const uint lights = job.light_count;
    const int key_bits = job.tuning != 0 ? static_cast<int>(job.tuning) : lights <= 65536 ? 16 : 24;
    const Aabb bounds = bounds_of(job.grid);
    const Pairs pairs = scratch_pairs(plan, lights);
    const Pairs sorted = scratch_pairs(plan, lights);
    uint64_t* total = plan.scratch<uint64_t>(1).at;
    Tree tree{.balls = plan.scratch<StoredBall>(lights).at, .lights = sorted.values};
    for (uint count = lights; count > 32; ++tree.levels) {
        count = tree.counts[tree.levels] = divide_up(count, 32);
        tree.nodes[tree.levels] = plan.scratch<Node>(count).at;
    }

    add_kernel(plan, make_keys, max(lights, 1U), threads, job, bounds, key_bits, pairs, total);
    add_sort(plan, pairs, sorted, lights, key_bits);
    for (int level = 0; level < max(tree.levels, 1); level += 2) {
        add_kernel(plan, build_levels, level == 0 ? lights : tree.counts[level - 1], 1024, job, bounds, tree, level);
    }
    add_kernel(plan, walk_tree, uint64_t{32} * cell_count(job.grid), threads, job, tree, total);
}

FROXEL_METHOD_END
