#include "tests/support/lists.hpp"

#include <algorithm>
#include <format>

namespace froxel::test {
namespace {

constexpr std::size_t probed_lights = 200;
constexpr int probes_per_light = 40;

// A point at the very edge of the light, or one moved from there onto the nearest borders of cells.
glm::dvec3 probe(Random& random, const ReferenceGrid& grid, const Light& light) {
    glm::dvec3 direction = random.direction();
    if (light.type != LightType::point) {
        const glm::dvec3 axis = normalize(glm::dvec3(light.direction));
        const double angle = glm::radians(light.reach_degrees()) * std::min(2 * random.unit(), 1 - 1e-9);
        direction = axis * std::cos(angle) + normalize(cross(axis, direction)) * std::sin(angle);
    }
    const double range = std::min(light.range, std::abs(grid.edges().depths.back()));
    glm::dvec3 place =
        grid.place_of(grid.from_world(light.position + direction * range * std::min(2 * random.unit(), 1 - 1e-9)));
    const std::array edges{&grid.edges().x, &grid.edges().y, &grid.edges().depths};
    for (int axis = 0; axis < 3; ++axis) {
        const auto above = std::ranges::lower_bound(*edges[axis], place[axis]);
        place[axis] = random.below(3) == 0 && above != edges[axis]->end()
                          ? *above
                          : std::clamp(place[axis], edges[axis]->front(), edges[axis]->back());
    }
    return grid.to_world(grid.point_at(place));
}

}  // namespace

bool reaches(const Light& light, const glm::dvec3& point) {
    const glm::dvec3 offset = point - light.position;
    if (!(length(offset) < light.range)) return false;
    const glm::dvec3 axis = light.direction;
    return light.type == LightType::point ||
           glm::degrees(std::atan2(length(cross(offset, axis)), dot(offset, axis))) < light.reach_degrees();
}

Light point_light(const glm::dvec3& position, double range) { return {.position = position, .range = range}; }

Light spot_light(const glm::dvec3& position, double range, const glm::vec3& direction, float outer_degrees) {
    return {.position = position,
            .range = range,
            .direction = direction,
            .outer_degrees = outer_degrees,
            .type = LightType::spot};
}

Lights lights_on_the_ground(std::size_t count) {
    Random random(count);
    Lights lights(count);
    for (Light& light : lights) {
        const double depth = 200 * std::sqrt(random.unit());
        light = point_light({random.between(-depth, depth), -1.5, -depth}, random.between(0.3, 1));
    }
    return lights;
}

FroxelGrid grid_of(const Camera& camera, std::string_view spec, glm::ivec2 picture) {
    return {camera, picture, GridSpec::parse(spec)};
}

ReferenceGrid reference_of(const FroxelGrid& grid) { return {grid.camera(), grid.picture(), grid.edges()}; }

LightLists bin(Binner& binner, const FroxelGrid& grid, const Lights& lights) {
    return binner.bin(grid, pack_geometry(lights, grid.origin()));
}

ListReport expect_complete(const FroxelGrid& grid, const Lights& lights, const LightLists& lists) {
    if (lists.offsets.size() != grid.cell_count() + 1U) {
        ADD_FAILURE() << lists.offsets.size() << " offsets for a " << grid.name() << " grid";
        return {};
    }
    const ReferenceGrid reference = reference_of(grid);
    const ListReport report = check_lists(reference, lights, lists);
    const Pair first = report.first_missed.value_or(Pair{});
    EXPECT_EQ(report.missed, 0) << std::format("light {} in cell {},{},{} of {}", first.light, first.cell.x,
                                               first.cell.y, first.cell.z, grid.name());
    EXPECT_EQ(report.unordered, 0);
    EXPECT_TRUE(std::ranges::all_of(lists.indices, [&](std::uint32_t index) { return index < lights.size(); }));

    Random random(lights.size());
    int unlit = 0;
    for (std::size_t index = 0; index < lights.size(); index += lights.size() / probed_lights + 1) {
        for (int i = 0; i < probes_per_light; ++i) {
            const glm::dvec3 point = probe(random, reference, lights[index]);
            const int cell = cell_index(grid.device(), cell_of(grid.device(), point - grid.camera().eye()));
            unlit += reaches(lights[index], point) && !std::ranges::binary_search(lists.of(cell), index) ? 1 : 0;
        }
    }
    EXPECT_EQ(unlit, 0) << "lit points whose cell lacks their light";
    return report;
}

FroxelGrid random_grid(Random& random) {
    const double scale = random.log_between(1e-3, 1e3);
    const glm::dvec3 position = random.direction() * scale * std::array{0.0, 10.0, 1e6}[random.below(3)];
    const bool orthographic = random.below(3) == 0;
    Lens lens =
        orthographic ? Lens::parallel(scale * random.log_between(1, 100)) : Lens::perspective(random.between(2, 160));
    if (random.below(2) == 0) {
        lens.half_width = lens.half_height * random.log_between(0.3, 3);
        lens.slope = glm::dvec2(random.normal3()) * (orthographic ? 0.5 : lens.half_height);
        lens.shift = glm::dvec2(random.normal3()) * scale;
    }
    const double near = scale * (orthographic ? random.between(-50, 5) : random.log_between(1e-3, 1));
    const double far = near + scale * random.log_between(1, 300);
    Camera camera = look_at({position, position + scale * random.direction(), random.direction()}, lens, near, far);
    camera.forward_z = random.below(4) == 0 ? 1 : -1;

    const auto cells = [&](double most) { return static_cast<int>(random.log_between(1, most)); };
    const glm::ivec2 picture{100 + cells(2000), 100 + cells(2000)};
    // One axis at a time may be long, past the 64 bins that a block sorts in one round.
    glm::dvec3 most(24);
    most[static_cast<int>(random.below(3))] = 200;
    if (random.below(4) == 0) return {camera, picture, {.tile_pixels = 40 + cells(200), .slices = cells(most.z)}};
    return {camera, picture, {.tiles = {cells(most.x), cells(most.y)}, .slices = cells(most.z)}};
}

Lights random_lights(Random& random, const FroxelGrid& grid, std::size_t count) {
    const ReferenceGrid reference = reference_of(grid);
    const Camera& camera = grid.camera();
    const double far = reference.edges().depths.back();
    const double largest = std::min(2.0, 8 / std::cbrt(double(count)));
    const bool has_cones = random.below(3) > 0;
    Lights lights(count);
    for (Light& light : lights) {
        glm::dvec3 place = random.in_box({-0.2, -0.2, camera.near}, {1.2, 1.2, far});
        if (!camera.lens.orthographic && random.below(2) == 0) place.z = random.log_between(camera.near, far);
        const double extent = distance(reference.point_at({0, 0, place.z}), reference.point_at({1, 1, place.z}));
        const double range = (extent + 0.1 * (place.z - camera.near)) * random.log_between(1e-3, largest) / 2;
        light = point_light(reference.to_world(reference.point_at(place) + random.normal3() * range * 0.7), range);
        if (!has_cones || random.below(4) == 0) continue;
        const double degrees = random.below(2) == 0 ? random.between(0, 180) : random.log_between(0.1, 90);
        light = spot_light(light.position, range, random.direction(), static_cast<float>(degrees));
        if (random.below(8) == 0) light.type = LightType::rect;
    }
    return lights;
}

}  // namespace froxel::test
