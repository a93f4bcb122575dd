#include "scene/lights/scatter.hpp"

#include <algorithm>
#include <numbers>

#include "base/error.hpp"
#include "base/random.hpp"

namespace froxel {
namespace {

constexpr double lift_share = 0.3;      // A light stands this share of its range off the surface.
constexpr double lux_under_lights = 3;  // That is about as much as the default rig's key light gives.
constexpr std::size_t most_sampled_points = 500'000;
constexpr std::size_t probe_count = 2048;
constexpr std::size_t most_probed_lights = 32768;

struct SurfacePoint {
    glm::dvec3 position;
    glm::dvec3 normal;
};

// A large cloud is sampled, with enough points for each light to have its own.
std::size_t stride_for(const Scene& scene, std::size_t lights) {
    return 1 + scene.point_count() / (most_sampled_points + 8 * lights);
}

// Returns one point in each of `count` equal shares of the area, shuffled so that any part of them is a fair sample.
std::vector<SurfacePoint> sample_surface(const Scene& scene, const Scatter& scatter, double area, std::size_t count,
                                         Random& random) {
    std::vector<SurfacePoint> points;
    points.reserve(count);
    const auto next_mark = [&] { return area * (double(points.size()) + 0.999 * random.unit()) / double(count); };
    double mark = next_mark();
    double passed = 0;
    const auto visit = [&](const Instance& /*instance*/, Facet facet) {
        auto& [corners, area_normal, is_point] = facet;
        passed += length(area_normal);
        // A disc has no front. Ground is lit from above, and a wall from either side.
        if (is_point && mark < passed) {
            const double rise = dot(normalize(area_normal), scatter.up);
            if ((std::abs(rise) > 0.3 ? rise : random.unit() - 0.5) < 0) area_normal = -area_normal;
        }
        while (mark < passed && points.size() < count) {
            const glm::dvec3 on_edge = mix(corners[1], corners[2], random.unit());
            points.push_back({mix(corners[0], on_edge, std::sqrt(random.unit())), normalize(area_normal)});
            mark = next_mark();
        }
    };
    scene.for_each_facet(visit, stride_for(scene, scatter.count));
    for (std::size_t i = points.size(); i > 1; --i) std::swap(points[i - 1], points[random.below(i)]);
    return points;
}

glm::dvec3 lifted(const SurfacePoint& point, double range) {
    return point.position + lift_share * range * point.normal;
}

double mean_overlap(std::span<const SurfacePoint> lights, std::span<const SurfacePoint> probes, double range) {
    std::vector<glm::dvec3> sample(std::min(lights.size(), most_probed_lights));
    for (std::size_t i = 0; i < sample.size(); ++i) sample[i] = lifted(lights[i], range);
    // They are sorted along a slanted axis, which no wall or floor is likely to be square to.
    const auto along = [](const glm::dvec3& point) { return dot(point, glm::dvec3(0.6, 0.48, 0.64)); };
    std::ranges::sort(sample, {}, along);
    std::size_t reached = 0;
    for (const SurfacePoint& probe : probes) {
        reached += std::count_if(std::ranges::lower_bound(sample, along(probe.position) - range, {}, along),
                                 std::ranges::upper_bound(sample, along(probe.position) + range, {}, along),
                                 [&](const glm::dvec3& light) { return distance(light, probe.position) < range; });
    }
    return double(reached) / double(probes.size()) * double(lights.size()) / double(sample.size());
}

}  // namespace

glm::vec3 lamp_color(double hue) {
    const glm::dvec3 wave = 0.5 + 0.5 * cos(2 * std::numbers::pi * (hue - glm::dvec3(0, 1, 2) / 3.0));
    return 0.06 + 0.94 * wave * wave / std::pow(std::max({wave.r, wave.g, wave.b}), 2);
}

Lights scatter_lights(const Scene& scene, const Scatter& scatter) {
    check_light_count(scatter.count);
    if (scatter.count == 0) return {};
    double area = 0;
    scene.for_each_facet([&](const Instance& /*instance*/, const Facet& facet) { area += length(facet.area_normal); },
                         stride_for(scene, scatter.count));
    if (!(area > 0)) throw Error("there is no surface to scatter lights over");

    Random random(scatter.seed);
    const std::vector<SurfacePoint> points = sample_surface(scene, scatter, area, scatter.count, random);
    const std::vector<SurfacePoint> probes =
        sample_surface(scene, scatter, area, probe_count * (1 + scatter.count / 200'000), random);
    // This starts from the range that a flat surface would need, and corrects it for folds and edges.
    const double overlap = std::min(scatter.overlap, double(scatter.count));
    double range =
        std::sqrt(overlap * area / (std::numbers::pi * (1 - lift_share * lift_share) * double(scatter.count)));
    for (int round = 0; round < 8; ++round) {
        const double correction = std::clamp(overlap / mean_overlap(points, probes, range), 0.1, 10.0);
        if (std::abs(correction - 1) < 0.02) break;
        range *= std::pow(correction, 0.42);
    }

    const double range_metres = range * scatter.metres_per_unit;
    const auto intensity = static_cast<float>(lux_under_lights * 2 * range_metres * range_metres / overlap);
    Lights lights;
    lights.reserve(points.size());
    for (const SurfacePoint& point : points) {
        lights.push_back({.position = lifted(point, range),
                          .range = range,
                          .color = lamp_color(random.unit()),
                          .intensity_candela = intensity,
                          .shadow = false});
    }
    return lights;
}

}  // namespace froxel
