#include "bench/sheet.hpp"

#include "bench/workloads.hpp"
#include "scene/shapes.hpp"
#include "shaders/shared/visible_cells.h"

namespace froxel {
namespace {

constexpr int side = 64;              // The vertices lie on a lattice in the picture.
constexpr double depth_slack = 1e-4;  // Covers the rounding of a rasteriser.

glm::dvec2 half_size() { return 1.02 * workload_camera().lens.half_size({16, 9}); }

glm::dvec2 place_of(const glm::dvec2& vertex) { return vertex / (side - 1.0) * 2.0 - 1.0; }

// The sheet rises from 20 m away at the bottom of the picture to 180 m at its top.
double vertex_depth(const glm::dvec2& vertex) {
    const glm::dvec2 place = place_of(vertex);
    return 60 * std::pow(3.0, place.y) * (1 + 0.08 * std::sin(9 * place.x));
}

// Interpolates between the vertices. Within a triangle, the reciprocal of depth is linear in the picture.
double depth_at(const glm::dvec2& at) {
    const glm::dvec2 corner = min(floor(at), side - 2.0);
    const glm::dvec2 within = at - corner;
    const glm::dvec2 middle = corner + (within.x > within.y ? glm::dvec2(1, 0) : glm::dvec2(0, 1));
    return 1 / ((1 - std::max(within.x, within.y)) / vertex_depth(corner) +
                std::abs(within.x - within.y) / vertex_depth(middle) +
                std::min(within.x, within.y) / vertex_depth(corner + 1.0));
}

// A tile's two borders and the lattice lines between them, on the lattice.
std::vector<double> breaks_in(const gpu::TileAxis& axis, int tile, double half) {
    const auto on_lattice = [&](int border) {
        return std::clamp((tile_lateral(axis, border) / half + 1) / 2, 0.0, 1.0) * (side - 1);
    };
    const double first = std::min(on_lattice(tile), on_lattice(tile + 1));
    const double last = std::max(on_lattice(tile), on_lattice(tile + 1));
    std::vector<double> breaks{first, last};
    for (int line = static_cast<int>(first) + 1; line < last; ++line) breaks.push_back(line);
    return breaks;
}

// The extremes lie at corners of the triangles' parts within the tile: where two breaks meet, or one meets a diagonal.
gpu::Span tile_depths(std::span<const double> columns, std::span<const double> lines) {
    gpu::Span depths{HUGE_VALF, -HUGE_VALF};
    for (const double x : columns) {
        for (const double y : lines) {
            const glm::dvec2 corner = floor(glm::dvec2(x, y));
            for (const glm::dvec2& at :
                 {glm::dvec2(x, y), glm::dvec2(x, corner.y + x - corner.x), glm::dvec2(corner.x + y - corner.y, y)}) {
                const double depth = depth_at(clamp(at, {columns[0], lines[0]}, {columns[1], lines[1]}));
                depths = {std::min(depths.low, static_cast<float>(depth * (1 - depth_slack))),
                          std::max(depths.high, static_cast<float>(depth * (1 + depth_slack)))};
            }
        }
    }
    return depths;
}

}  // namespace

Scene make_sheet() {
    Mesh mesh;
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const glm::dvec2 vertex(i % side, i / side);
        mesh.positions.emplace_back(glm::dvec3(place_of(vertex) * half_size(), -1) * vertex_depth(vertex));
        if (i % side > 0 && i >= side)
            mesh.indices.insert(mesh.indices.end(), {i - side - 1, i - side, i, i - side - 1, i, i - 1});
    }
    Scene scene;
    place(scene, add_mesh(scene, std::move(mesh), default_material()), glm::dvec3(0), glm::dvec3(1));
    return scene;
}

CellDepths sheet_depths(const FroxelGrid& grid) {
    const gpu::Grid& cells = grid.device();
    CellDepths depths(grid.cell_count(), no_geometry);
    for (int y = 0; y < cells.y.count; ++y) {
        const std::vector<double> lines = breaks_in(cells.y, y, -half_size().y);
        for (int x = 0; x < cells.x.count; ++x) {
            const gpu::Span tile = tile_depths(breaks_in(cells.x, x, half_size().x), lines);
            if (!meet(tile, {cells.near_depth, cells.far_depth})) continue;
            for (int slice = slice_of(cells, tile.low); slice <= slice_of(cells, tile.high); ++slice)
                depths[cell_index(cells, {x, y, slice})] = {tile.low, tile.high};
        }
    }
    return depths;
}

}  // namespace froxel
