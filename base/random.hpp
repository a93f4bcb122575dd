#pragma once

#include <cmath>
#include <glm/glm.hpp>
#include <numbers>
#include <random>

namespace froxel {

/// Makes seeded numbers that, unlike the standard distributions, are the same with every standard library.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    /// Returns a number in [0, 1).
    double unit() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
    double between(double low, double high) { return low + (high - low) * unit(); }
    /// The logarithm of the result is uniform.
    double log_between(double low, double high) { return low * std::pow(high / low, unit()); }
    std::size_t below(std::size_t count) { return static_cast<std::size_t>(unit() * static_cast<double>(count)); }
    glm::dvec3 in_box(const glm::dvec3& low, const glm::dvec3& high) {
        return low + (high - low) * glm::dvec3{unit(), unit(), unit()};
    }
    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - unit()));
        return radius * std::cos(2 * std::numbers::pi * unit());
    }
    glm::dvec3 normal3() { return {normal(), normal(), normal()}; }
    glm::dvec3 direction() { return normalize(normal3()); }

private:
    std::mt19937_64 engine_;
};

}  // namespace froxel
