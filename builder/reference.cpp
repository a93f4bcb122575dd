#include "builder/reference.hpp"

#include <algorithm>
#include <mutex>
#include <queue>

#include "base/parallel.hpp"

namespace froxel {
namespace {

using Places = std::array<glm::dvec3, 2>;
using Corners = std::array<glm::dvec3, 8>;

constexpr double grazing_share = 1e-4;
constexpr int most_pieces = 2000;  // A contact still undecided after this many is grazing.

enum class Contact : std::uint8_t { apart, grazing, touching };

Corners corners_of(const ReferenceGrid& grid, const Places& places) {
    Corners corners;
    for (int i = 0; i < 8; ++i) corners[i] = grid.point_at({places[i & 1].x, places[(i >> 1) & 1].y, places[i >> 2].z});
    return corners;
}

// The region that a light reaches.
class Reach {
public:
    Reach(const ReferenceGrid& grid, const Light& light, double grid_radius)
        : apex(grid.from_world(light.position)),
          range(std::min(light.range, 2 * (length(apex) + grid_radius))),
          is_ball_(light.reach_degrees() >= 180),
          axis_(is_ball_ ? glm::dvec3(0) : normalize(grid.direction_from_world(light.direction))),
          cosine_(std::cos(glm::radians(light.reach_degrees()))),
          sine_(std::sin(glm::radians(light.reach_degrees()))) {}

    // How far inside the region a point is; negative outside.
    [[nodiscard]] double depth_of(const glm::dvec3& point) const {
        const double in_ball = range - distance(point, apex);
        return is_ball_ ? in_ball : std::min(in_ball, in_cone(point));
    }

    // No point between the corners is deeper than this. Distance from a ball's centre or from an
    // axis is convex, so its tangent plane at the middle bounds it from one side and the corners from the other.
    [[nodiscard]] double deepest_within(const Corners& corners, const glm::dvec3& middle) const {
        const glm::dvec3 outward = unit_or_zero(middle - apex);
        const glm::dvec3 radial = unit_or_zero(outward - axis_ * dot(outward, axis_));
        const glm::dvec3 inward = sine_ * axis_ - cosine_ * radial;
        double in_ball = -HUGE_VAL;
        double cone_bound = is_ball_ ? HUGE_VAL : -HUGE_VAL;
        for (const glm::dvec3& corner : corners) {
            in_ball = std::max(in_ball, range - dot(corner - apex, outward));
            cone_bound = std::max(cone_bound, cosine_ >= 0 ? dot(corner - apex, inward) : in_cone(corner));
        }
        return std::min(in_ball, cone_bound);
    }

    glm::dvec3 apex;
    double range;

private:
    static glm::dvec3 unit_or_zero(const glm::dvec3& vector) {
        const double size = length(vector);
        return size > 0 ? vector / size : vector;
    }

    [[nodiscard]] double in_cone(const glm::dvec3& point) const {
        return sine_ * dot(point - apex, axis_) - cosine_ * length(cross(point - apex, axis_));
    }

    bool is_ball_;
    glm::dvec3 axis_;
    double cosine_;
    double sine_;
};

// Branch and bound: halves the most promising piece of the cell until a lit point is found or ruled out.
Contact contact(const ReferenceGrid& grid, const Reach& reach, const Places& cell) {
    const double slack = grazing_share * reach.range;
    const double nearest_depth = std::clamp(reach.apex.z, cell[0].z, cell[1].z);
    const glm::dvec3 nearby = clamp(grid.place_of({reach.apex.x, reach.apex.y, nearest_depth}), cell[0], cell[1]);
    if (reach.depth_of(grid.point_at(nearby)) > slack) return Contact::touching;

    struct Piece {
        double deepest;
        Places places;
        int longest_axis;
        bool operator<(const Piece& other) const { return deepest < other.deepest; }
    };
    std::priority_queue<Piece> pieces;
    double found = -HUGE_VAL;
    const auto consider = [&](const Places& places) {
        const Corners corners = corners_of(grid, places);
        const glm::dvec3 middle = grid.point_at((places[0] + places[1]) / 2.0);
        const double deepest = reach.deepest_within(corners, middle);
        if (deepest < 0) return;
        found = std::max(found, reach.depth_of(middle));
        for (const glm::dvec3& corner : corners) found = std::max(found, reach.depth_of(corner));
        const std::array sides{distance(corners[6], corners[7]), distance(corners[5], corners[7]),
                               distance(corners[3], corners[7])};
        pieces.push({deepest, places, static_cast<int>(std::ranges::max_element(sides) - sides.begin())});
    };
    consider(cell);
    for (int step = 0; step < most_pieces && found <= slack; ++step) {
        if (pieces.empty()) return Contact::apart;
        const Piece piece = pieces.top();
        if (piece.deepest <= slack && found >= -slack) break;
        pieces.pop();
        for (int half = 0; half < 2; ++half) {
            Places places = piece.places;
            const int axis = piece.longest_axis;
            places[half][axis] = (piece.places[0][axis] + piece.places[1][axis]) / 2;
            consider(places);
        }
    }
    return found > slack ? Contact::touching : Contact::grazing;
}

// The cells [first, end) between `edges` that meet [low, high].
std::pair<int, int> cells_between(const std::vector<double>& edges, double low, double high) {
    const auto first = std::lower_bound(edges.begin() + 1, edges.end(), low) - edges.begin() - 1;
    const auto end = std::upper_bound(edges.begin(), edges.end() - 1, high) - edges.begin();
    return {first, end};
}

// Visits every cell that the cube around the light can meet.
template <class Visit>
void for_cells_near(const ReferenceGrid& grid, const Reach& reach, const Visit& visit) {
    const GridEdges& edges = grid.edges();
    const glm::dvec3 low = reach.apex - reach.range;
    const glm::dvec3 high = reach.apex + reach.range;
    const auto [first_slice, end_slice] = cells_between(edges.depths, low.z, high.z);
    for (int z = first_slice; z < end_slice; ++z) {
        glm::dvec3 least(HUGE_VAL);
        glm::dvec3 most(-HUGE_VAL);
        for (const double depth : {std::max(low.z, edges.depths[z]), std::min(high.z, edges.depths[z + 1])}) {
            least = min(least, grid.place_of({low.x, high.y, depth}));
            most = max(most, grid.place_of({high.x, low.y, depth}));
        }
        const auto [first_x, end_x] = cells_between(edges.x, least.x, most.x);
        const auto [first_y, end_y] = cells_between(edges.y, least.y, most.y);
        for (int y = first_y; y < end_y; ++y) {
            for (int x = first_x; x < end_x; ++x) visit(glm::ivec3(x, y, z));
        }
    }
}

std::uint64_t count_unordered(const LightLists& lists) {
    std::uint64_t count = 0;
    for (std::size_t cell = 0; cell + 1 < lists.offsets.size(); ++cell) {
        const auto list = lists.of(cell);
        for (std::size_t i = 1; i < list.size(); ++i) count += list[i] <= list[i - 1] ? 1 : 0;
    }
    return count;
}

LightLists sorted(LightLists lists) {
    for (std::size_t cell = 0; cell + 1 < lists.offsets.size(); ++cell) {
        std::sort(lists.indices.begin() + lists.offsets[cell], lists.indices.begin() + lists.offsets[cell + 1]);
    }
    return lists;
}

}  // namespace

ReferenceGrid::ReferenceGrid(const Camera& camera, glm::ivec2 picture, GridEdges edges)
    : camera_(camera), half_size_(camera.lens.half_size(picture)), edges_(std::move(edges)) {}

glm::ivec3 ReferenceGrid::size() const {
    return glm::ivec3(edges_.x.size(), edges_.y.size(), edges_.depths.size()) - 1;
}

glm::dvec3 ReferenceGrid::from_world(const glm::dvec3& point) const {
    return direction_from_world(point - camera_.position);
}

glm::dvec3 ReferenceGrid::direction_from_world(const glm::dvec3& direction) const {
    return camera_.view_from_world * direction * glm::dvec3(1, 1, camera_.forward_z);
}

glm::dvec3 ReferenceGrid::to_world(const glm::dvec3& point) const {
    return camera_.position + inverse(camera_.view_from_world) * (point * glm::dvec3(1, 1, camera_.forward_z));
}

glm::dvec3 ReferenceGrid::point_at(const glm::dvec3& place) const {
    const Lens& lens = camera_.lens;
    const glm::dvec2 from_centre = glm::dvec2(2 * place.x - 1, 1 - 2 * place.y) * half_size_;
    return {lens.shift + lens.slope * place.z + from_centre * (lens.orthographic ? 1 : place.z), place.z};
}

glm::dvec3 ReferenceGrid::place_of(const glm::dvec3& point) const {
    const Lens& lens = camera_.lens;
    const glm::dvec2 from_centre = glm::dvec2(point) - lens.shift - lens.slope * point.z;
    const glm::dvec2 unit = from_centre / (half_size_ * (lens.orthographic ? 1 : point.z));
    return {(unit.x + 1) / 2, (1 - unit.y) / 2, point.z};
}

std::array<glm::dvec3, 2> ReferenceGrid::places_of(glm::ivec3 cell) const {
    return {glm::dvec3(edges_.x[cell.x], edges_.y[cell.y], edges_.depths[cell.z]),
            glm::dvec3(edges_.x[cell.x + 1], edges_.y[cell.y + 1], edges_.depths[cell.z + 1])};
}

double ListReport::listed_per_touching() const {
    return double(std::max<std::uint64_t>(listed, 1)) / double(std::max<std::uint64_t>(touching, 1));
}

ListReport check_lists(const ReferenceGrid& grid, std::span<const Light> lights, const LightLists& lists,
                       std::uint32_t stride, std::span<const gpu::DepthRange> depths) {
    const std::uint64_t listed =
        std::ranges::count_if(lists.indices, [stride](std::uint32_t light) { return light % stride == 0; });
    ListReport report{.listed = listed, .surplus = listed, .unordered = count_unordered(lists)};
    const LightLists reordered = report.unordered > 0 ? sorted(lists) : LightLists{};
    const LightLists& ascending = report.unordered > 0 ? reordered : lists;

    const glm::ivec3 size = grid.size();
    double grid_radius = 0;
    for (const glm::dvec3& corner : corners_of(grid, {grid.places_of({0, 0, 0})[0], grid.places_of(size - 1)[1]})) {
        grid_radius = std::max(grid_radius, length(corner));
    }

    std::mutex mutex;
    parallel_for((lights.size() + stride - 1) / stride, 4, [&](std::size_t number) {
        const auto light = static_cast<std::uint32_t>(number * stride);
        if (lights[light].range == 0) return;
        const Reach reach(grid, lights[light], grid_radius);
        ListReport own;
        for_cells_near(grid, reach, [&](glm::ivec3 cell) {
            const int index = cell.x + size.x * (cell.y + size.y * cell.z);
            Places places = grid.places_of(cell);
            if (!depths.empty()) {
                if (!(depths[index].nearest <= depths[index].farthest)) return;
                const std::pair slice(places[0].z, places[1].z);
                places[0].z = std::clamp<double>(depths[index].nearest, slice.first, slice.second);
                places[1].z = std::clamp<double>(depths[index].farthest, slice.first, slice.second);
            }
            const Contact found = contact(grid, reach, places);
            if (found == Contact::apart) return;
            if (std::ranges::binary_search(ascending.of(index), light)) {
                ++own.listed;
            } else if (found == Contact::touching && own.missed++ == 0) {
                own.first_missed = {cell, light};
            }
        });
        const std::scoped_lock lock(mutex);
        report.touching += own.listed + own.missed;
        report.missed += own.missed;
        report.surplus -= own.listed;
        if (own.first_missed && (!report.first_missed || light < report.first_missed->light)) {
            report.first_missed = own.first_missed;
        }
    });
    return report;
}

}  // namespace froxel
