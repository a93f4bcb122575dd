#include <algorithm>

#include "builder/parallel.hpp"
#include "scene/scans/cloud.hpp"
#include "scene/scatter.hpp"

namespace froxel {
namespace {

constexpr std::size_t points_per_task = 1 << 16;
constexpr std::size_t sample_size = 20'000;

// Spreads a value between its 1st and its 99th percentile over a ramp of sRGB colours.
template <class Value>
void color_by(std::span<CloudPoint> points, const Value& value_of, std::span<const glm::dvec3> ramp) {
    std::vector<float> sample;
    for (std::size_t i = 0; i < points.size(); i += 1 + points.size() / sample_size) {
        if (std::isfinite(value_of(points[i]))) sample.push_back(value_of(points[i]));
    }
    if (sample.empty()) sample.push_back(0);
    std::ranges::sort(sample);
    const double low = sample[sample.size() / 100];
    const double span = sample[sample.size() - 1 - sample.size() / 100] - low;
    std::array<std::uint32_t, 256> colors{};
    for (std::size_t i = 0; i < colors.size(); ++i) {
        const double place = double(i * (ramp.size() - 1)) / colors.size();
        colors[i] =
            pack_color(mix(ramp[std::size_t(place)], ramp[std::size_t(place) + 1], place - std::floor(place)), 1);
    }
    parallel_for(points.size(), points_per_task, [&](std::size_t i) {
        const double share = span > 0 ? (value_of(points[i]) - low) / span : 0.5;
        points[i].color = colors[share > 0 ? static_cast<std::size_t>(std::min(share, 1.0) * 255) : 0];
    });
}

// The first are those of the LAS specification: none, unclassified, ground, low to high vegetation, building, noise, a
// reserved one, water, rail and road.
std::uint32_t color_of_class(std::uint32_t number) {
    constexpr auto standard =
        std::to_array<std::uint32_t>({0xb4b4b4, 0xb4b4b4, 0x5a82a8, 0x78c8a0, 0x50aa64, 0x327832, 0x4650d2, 0xc83cc8,
                                      0x50dcdc, 0xd28246, 0x643c64, 0x6e6464});
    return number < standard.size() ? standard[number] : pack_color(sqrt(lamp_color(0.618034 * number)), 1.15);
}

}  // namespace

void color_points(std::span<CloudPoint> points, CloudColor coloring, const glm::vec3& up) {
    constexpr auto greys = std::to_array<glm::dvec3>({{0.15, 0.15, 0.15}, {0.95, 0.95, 0.95}});
    constexpr auto heights = std::to_array<glm::dvec3>(
        {{0.25, 0.33, 0.62}, {0.2, 0.58, 0.66}, {0.42, 0.74, 0.45}, {0.88, 0.82, 0.38}, {0.86, 0.45, 0.28}});
    switch (coloring) {
        case CloudColor::rgb: return;
        case CloudColor::intensity:
            return color_by(points, [](const CloudPoint& point) { return std::bit_cast<float>(point.color); }, greys);
        case CloudColor::height:
            return color_by(points, [&up](const CloudPoint& point) { return dot(point.position, up); }, heights);
        case CloudColor::classes:
            parallel_for(points.size(), points_per_task,
                         [&](std::size_t i) { points[i].color = color_of_class(points[i].color); });
    }
}

}  // namespace froxel
