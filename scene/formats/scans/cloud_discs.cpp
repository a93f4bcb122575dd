// Fits a disc to each point, from the points near it in the cloud's order.
//
// Those are dealt into eight lanes. The nearest of a lane is the nearest of an eighth of the cloud, which tells the
// density with no sorting. The normal is then the least axis of their covariance (Hoppe et al., "Surface Reconstruction
// from Unorganized Points", 1992), weighted by distance.
#include <algorithm>
#include <cstring>
#include <numbers>

#include "base/parallel.hpp"
#include "base/vectorised.hpp"
#include "scene/formats/scans/cloud.hpp"

namespace froxel {
namespace {

constexpr std::size_t lanes = 8;
constexpr std::size_t block_points = 4096;
constexpr std::size_t least_window = 64;
constexpr std::size_t most_window = 2048;
constexpr std::size_t pair_budget = std::size_t{1} << 28;  // A smaller cloud looks at more neighbours.
constexpr float most_radius_per_median = 3;                // A stray point would be huge.
constexpr double most_radius_share = 0.035;                // This share of the cloud's radius keeps few points apart.

using Lanes [[gnu::vector_size(lanes * sizeof(float))]] = float;
using Coordinates = std::array<std::vector<float>, 3>;

// Returns the eigenvector of the least eigenvalue, which is the dominant one of the adjugate.
glm::vec3 least_axis(glm::mat3 covariance) {
    covariance /= covariance[0][0] + covariance[1][1] + covariance[2][2] + 1e-30F;
    covariance += glm::mat3(1e-4F);
    glm::mat3 power(cross(covariance[1], covariance[2]), cross(covariance[2], covariance[0]),
                    cross(covariance[0], covariance[1]));
    for (int squaring = 0; squaring < 3; ++squaring) {
        power /= power[0][0] + power[1][1] + power[2][2];
        power *= power;
    }
    const int column = power[0][0] > power[1][1] ? 0 : 1;
    return power[2][2] >= power[column][column] ? power[2] : power[column];
}

struct Disc {
    glm::vec3 normal;
    float radius;
};

// `count` is a multiple of the lanes.
FROXEL_VECTORISED Disc fit(const glm::vec3& centre, const Coordinates& near, std::size_t first, std::size_t count) {
    std::array<Lanes, 3> offset{};
    Lanes distance_squared{};
    const auto load = [&](std::size_t at) {
        for (int axis = 0; axis < 3; ++axis) {
            std::memcpy(&offset[axis], &near[axis][first + at], sizeof(Lanes));
            offset[axis] -= centre[axis];
        }
        distance_squared = offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2];
    };
    const auto total = [](const Lanes& each) {
        return each[0] + each[1] + each[2] + each[3] + each[4] + each[5] + each[6] + each[7];
    };

    Lanes nearest = Lanes{} + INFINITY;
    for (std::size_t at = 0; at < count; at += lanes) {
        load(at);
        nearest = distance_squared > 0 && distance_squared < nearest ? distance_squared : nearest;
    }
    const float found = total(nearest < INFINITY ? Lanes{} + 1 : Lanes{});
    if (found == 0) return {{0, 0, 1}, 0};
    const float mean = total(nearest < INFINITY ? nearest : Lanes{}) / found;

    std::array<Lanes, 10> sums{};
    for (std::size_t at = 0; at < count; at += lanes) {
        load(at);
        Lanes weight = 1 - distance_squared * (1 / (3 * mean));
        weight = weight > 0 ? weight : Lanes{};
        sums[9] += weight;
        for (int axis = 0; axis < 3; ++axis) {
            sums[axis] += weight * offset[axis];
            sums[3 + axis] += weight * offset[axis] * offset[axis];
            sums[6 + axis] += weight * offset[axis] * offset[(axis + 1) % 3];
        }
    }
    const auto mean_of = [&, weight = total(sums[9])](std::size_t at) {
        return glm::vec3(total(sums[at]), total(sums[at + 1]), total(sums[at + 2])) / weight;
    };
    const glm::vec3 squares = mean_of(3);
    const glm::vec3 mixed = mean_of(6);
    const glm::mat3 moments(squares.x, mixed.x, mixed.z, mixed.x, squares.y, mixed.y, mixed.z, mixed.y, squares.z);
    return {least_axis(moments - outerProduct(mean_of(0), mean_of(0))),
            gpu::radius_per_spacing * std::sqrt(std::numbers::pi_v<float> * mean / lanes)};
}

// Each `sharing` points in a row get one disc.
void fit_block(std::span<CloudPoint> points, std::size_t first, std::size_t window, std::size_t sharing,
               float most_radius) {
    const std::size_t end = std::min(first + block_points, points.size());
    const auto window_start = [&](std::size_t i) {
        return points.size() < window ? 0 : std::clamp(i, window / 2, points.size() - window / 2) - window / 2;
    };
    Coordinates near;
    const std::size_t near_start = window_start(first);
    for (int axis = 0; axis < 3; ++axis) {
        near[axis].resize(window_start(end) + window - near_start);
        for (std::size_t i = 0; i < near[axis].size(); ++i)
            near[axis][i] = points[std::min(near_start + i, points.size() - 1)].position[axis];
    }
    std::vector<Disc> discs;
    for (std::size_t i = first; i < end; i += sharing) {
        const std::size_t middle = std::min(i + sharing / 2, end - 1);
        discs.push_back(fit(points[middle].position, near, window_start(middle) - near_start, window));
    }
    std::vector<Disc> by_size = discs;
    const auto median = by_size.begin() + std::ssize(by_size) / 2;
    std::ranges::nth_element(by_size, median, {}, &Disc::radius);
    for (std::size_t i = 0; i < discs.size(); ++i) {
        const std::uint32_t normal = gpu::pack_normal(discs[i].normal);
        const std::uint32_t radius =
            gpu::pack_radius(std::min({discs[i].radius, most_radius_per_median * median->radius, most_radius}));
        for (CloudPoint& point : points.subspan(first + i * sharing, std::min(sharing, end - first - i * sharing))) {
            if (point.disc % (1U << gpu::normal_bits) == 0)
                point.disc |= normal == 0 ? gpu::pack_normal({0, 0, 1}) : normal;
            if (point.disc >> gpu::normal_bits == 0) point.disc |= radius;
        }
    }
}

}  // namespace

void fit_discs(std::span<CloudPoint> points) {
    if (points.empty()) return;
    const auto most_radius = static_cast<float>(
        points.size() > block_points * 16 ? HUGE_VAL : most_radius_share * bounds_of(points).radius());
    const std::size_t sharing = points.size() * least_window > pair_budget ? 4 : 1;
    const std::size_t wanted = std::clamp(pair_budget / points.size(), least_window, most_window);
    const std::size_t window = (std::min(wanted, points.size()) + 2 * lanes - 1) / (2 * lanes) * 2 * lanes;
    parallel_for((points.size() + block_points - 1) / block_points, 1,
                 [&](std::size_t block) { fit_block(points, block * block_points, window, sharing, most_radius); });
}

}  // namespace froxel
