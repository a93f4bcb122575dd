// A radix sort from the highest digit of Morton's code. Each bucket takes its digit from its own bounds, so stray
// points and dense spots cost a level and no more.
#include <algorithm>
#include <utility>

#include "base/parallel.hpp"
#include "scene/formats/scans/cloud.hpp"

namespace froxel {
namespace {

using Points = std::span<CloudPoint>;

constexpr std::size_t largest_leaf = 8;
constexpr std::size_t block_points = std::size_t{1} << 18;  // One thread takes so many of a large bucket.
constexpr int most_bits = 5;                                // A digit takes at most so many from each axis.
constexpr int most_levels = 40;

// The table puts two zeros between the bits of a number below 32.
constexpr std::array<std::uint16_t, 32> spread = [] {
    std::array<std::uint16_t, 32> table{};
    for (unsigned i = 0; i < table.size(); ++i)
        table[i] =
            static_cast<std::uint16_t>((i & 1U) | (i & 2U) << 2U | (i & 4U) << 4U | (i & 8U) << 6U | (i & 16U) << 8U);
    return table;
}();

// Cuts a cube about some points into buckets.
class Digit {
public:
    Digit(const Bounds& bounds, std::size_t count)
        // Points lie on surfaces, and so fill about the square of the buckets along a side.
        : bits_(std::clamp((std::bit_width(count) - 1) / 3, 1, most_bits)), low_(bounds.low) {
        const glm::dvec3 sides = bounds.high - bounds.low;
        scale_ = static_cast<float>(0.999 * (1 << bits_) / std::max({sides.x, sides.y, sides.z, 1e-30}));
    }

    [[nodiscard]] std::size_t buckets() const { return std::size_t{1} << (3 * bits_); }
    [[nodiscard]] std::size_t of(const CloudPoint& point) const {
        const glm::ivec3 cell((point.position - low_) * scale_);
        return spread[cell.x] | spread[cell.y] << 1U | spread[cell.z] << 2U;
    }

private:
    int bits_;
    glm::vec3 low_;
    float scale_ = 0;
};

// Moves the points from `from` to `to` by their digit, and returns where each bucket ends.
std::vector<std::uint32_t> scatter(Points from, Points to, const Digit& digit) {
    const std::size_t blocks = std::min((from.size() + block_points - 1) / block_points, 4 * thread_count());
    const auto block = [&](std::size_t i) {
        return from.subspan(from.size() * i / blocks, from.size() * (i + 1) / blocks - from.size() * i / blocks);
    };
    std::vector<std::uint32_t> places(blocks * digit.buckets());
    parallel_for(blocks, 1, [&](std::size_t i) {
        for (const CloudPoint& point : block(i)) ++places[i * digit.buckets() + digit.of(point)];
    });
    std::uint32_t next = 0;
    for (std::size_t bucket = 0; bucket < digit.buckets(); ++bucket) {
        for (std::size_t i = bucket; i < places.size(); i += digit.buckets()) next += std::exchange(places[i], next);
    }
    parallel_for(blocks, 1, [&](std::size_t i) {
        for (const CloudPoint& point : block(i)) to[places[i * digit.buckets() + digit.of(point)]++] = point;
    });
    places.erase(places.begin(), places.end() - static_cast<std::ptrdiff_t>(digit.buckets()));
    return places;
}

// The result is in `points` if `level` is even, and else in `spare`.
// NOLINTNEXTLINE(misc-no-recursion): most_levels bounds it.
void order(Points points, Points spare, int level) {
    const Bounds bounds = points.size() > largest_leaf ? bounds_of(points) : Bounds{};
    if (points.size() <= largest_leaf || bounds.low == bounds.high || level == most_levels) {
        if (level % 2 == 1) std::ranges::copy(points, spare.begin());
        return;
    }
    const std::vector<std::uint32_t> ends = scatter(points, spare, Digit(bounds, points.size()));
    // NOLINTNEXTLINE(misc-no-recursion)
    parallel_for(ends.size(), points.size() > block_points ? 8 : ends.size(), [&](std::size_t bucket) {
        const std::uint32_t start = bucket == 0 ? 0 : ends[bucket - 1];
        const std::uint32_t count = ends[bucket] - start;
        if (count > 0) order(spare.subspan(start, count), points.subspan(start, count), level + 1);
    });
}

}  // namespace

void order_points(CloudPoints& points) {
    CloudPoints spare(points.size());
    order(points, spare, 0);
}

}  // namespace froxel
