// Sort the lights by depth, give each tile a bit for every light, and each depth bin a stretch of them.
// shaders/shared/zbin.h draws the result.
#include "shaders/shared/zbin.h"

#include "builder/rivals/cub_steps.cuh"
#include "builder/rivals/geometry.h"

FROXEL_METHOD_BEGIN

constexpr MethodTraits traits{
    .summary = "Depth sort, a bit mask a tile and a stretch of lights a depth bin; makes no lists",
    .layout = ListLayout::zbin};
constexpr uint threads = 256;
constexpr uint block_words = 32;  // So that a warp writes a whole cache line of a tile's mask.
constexpr int page_tiles = 32;    // A block covers a square of tiles this wide.

// The bins that a light, or any of a word of lights, reaches. Empty when first > last.
struct Bins {
    std::uint16_t first;
    std::uint16_t last;
};

__device__ bool holds(Bins bins, uint bin) { return bins.first <= bin && bin <= bins.last; }

__global__ void ask_for_room(BinJob job) { indices_fit(job, zbin_words(job)); }

// Lights out of view sort last.
__global__ void make_keys(BinJob job, Pairs pairs) {
    const uint light = grid_thread();
    if (light >= job.light_count) return;
    const StoredBall ball = ball_of(job, light);
    const float share = in_slices(job.grid, ball.centre.z) / static_cast<float>(job.grid.slices);
    pairs.keys[light] =
        extent_of(job.grid, ball).cells == 0 ? 65535 : static_cast<uint>(clamp(share, 0.0F, 1.0F) * 65534);
    pairs.values[light] = light;
}

__global__ void __launch_bounds__(32 * block_words) fill_masks(BinJob job, Bins* light_bins, Bins* word_bins) {
    __shared__ uint in_column[page_tiles][block_words];
    __shared__ uint in_line[page_tiles][block_words];
    const Grid& grid = job.grid;
    const uint sorted = grid_thread();
    const StoredBall ball =
        sorted < job.light_count ? ball_of(job, job.indices.at[sorted]) : StoredBall{vec3(3e38F), -1};
    const Extent extent = extent_of(grid, ball);
    const ivec2 first(blockIdx.y * page_tiles, blockIdx.z * page_tiles);
    const ivec2 size(min(grid.x.count - first.x, page_tiles), min(grid.y.count - first.y, page_tiles));
    for (int i = 0; i < max(size.x, size.y); ++i) {
        const uint column =
            warp_ballot(static_cast<uint>(first.x + i - extent.first.x) < static_cast<uint>(extent.size.x));
        const uint line =
            warp_ballot(static_cast<uint>(first.y + i - extent.first.y) < static_cast<uint>(extent.size.y));
        if (lane_index() == 0) {
            in_column[i][warp_index()] = column;
            in_line[i][warp_index()] = line;
        }
    }
    if (blockIdx.y == 0 && blockIdx.z == 0) {
        uint low = extent.cells > 0 ? zbin_of(grid, ball.centre.z - ball.radius) : 65535;
        uint high = extent.cells > 0 ? zbin_of(grid, ball.centre.z + ball.radius) : 0;
        light_bins[sorted] = {static_cast<std::uint16_t>(low), static_cast<std::uint16_t>(high)};
        for (uint step = 16; step > 0; step /= 2) {
            low = min(low, warp_read_xor(low, step));
            high = max(high, warp_read_xor(high, step));
        }
        if (lane_index() == 0)
            word_bins[sorted / 32] = {static_cast<std::uint16_t>(low), static_cast<std::uint16_t>(high)};
    }
    barrier();
    const uint word = blockIdx.x * block_words + lane_index();
    const auto x = static_cast<int>(warp_index());
    if (word >= divide_up(job.light_count, 32) || x >= size.x) return;
    const uint column = in_column[x][lane_index()];
    for (int y = 0; y < size.y; ++y) {
        job.indices.at[zbin_mask_start(job, first.x + x + grid.x.count * (first.y + y)) + word] =
            column & in_line[y][lane_index()];
    }
}

// A block a bin finds the first and last word that reach it, and then the first and last light in those.
__global__ void __launch_bounds__(threads) find_stretches(BinJob job, const Bins* light_bins, const Bins* word_bins) {
    __shared__ uint first_word;
    __shared__ uint end_word;
    const uint bin = blockIdx.x;
    if (thread_index() == 0) {
        first_word = ~0U;
        end_word = 0;
    }
    barrier();
    uint first = ~0U;
    uint end = 0;
#pragma unroll 8
    for (uint word = thread_index(); word < divide_up(job.light_count, 32); word += threads) {
        if (!holds(word_bins[word], bin)) continue;
        first = min(first, word);
        end = word + 1;
    }
    if (end > 0) {
        atomicMin(first_word, first);
        atomicMax(end_word, end);
    }
    barrier();
    if (warp_index() > 0) return;
    ZBin stretch{0, 0};
    if (end_word > 0) {
        const uint in_first = warp_ballot(holds(light_bins[first_word * 32 + lane_index()], bin));
        const uint in_last = warp_ballot(holds(light_bins[(end_word - 1) * 32 + lane_index()], bin));
        stretch.first = first_word * 32 + (in_first != 0 ? lowest_bit(in_first) : 32);
        stretch.end = (end_word - 1) * 32 + (in_last != 0 ? highest_bit(in_last) + 1 : 0);
    }
    if (lane_index() < 2)
        job.indices.at[zbin_start(job, bin) + lane_index()] = lane_index() == 0 ? stretch.first : stretch.end;
}

void add_steps(Plan& plan, const BinJob& job) {
    if (zbin_words(job) > job.index_capacity) return add_kernel(plan, ask_for_room, 1, 1, job);
    const uint lights = job.light_count;
    const dim3 blocks(divide_up(lights, 32 * block_words), divide_up(job.grid.x.count, page_tiles),
                      divide_up(job.grid.y.count, page_tiles));
    const Pairs pairs = scratch_pairs(plan, lights);
    Bins* light_bins = plan.scratch<Bins>(std::size_t{blocks.x} * 32 * block_words).at;
    Bins* word_bins = plan.scratch<Bins>(std::size_t{blocks.x} * block_words).at;

    add_kernel(plan, make_keys, lights, threads, job, pairs);
    add_sort(plan, pairs, {plan.scratch<uint>(lights).at, job.indices.at}, lights, 16);
    if (lights > 0) {
        plan.call([=](cudaStream_t stream) {
            fill_masks<<<blocks, 32 * block_words, 0, stream>>>(job, light_bins, word_bins);
        });
    }
    add_kernel(plan, find_stretches, uint64_t{threads} * zbin_count(job.grid), threads, job, light_bins, word_bins);
}

FROXEL_METHOD_END
