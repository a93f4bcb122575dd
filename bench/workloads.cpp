#include "bench/workloads.hpp"

#include <algorithm>
#include <format>

#include "base/error.hpp"
#include "base/random.hpp"

namespace froxel {
namespace {

constexpr double near = 0.1;
constexpr double far = 200;
constexpr double overlap = 8;
constexpr std::size_t clump_count = 24;

glm::dvec2 half_view() { return workload_camera().lens.half_size({16, 9}); }

glm::dvec3 in_view_at(Random& random, double depth, glm::dvec2 half_size) {
    return random.in_box({-half_size, -1}, {half_size, -1}) * depth;
}

constexpr int morton_bits = 17;  // With so many for each axis, a double holds the whole code.

// `place` lies in the unit cube.
double morton_code(const glm::dvec3& place) {
    const glm::uvec3 steps(place * double((1 << morton_bits) - 1));
    std::uint64_t code = 0;
    for (int bit = morton_bits - 1; bit >= 0; --bit) {
        for (int axis = 2; axis >= 0; --axis) code = 2 * code + (steps[axis] >> bit & 1U);
    }
    return static_cast<double>(code);
}

template <class Key>
Lights sorted_by(const Lights& lights, const Key& key_of) {
    std::vector<std::pair<double, std::size_t>> keys(lights.size());
    for (std::size_t i = 0; i < lights.size(); ++i) keys[i] = {key_of(lights[i].position), i};
    std::ranges::sort(keys);
    Lights sorted(lights.size());
    std::ranges::transform(keys, sorted.begin(), [&](const auto& key) { return lights[key.second]; });
    return sorted;
}

Lights along_morton_curve(const Lights& lights) {
    glm::dvec3 low(HUGE_VAL);
    glm::dvec3 high(-HUGE_VAL);
    for (const Light& light : lights) {
        low = min(low, light.position);
        high = max(high, light.position);
    }
    const double side = std::max({high.x - low.x, high.y - low.y, high.z - low.z});
    if (side <= 0) return lights;
    return sorted_by(lights, [&](const glm::dvec3& position) { return morton_code((position - low) / side); });
}

}  // namespace

Camera workload_camera() { return look_at({}, Lens::perspective(60), near, far); }

Lights make_workload(const Workload& workload) {
    const std::string& family = workload.family;
    if (std::ranges::find(workload_families, family) == workload_families.end()) {
        throw Error(std::format("there is no workload family '{}'", family));
    }
    Random random(workload.seed);
    const glm::dvec2 half_size = half_view();
    const double view_volume = 4 * half_size.x * half_size.y * far * far * far / 3;
    const double mean_unit_ball = 4 * std::numbers::pi / 3 * 1.25;  // The radius is even from 0.5 to 1.5.
    const double typical_range =
        workload.size * std::cbrt(overlap * view_volume / (mean_unit_ball * double(workload.count)));
    std::array<glm::dvec3, clump_count> clumps{};
    for (glm::dvec3& clump : clumps) clump = in_view_at(random, random.between(10, far), half_size);

    Lights lights(workload.count);
    for (Light& light : lights) {
        light.position = in_view_at(random, far * std::cbrt(random.unit()), half_size);
        light.range = typical_range * random.between(0.5, 1.5);
        if (family == "clumped") {
            light.position = clumps[random.below(clump_count)];
            light.position += 4.0 * random.normal3();
            light.range *= 0.2;
        } else if (family == "mixed") {
            light.range = std::min(0.3 * light.range * std::pow(1 - random.unit(), -0.4), 2 * far);
        } else if (family == "spots") {
            light.type = LightType::spot;
            light.direction = random.direction();
            light.outer_degrees = static_cast<float>(random.between(5, 60));
            light.inner_degrees = 0.7F * light.outer_degrees;
            light.range *= 2;
        } else if (family == "city") {
            light.position = random.in_box({-400, -10, -400}, {400, 30, 400});
        } else if (family == "near") {
            const double depth = random.log_between(near, far);
            light.position = in_view_at(random, depth, half_size);
            light.range *= depth / 100;
        }
    }
    return lights;
}

Lights in_order(const Lights& lights, std::string_view order, const Camera& camera) {
    if (order == "random") return lights;
    if (order == "x") return sorted_by(lights, [](const glm::dvec3& position) { return position.x; });
    if (order == "depth")
        return sorted_by(lights, [&](const glm::dvec3& position) { return camera.depth_of(position); });
    if (order == "morton") return along_morton_curve(lights);
    throw Error(std::format("there is no order of lights '{}'", order));
}

}  // namespace froxel
