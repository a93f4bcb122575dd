// Binning for visible cells on the host: sifts the lights, bins those that are left, and trims their lists.
#include <algorithm>

#include "base/parallel.hpp"
#include "builder/binner.hpp"
#include "builder/light_batch.hpp"
#include "shaders/shared/visible_cells.h"

namespace froxel {
namespace {

constexpr int most_sifted_tiles = 64;  // A light that covers more is kept without a look.

gpu::Cone volume_of(const gpu::Grid& grid, const LightGeometry& lights, std::size_t light) {
    const gpu::LightCone cone = lights.cones.empty() ? gpu::LightCone{glm::vec3(0), -1} : lights.cones[light];
    return light_volume(grid, lights.spheres[light], cone);
}

std::vector<gpu::Span> tile_depths(const gpu::Grid& grid, std::span<const gpu::DepthRange> depths) {
    std::vector<gpu::Span> tiles(std::size_t(grid.x.count) * grid.y.count, {gpu::no_span, -gpu::no_span});
    const gpu::DepthRange* range = depths.data();
    for (int slice = 0; slice < grid.slices; ++slice) {
        const gpu::Span bounds = slice_depths(grid, slice);
        for (gpu::Span& tile : tiles) {
            const gpu::Span own = depths_within(*range, bounds);
            if (holds_geometry(*range++)) tile = {std::min(tile.low, own.low), std::max(tile.high, own.high)};
        }
    }
    return tiles;
}

// Returns the lights that may reach any geometry, in ascending order.
std::vector<std::uint32_t> sift(const gpu::Grid& grid, const LightGeometry& lights, std::span<const gpu::Span> tiles) {
    const std::size_t count = lights.spheres.size();
    std::vector<std::uint8_t> keeps(count);
    parallel_for(gpu::divide_up(count, LightBatch::capacity), 16, [&](std::size_t number) {
        const std::size_t first = number * LightBatch::capacity;
        LightBatch batch(grid, lights);
        for (std::size_t light = first; light < count && !batch.is_full(); ++light) batch.add(light);
        std::array<gpu::LightBox, LightBatch::capacity> boxes;
        batch.find_boxes(boxes.data());
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const gpu::LightBox& box = boxes[i];
            if (is_empty(box)) continue;
            const gpu::Span reached = light_depths(volume_of(grid, lights, first + i));
            bool is_kept = size_of(box.x) * size_of(box.y) > most_sifted_tiles;
            for (int y = box.y.first; y < box.y.end && !is_kept; ++y) {
                for (int x = box.x.first; x < box.x.end; ++x)
                    is_kept |= meet(reached, tiles[cell_index(grid, {x, y, 0})]);
            }
            keeps[first + i] = is_kept ? 1 : 0;
        }
    });
    std::vector<std::uint32_t> kept;
    for (std::uint32_t light = 0; light < count; ++light) {
        if (keeps[light] != 0) kept.push_back(light);
    }
    return kept;
}

}  // namespace

LightLists Binner::bin_visible(const FroxelGrid& grid, const LightGeometry& lights,
                               std::span<const gpu::DepthRange> depths) {
    if (depths.empty()) return bin(grid, lights);
    const gpu::Grid& cells = grid.device();
    const std::vector<std::uint32_t> kept = sift(cells, lights, tile_depths(cells, depths));
    LightGeometry sifted;
    for (const std::uint32_t light : kept) {
        sifted.spheres.push_back(lights.spheres[light]);
        if (!lights.cones.empty()) sifted.cones.push_back(lights.cones[light]);
    }
    std::vector<gpu::Cone> volumes(kept.size());
    parallel_for(volumes.size(), 4096, [&](std::size_t light) { volumes[light] = volume_of(cells, sifted, light); });

    const LightLists whole = bin(grid, sifted);
    std::vector<std::vector<std::uint32_t>> lists(depths.size());
    parallel_for(lists.size(), 256, [&](std::size_t cell) {
        if (!holds_geometry(depths[cell])) return;
        const glm::ivec3 place = cell_at(cells, static_cast<int>(cell));
        const gpu::Row row = row_at(cells, place.y, place.z);
        for (const std::uint32_t light : whole.of(cell)) {
            if (reaches_geometry(cells, volumes[light], row, place.x, depths[cell])) lists[cell].push_back(kept[light]);
        }
    });
    return concatenate(lists);
}

}  // namespace froxel
