#include "builder/grid.hpp"

#include <algorithm>
#include <charconv>
#include <format>
#include <glm/gtc/matrix_access.hpp>

#include "base/error.hpp"
#include "builder/limits.hpp"

namespace froxel {
namespace {

// Vulkan allows log2 an error of 3 ULP, which is 4e-6 of the depth where far / near is 1e9.
constexpr double rounding_share = 8e-6;
constexpr double float_steps = 4e-7;  // A few roundings of a float, relative to its value.

// Takes a whole number and then `suffix` off the front of `text`.
bool take(std::string_view& text, int& number, std::string_view suffix) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const std::string_view rest(end, text.data() + text.size());
    if (error != std::errc() || !rest.starts_with(suffix)) return false;
    text = rest.substr(suffix.size());
    return true;
}

void check_size(glm::i64vec3 size) {
    const std::string name = std::format("a {}x{}x{} grid", size.x, size.y, size.z);
    if (std::min({size.x, size.y, size.z}) < 1) throw Error(name + " has no cells");
    if (std::max({size.x, size.y, size.z}) > max_axis_cells) {
        throw Error(std::format("{} is past the limit of {} cells an axis", name, max_axis_cells));
    }
    if (size.x * size.y * size.z > max_cells)
        throw Error(std::format("{} is past the limit of {} cells", name, max_cells));
    if (size.y * size.z > max_rows)
        throw Error(std::format("{} is past the limit of {} for Y times Z", name, max_rows));
}

gpu::TileAxis tile_axis(const Lens& lens, int count, double extent_in_tiles, double half_size, double slope) {
    const double tile_size = 2 * half_size / extent_in_tiles;
    return {.count = count,
            .limit = static_cast<float>(extent_in_tiles),
            .first_edge = static_cast<float>((lens.orthographic ? 0 : slope) - half_size),
            .tile_size = static_cast<float>(tile_size),
            .tiles_per_unit = static_cast<float>(1 / tile_size),
            .shear = static_cast<float>(lens.orthographic ? slope : 0)};
}

// The nearest point of a lattice so fine that a float resolves 1e-4 of the smallest view from it.
glm::dvec3 origin_near(const Camera& camera) {
    const double smallest_view = camera.lens.half_height * (camera.lens.orthographic ? 0.1 : camera.near);
    const double spacing = std::exp2(std::floor(std::log2(512 * smallest_view)));
    return round(camera.eye() / spacing) * spacing;
}

}  // namespace

GridSpec GridSpec::parse(std::string_view text) {
    GridSpec spec;
    if (text == "auto") return spec;
    if (auto rest = text; take(rest, spec.tile_pixels, "px,") && take(rest, spec.slices, "") && rest.empty()) {
        if (spec.tile_pixels < 1) throw Error("a tile must be at least one pixel wide");
        check_size({1, 1, spec.slices});
        return spec;
    }
    spec = {};
    if (auto rest = text;
        take(rest, spec.tiles.x, "x") && take(rest, spec.tiles.y, "x") && take(rest, spec.slices, "") && rest.empty()) {
        check_size({spec.tiles, spec.slices});
        return spec;
    }
    throw Error(std::format("'{}' is not a grid: write auto, or like 16x9x24, or like 64px,24", text));
}

GridSpec GridSpec::resolved(glm::ivec2 picture, std::size_t light_count) const {
    if (!is_auto()) return *this;
    // More lights are smaller lights, which finer cells tell apart. docs/performance.md has an H100's times.
    constexpr std::size_t most_coarse_lights = 10'000;
    const bool has_few = light_count <= most_coarse_lights;
    const int across = has_few ? 30 : 60;
    constexpr int least_tile_pixels = 8;  // A GPU shades about that square in lock-step.
    return {.tile_pixels = std::max(least_tile_pixels, (std::max(picture.x, picture.y) + across - 1) / across),
            .slices = has_few ? 32 : 64};
}

void check_picture(glm::ivec2 picture) {
    if (std::min(picture.x, picture.y) < 1 || std::max(picture.x, picture.y) > max_picture_side) {
        throw Error(
            std::format("a {}x{} picture must have 1 to {} pixels a side", picture.x, picture.y, max_picture_side));
    }
}

FroxelGrid::FroxelGrid(const Camera& camera, glm::ivec2 picture, const GridSpec& spec,
                       const std::optional<glm::dvec3>& origin)
    : camera_(camera),
      picture_(picture),
      far_(camera.far.value_or(camera.near)),
      origin_(origin ? *origin : origin_near(camera)) {
    check_picture(picture);
    if (!(far_ > camera.near)) throw Error("a grid needs a far plane beyond its near plane");
    extent_in_tiles_ = spec.tile_pixels > 0 ? glm::dvec2(picture) / double(spec.tile_pixels) : glm::dvec2(spec.tiles);
    size_ = {ceil(extent_in_tiles_), spec.slices};
    check_size(size_);

    const Lens& lens = camera.lens;
    const glm::dmat3 axes = camera.grid_from_world();
    const glm::dvec3 eye = camera.eye() - origin_;
    const glm::dvec2 half_size = lens.half_size(picture);
    const double slice_size = (lens.orthographic ? far_ - camera.near : std::log2(far_ / camera.near)) / size_.z;
    const double deepest = std::max(std::abs(camera.near), std::abs(far_));
    const double spread = length(lens.slope) + (lens.orthographic ? 0 : length(half_size));
    const double reach = deepest * (1 + spread) + (lens.orthographic ? length(half_size) : 0);
    const double share = rounding_share + 2 * float_steps * spread;
    const auto side_cosine = [&](double side) {
        return static_cast<float>(1 / std::hypot(1, lens.slope.x + (lens.orthographic ? 0 : side * half_size.x)));
    };
    device_ = {.right = row(axes, 0),
               .down = row(axes, 1),
               .forward = row(axes, 2),
               .eye = eye,
               .perspective = lens.orthographic ? 0U : 1U,
               .x = tile_axis(lens, size_.x, extent_in_tiles_.x, half_size.x, lens.slope.x),
               .y = tile_axis(lens, size_.y, extent_in_tiles_.y, half_size.y, -lens.slope.y),
               .slices = size_.z,
               .near_depth = static_cast<float>(camera.near),
               .far_depth = static_cast<float>(far_),
               .slice_size = static_cast<float>(slice_size),
               .slices_per_unit = static_cast<float>(1 / slice_size),
               .left_cosine = side_cosine(-1),
               .right_cosine = side_cosine(1),
               .reach = static_cast<float>(1.01 * reach),
               .margin_floor = static_cast<float>(float_steps * (length(eye) + (lens.orthographic ? 2 * reach : 0))),
               .margin_per_distance = static_cast<float>(share),
               .margin_per_range = static_cast<float>(share + 3 * distortion_of(axes))};
}

std::string FroxelGrid::name() const { return std::format("{}x{}x{}", size_.x, size_.y, size_.z); }

GridEdges FroxelGrid::edges() const {
    GridEdges edges;
    for (int x = 0; x <= size_.x; ++x) edges.x.push_back(std::min(x / extent_in_tiles_.x, 1.0));
    for (int y = 0; y <= size_.y; ++y) edges.y.push_back(std::min(y / extent_in_tiles_.y, 1.0));
    for (int z = 0; z < size_.z; ++z) {
        edges.depths.push_back(camera_.lens.orthographic
                                   ? camera_.near + (far_ - camera_.near) * z / size_.z
                                   : camera_.near * std::pow(far_ / camera_.near, double(z) / size_.z));
    }
    edges.depths.push_back(far_);
    return edges;
}

gpu::AabbSpace FroxelGrid::aabb_space(AabbFrame frame) const {
    const glm::dmat3 world_from_grid = inverse(camera_.grid_from_world());
    if (frame == AabbFrame::world) return {.from_grid = world_from_grid, .eye = camera_.eye()};
    return {.from_grid = glm::mat3(1, 0, 0, 0, -1, 0, 0, 0, camera_.forward_z),
            .eye = glm::vec3(camera_.lens.shift, 0)};
}

void check_cameras(std::span<const FroxelGrid* const> grids) {
    if (grids.empty()) throw Error("there must be at least one camera");
    if (grids.size() > max_cameras)
        throw Error(std::format("{} cameras are past the limit of {} in one call", grids.size(), max_cameras));
    for (std::size_t i = 1; i < grids.size(); ++i) {
        if (grids[i]->size() == grids.front()->size()) continue;
        throw Error(
            std::format("cameras in one call must have grids of one size, but camera 0 has {} and camera {} has {}",
                        grids.front()->name(), i, grids[i]->name()));
    }
}

std::vector<std::span<const FroxelGrid>> runs_of_alike(std::span<const FroxelGrid> grids) {
    std::vector<std::span<const FroxelGrid>> runs;
    for (auto first = grids.begin(); first != grids.end();) {
        const auto end = std::find_if(first, grids.end(), [&](const FroxelGrid& grid) {
            return grid.size() != first->size() || grid.origin() != first->origin();
        });
        runs.emplace_back(first, end);
        first = end;
    }
    return runs;
}

std::optional<FroxelGrid> grid_with_edges(Camera camera, glm::ivec2 picture, const GridEdges& edges) {
    camera.near = edges.depths.front();
    camera.far = edges.depths.back();
    const auto is_close = [](double a, double b) {
        return std::abs(a - b) <= 1e-6 * std::max(std::abs(a), std::abs(b));
    };
    const auto cells = [](const std::vector<double>& borders) { return static_cast<int>(borders.size()) - 1; };
    const double tile_pixels = std::clamp(std::round(edges.x[1] * picture.x), 1.0, double(max_picture_side));
    for (const GridSpec& spec :
         {GridSpec{.tiles = {cells(edges.x), cells(edges.y)}, .slices = cells(edges.depths)},
          GridSpec{.tile_pixels = static_cast<int>(tile_pixels), .slices = cells(edges.depths)}}) {
        try {
            const FroxelGrid grid(camera, picture, spec);
            const GridEdges own = grid.edges();
            if (std::ranges::equal(own.x, edges.x, is_close) && std::ranges::equal(own.y, edges.y, is_close) &&
                std::ranges::equal(own.depths, edges.depths, is_close)) {
                return grid;
            }
        } catch (const Error&) {
            continue;  // It is past a limit, so it cannot have made these borders.
        }
    }
    return std::nullopt;
}

FroxelGrid grid_for_depths(const Camera& camera, glm::ivec2 picture, const GridSpec& spec, const LitDepths& lit,
                           std::optional<double> scene_end) {
    Camera bounded = camera;
    bounded.far = far_depth(camera, lit, scene_end);
    return {spec.is_auto() ? narrowed(bounded, lit.reached) : bounded, picture, spec.resolved(picture, lit.count)};
}

FroxelGrid grid_for_lights(const Camera& camera, glm::ivec2 picture, const GridSpec& spec,
                           std::span<const Light> lights, std::optional<double> scene_end) {
    return grid_for_depths(camera, picture, spec, lit_depths(camera, lights), scene_end);
}

}  // namespace froxel
