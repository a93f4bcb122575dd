#include <algorithm>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "scene/demo/demo.hpp"
#include "scene/demo/plan.hpp"

namespace froxel {
namespace {

using namespace demo;

constexpr int first_band = 4;
constexpr int band_count = 9;
constexpr double stream_area = 1100;
constexpr double stream_lux = 1.5;
constexpr double flying_share = 0.08;
constexpr std::size_t lamps_per_task = 16384;

Light spot(const glm::dvec3& position, const glm::dvec3& target, const glm::vec3& color, float candela, float degrees) {
    return {.position = position,
            .range = 9,
            .color = color,
            .intensity_candela = candela,
            .direction = target - position,
            .inner_degrees = degrees / 4,
            .outer_degrees = degrees,
            .type = LightType::spot,
            .shadow = false};
}

// The first four cast shadows. The others join when there are lamps to spare.
Lights fixed_lamps(std::size_t count) {
    Lights lamps;
    for (int i = 0; i < 4; ++i)
        lamps.push_back({.position = on_ring(4.3, (i + 0.3) / 4, 5.3),
                         .range = 26,
                         .color = {1.0F, 0.7F, 0.42F},
                         .intensity_candela = 13});
    for (int i = 0; i < column_count; ++i) {
        const double share = column_share(i);
        lamps.push_back(spot(on_ring(column_ring + 1.3, share, floor_height + 0.1), on_ring(column_ring, share, 5),
                             {1.0F, 0.66F, 0.36F}, 16, 30));
        lamps.push_back(
            spot(on_ring(7.3, share + 0.5 / column_count, 8.3), on_ring(4, share, 12.5), {0.5F, 0.8F, 1.0F}, 9, 55));
    }
    for (int bay = 0; bay < bay_count; ++bay) {
        for (const double height : {3.2, 3.2 + storey_height}) {
            if (height > storey_height && is_low_bay(bay)) continue;
            lamps.push_back({.position = on_ring(arcade_ring + 1.3, bay_share(bay), height),
                             .range = 4.2,
                             .color = {1.0F, 0.5F, 0.2F},
                             .intensity_candela = 2.6F,
                             .shadow = false});
        }
    }
    lamps.resize(std::min(lamps.size(), count <= 4 ? count : 4 + (count - 4) / 2));
    return lamps;
}

// As `place` goes from 0 to 1, the colour goes from amber through rose and violet to teal, and back.
glm::vec3 stream_color(double place) {
    constexpr auto colors =
        std::to_array<glm::vec3>({{1, 0.45, 0.08}, {1, 0.12, 0.25}, {0.5, 0.16, 1}, {0.08, 0.45, 1}, {0.06, 0.9, 0.7}});
    const double at = std::abs(2 * (place - std::round(place))) * 3.999;
    return mix(colors[std::size_t(at)], colors[std::size_t(at) + 1], at - std::floor(at));
}

// Each band holds a winding stream. A few lamps fly in a spiral over the temple.
Light drifting_lamp(Random& random, double range, double overlap) {
    Light lamp{.range = range,
               .intensity_candela = static_cast<float>(stream_lux * 2 * range * range / overlap),
               .shadow = false};
    if (random.unit() < flying_share) {
        const double rise = random.unit();
        const double radius =
            demo_circling.band_width * (first_band + 0.5) + std::clamp(0.3 * random.normal(), -1.1, 1.1);
        lamp.position = on_ring(radius, 0.8 * rise + 0.5 * double(random.below(2)),
                                0.3 + 13 * rise * rise + 0.3 * rise * random.normal());
        lamp.color = stream_color(0.06 * random.unit());
        return lamp;
    }
    const double band =
        std::floor(std::sqrt(random.between(first_band * first_band, std::pow(first_band + band_count, 2))));
    const double share = random.unit();
    const double wave = turn * share * (band - 1) + 2 * band;
    const double across =
        std::clamp(0.5 + 0.2 * std::sin(wave) + (0.095 + 0.04 * std::cos(2 * wave)) * random.normal(), 0.02, 0.98);
    lamp.position = on_ring(demo_circling.band_width * (band + across), share, range * random.between(0.2, 0.45));
    lamp.color =
        stream_color((band - first_band) / 15 + 0.07 * std::sin(turn * share * 2 + band) + 0.025 * random.normal());
    return lamp;
}

}  // namespace

DemoLamps make_demo_lamps(std::size_t count, std::uint64_t seed, double overlap) {
    DemoLamps lamps{.fixed = fixed_lamps(count)};
    lamps.drifting.resize(count - lamps.fixed.size());
    const double range = std::min(std::sqrt(overlap * stream_area / (std::numbers::pi * double(count + 1))), 6.0);
    parallel_for((lamps.drifting.size() + lamps_per_task - 1) / lamps_per_task, 1, [&](std::size_t task) {
        Random random(seed * 65537 + task);
        for (std::size_t i = task * lamps_per_task; i < std::min((task + 1) * lamps_per_task, lamps.drifting.size());
             ++i)
            lamps.drifting[i] = drifting_lamp(random, range, overlap);
    });
    return lamps;
}

}  // namespace froxel
