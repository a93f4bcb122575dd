#include <algorithm>

#include "base/parallel.hpp"
#include "scene/formats/scans/cloud.hpp"
#include "scene/lights/scatter.hpp"

namespace froxel {
namespace {

constexpr std::size_t points_per_task = 1 << 16;
constexpr std::size_t sample_size = 1 << 18;
constexpr double least_relief = 1e-4;  // Less relief than this share of the size is a flat floor's rounding.

// A raw cloud, and what its ramp is to show of each point.
struct Ramped {
    std::span<CloudPoint> points;
    std::optional<glm::dvec4> height_from_point;  // Without this, the ramp shows the intensity.

    [[nodiscard]] double value_of(const CloudPoint& point) const {
        if (height_from_point) return dot(*height_from_point, glm::dvec4(point.position, 1));
        return std::bit_cast<float>(point.color & ~noise_bit);
    }
};

std::vector<Ramped> clouds_colored_by(Scene& scene, CloudColor coloring) {
    std::vector<Ramped> clouds;
    const glm::dvec4 up(scene.up.value_or(glm::dvec3(0, 1, 0)), 0);
    for (const auto& [cloud, instance] : clouds_of(scene)) {
        if (cloud->coloring != coloring) continue;
        clouds.push_back({cloud->points});
        if (coloring == CloudColor::height) clouds.back().height_from_point = up * instance->world_from_mesh;
    }
    return clouds;
}

// Returns the 1st and the 99th percentile of the values that are not noise, or of all if there are no others.
glm::dvec2 usual_values(std::span<const Ramped> clouds) {
    std::size_t count = 0;
    for (const Ramped& cloud : clouds) count += cloud.points.size();
    std::array<std::vector<double>, 2> by_noise;
    Bounds extent;
    for (const Ramped& cloud : clouds) {
        for (std::size_t i = 0; i < cloud.points.size(); i += 1 + count / sample_size) {
            const double value = cloud.value_of(cloud.points[i]);
            if (cloud.height_from_point)
                extent.add(length(glm::dvec3(*cloud.height_from_point)) * glm::dvec3(cloud.points[i].position));
            if (std::isfinite(value)) by_noise[cloud.points[i].color & noise_bit].push_back(value);
        }
    }
    std::vector<double>& sample = by_noise[by_noise[0].empty() ? 1 : 0];
    if (sample.empty()) return glm::dvec2(0);
    const auto at_rank = [&](std::ptrdiff_t rank) {
        std::ranges::nth_element(sample, sample.begin() + rank);
        return sample[rank];
    };
    const std::ptrdiff_t skipped = std::ssize(sample) / 100;
    const glm::dvec2 usual{at_rank(skipped), at_rank(std::ssize(sample) - 1 - skipped)};
    return !extent.is_empty() && usual.y - usual.x < least_relief * extent.radius() ? glm::dvec2(usual.x) : usual;
}

void color_by_ramp(std::span<const Ramped> clouds, std::span<const glm::dvec3> ramp) {
    const glm::dvec2 usual = usual_values(clouds);
    std::array<std::uint32_t, 256> colors{};
    for (std::size_t i = 0; i < colors.size(); ++i) {
        const double place = double(i * (ramp.size() - 1)) / colors.size();
        colors[i] =
            pack_color(mix(ramp[std::size_t(place)], ramp[std::size_t(place) + 1], place - std::floor(place)), 1);
    }
    for (const Ramped& cloud : clouds) {
        parallel_for(cloud.points.size(), points_per_task, [&](std::size_t i) {
            const double value = cloud.value_of(cloud.points[i]);
            const double share = usual.y > usual.x ? (value - usual.x) / (usual.y - usual.x) : 0.5;
            cloud.points[i].color = colors[share > 0 ? static_cast<std::size_t>(std::min(share, 1.0) * 255) : 0];
        });
    }
}

// The first classes are those of the LAS specification: none, unclassified, ground, low to high vegetation, building,
// noise, a reserved one, water, rail and road.
std::uint32_t color_of_class(std::uint32_t number) {
    constexpr auto standard =
        std::to_array<std::uint32_t>({0xb4b4b4, 0xb4b4b4, 0x5a82a8, 0x78c8a0, 0x50aa64, 0x327832, 0x4650d2, 0xc83cc8,
                                      0x50dcdc, 0xd28246, 0x643c64, 0x6e6464});
    return number < standard.size() ? standard[number] : pack_color(sqrt(lamp_color(0.618034 * number)), 1.15);
}

}  // namespace

void color_clouds(Scene& scene) {
    constexpr auto greys = std::to_array<glm::dvec3>({{0.15, 0.15, 0.15}, {0.95, 0.95, 0.95}});
    constexpr auto heights = std::to_array<glm::dvec3>(
        {{0.25, 0.33, 0.62}, {0.2, 0.58, 0.66}, {0.42, 0.74, 0.45}, {0.88, 0.82, 0.38}, {0.86, 0.45, 0.28}});
    color_by_ramp(clouds_colored_by(scene, CloudColor::intensity), greys);
    color_by_ramp(clouds_colored_by(scene, CloudColor::height), heights);
    for (const Ramped& cloud : clouds_colored_by(scene, CloudColor::classes)) {
        parallel_for(cloud.points.size(), points_per_task,
                     [&](std::size_t i) { cloud.points[i].color = color_of_class(cloud.points[i].color); });
    }
}

}  // namespace froxel
