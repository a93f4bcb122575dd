#include "viewer/lighting/environment.hpp"

#include <algorithm>
#include <numbers>

#include "base/parallel.hpp"
#include "shaders/shared/frame.h"

namespace froxel {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr int narrowest_level = 32;
constexpr int widest_level = 512;
constexpr float sun_radians = glm::radians(3.0F);  // This radius takes in the sun's glare.
constexpr float least_sun_share = 0.15F;           // A spot with less of all the light is no sun.

float luminance(const glm::vec3& color) { return dot(color, glm::vec3(0.2126F, 0.7152F, 0.0722F)); }

// The directions and solid angles of an image's pixels.
class Sphere {
public:
    explicit Sphere(glm::ivec2 size) : size_(size) {
        const glm::vec2 step = glm::vec2(2 * pi, pi) / glm::vec2(size);
        for (int x = 0; x < size.x; ++x) {
            const float longitude = (static_cast<float>(x) + 0.5F) * step.x - pi;
            columns_.emplace_back(std::sin(longitude), -std::cos(longitude));
        }
        for (int y = 0; y < size.y; ++y) {
            const float polar = (static_cast<float>(y) + 0.5F) * step.y;
            rows_.emplace_back(std::sin(polar), std::cos(polar), 2 * step.x * std::sin(polar) * std::sin(step.y / 2));
        }
    }

    [[nodiscard]] glm::vec3 direction(std::size_t pixel) const {
        const glm::vec2 flat = columns_[pixel % size_.x] * rows_[pixel / size_.x].x;
        return {flat.x, rows_[pixel / size_.x].y, flat.y};
    }
    [[nodiscard]] float solid_angle(std::size_t pixel) const { return rows_[pixel / size_.x].z; }

private:
    glm::ivec2 size_;
    std::vector<glm::vec2> columns_;
    std::vector<glm::vec3> rows_;
};

// Takes out what stands above the ring about the brightest pixel, if that is much of the light.
void separate_sun(Environment& environment) {
    std::vector<glm::vec4>& pixels = environment.sharp.floats;
    const Sphere sphere(environment.sharp.size);
    const glm::vec3 brightest = sphere.direction(
        std::ranges::max_element(pixels, {}, [](const glm::vec4& pixel) { return luminance(pixel); }) - pixels.begin());
    std::vector<std::size_t> disc;
    double total = 0;
    glm::dvec2 ring(0, 1e-30);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const float chord = distance(sphere.direction(i), brightest);
        const double lux = luminance(pixels[i]) * sphere.solid_angle(i);
        total += lux;
        if (chord < sun_radians) disc.push_back(i);
        if (chord >= sun_radians && chord < 1.5F * sun_radians) ring += glm::dvec2(lux, sphere.solid_angle(i));
    }
    const auto excess = [&, level = static_cast<float>(ring.x / ring.y)](std::size_t i) {
        return glm::vec3(pixels[i]) * std::max(1 - level / std::max(luminance(pixels[i]), 1e-30F), 0.0F);
    };
    glm::dvec3 lux(0);
    glm::dvec3 moment(0);
    for (const std::size_t i : disc) {
        lux += excess(i) * sphere.solid_angle(i);
        moment += glm::dvec3(sphere.direction(i)) * double(luminance(excess(i)) * sphere.solid_angle(i));
    }
    if (!(luminance(lux) > least_sun_share * total)) return;

    environment.sun = {normalize(moment), lux};
    double spread = 0;  // An even disc's mean square distance from its centre is half its radius squared.
    for (const std::size_t i : disc) {
        const glm::vec3 taken = excess(i);
        spread += std::pow(distance(glm::dvec3(sphere.direction(i)), environment.sun->toward), 2) * luminance(taken) *
                  sphere.solid_angle(i);
        pixels[i] = glm::vec4(glm::vec3(pixels[i]) - taken, luminance(taken));
    }
    environment.sun_diameter_degrees = std::max(2 * glm::degrees(std::sqrt(2 * spread / luminance(lux))), 0.53);
}

// A pyramid of patches of the sphere. A lobe takes a whole patch at once where it changes little over it, as a far
// cluster of stars is taken in Barnes and Hut's method. Unlike sampling, that leaves no noise about a bright spot.
class Patches {
public:
    Patches(const Image& image, int width) {
        const glm::ivec2 size(width, width / 2);
        const glm::ivec2 fine = max(image.size, size);
        const Sphere sphere(fine);
        levels_.emplace_back(std::size_t(size.x) * size.y);
        for (std::size_t i = 0; i < std::size_t(fine.x) * fine.y; ++i) {
            const auto within = [&, doubled = 2 * glm::ivec2(i % fine.x, i / fine.x) + 1](glm::ivec2 other) {
                const glm::ivec2 place = doubled * other / (2 * fine);
                return std::size_t(place.y) * other.x + place.x;
            };
            const glm::vec3 lux = glm::vec3(image.floats[within(image.size)]) * sphere.solid_angle(i);
            levels_[0][within(size)].add({lux, sphere.direction(i) * (luminance(lux) + 1e-20F), sphere.solid_angle(i),
                                          sphere.direction(i) * sphere.solid_angle(i)});
        }
        for (; width > narrowest_level; width /= 2) {
            std::vector<Patch> coarser(levels_.back().size() / 4);
            for (std::size_t i = 0; i < levels_.back().size(); ++i)
                coarser[i / width / 2 * (width / 2) + i % width / 2].add(levels_.back()[i]);
            levels_.push_back(std::move(coarser));
        }
        for (std::vector<Patch>& level : levels_) {
            for (Patch& patch : level) {
                patch.brightest = normalize(glm::dvec3(patch.brightest));
                patch.centre = normalize(glm::dvec3(patch.centre));
            }
        }
        std::ranges::reverse(levels_);
    }

    // Returns the mean luminance under a GGX lobe that is seen along its normal.
    [[nodiscard]] glm::vec3 under_lobe(const glm::vec3& normal, float alpha) const {
        glm::vec4 sum(0);
        for (std::size_t i = 0; i < levels_[0].size(); ++i) add(sum, normal, alpha, 0, i);
        return glm::vec3(sum) / sum.w;
    }

private:
    struct Patch {
        glm::vec3 lux{0};
        glm::vec3 brightest{0};  // The mean direction of its light.
        float solid_angle = 0;
        glm::vec3 centre{0};

        void add(const Patch& other) {
            lux += other.lux;
            brightest += other.brightest;
            solid_angle += other.solid_angle;
            centre += other.centre;
        }
    };

    // NOLINTNEXTLINE(misc-no-recursion): as deep as there are levels.
    void add(glm::vec4& sum, const glm::vec3& normal, float alpha, std::size_t level, std::size_t index) const {
        const Patch& patch = levels_[level][index];
        const std::size_t width = narrowest_level << level;
        const float side = 2 * pi / static_cast<float>(width);
        const float cosine = dot(normal, patch.centre);
        if (cosine < -side) return;
        if (level + 1 < levels_.size() && 6 * side * side > 2 - 2 * cosine + 2 * alpha * alpha) {
            const std::size_t first = 4 * index - 2 * (index & (width - 1));
            for (const std::size_t child : {first, first + 1, first + 2 * width, first + 2 * width + 1})
                add(sum, normal, alpha, level + 1, child);
            return;
        }
        const auto weight = [alpha](float c) {
            const float spread = std::max(1 - c, 0.0F) + alpha * alpha * (1 + c);
            return std::max(c, 0.0F) / (spread * spread);
        };
        sum += glm::vec4(patch.lux * weight(dot(normal, patch.brightest)), patch.solid_angle * weight(cosine));
    }

    std::vector<std::vector<Patch>> levels_;  // The coarsest comes first.
};

std::vector<Image> blur(const Image& image) {
    const int widest =
        std::clamp(static_cast<int>(std::bit_floor(unsigned(image.size.x))), narrowest_level, widest_level);
    const Patches patches(image, widest);
    std::vector<Image> levels;
    float roughness = 1;
    for (int width = narrowest_level; width <= widest; width *= 2) {
        Image level{.size = {width, width / 2}, .floats = std::vector<glm::vec4>(std::size_t(width) * width / 2)};
        const Sphere sphere(level.size);
        parallel_for(level.floats.size(), 256, [&](std::size_t i) {
            level.floats[i] = glm::vec4(patches.under_lobe(sphere.direction(i), roughness * roughness), 0);
        });
        levels.insert(levels.begin(), std::move(level));
        roughness /= gpu::roughness_per_level;
    }
    return levels;
}

}  // namespace

glm::vec3 Environment::sun_color() const { return sun ? sun->lux / luminance(sun->lux) : glm::vec3(0); }

Environment make_environment(Image image, bool finds_sun) {
    constexpr float brightest = 1e12F;
    for (glm::vec4& pixel : image.floats) pixel = glm::vec4(clamp(glm::vec3(pixel), 0.0F, brightest), 0);
    Environment environment{.sharp = std::move(image)};
    if (finds_sun && environment.sharp.size.x >= widest_level) separate_sun(environment);
    environment.blurred = blur(environment.sharp);
    return environment;
}

Environment make_sky() {
    constexpr glm::vec3 zenith(0.06F, 0.085F, 0.135F);
    constexpr glm::vec3 horizon(0.17F, 0.178F, 0.19F);
    constexpr glm::vec3 cloud(0.42F, 0.41F, 0.39F);
    constexpr glm::vec3 ground(0.044F, 0.042F, 0.04F);
    // Clouds give mirrors something to show. Each has a longitude, a height, and half its width in each.
    constexpr auto clouds = std::to_array<glm::vec4>({{2.2F, 0.55F, 0.5F, 0.12F},
                                                      {0.7F, 0.3F, 0.45F, 0.06F},
                                                      {-0.9F, 0.45F, 0.4F, 0.08F},
                                                      {-2.4F, 0.22F, 0.5F, 0.05F}});
    Image image{.size = {256, 128}};
    const Sphere sphere(image.size);
    for (std::size_t i = 0; i < std::size_t(image.size.x) * image.size.y; ++i) {
        const glm::vec3 toward = sphere.direction(i);
        glm::vec3 sky = mix(zenith, horizon, std::exp(-3 * std::abs(toward.y)));
        for (const glm::vec4& each : clouds) {
            const glm::vec2 away(std::remainder(std::atan2(toward.z, toward.x) - each.x, 2 * pi), toward.y - each.y);
            sky = mix(cloud, sky, glm::smoothstep(0.6F, 1.4F, length(away / glm::vec2(each.z, each.w))));
        }
        const glm::vec3 land = ground * (1 - 0.55F * std::exp(5 * std::min(toward.y, 0.0F)));
        image.floats.emplace_back(mix(land, sky, glm::smoothstep(-0.02F, 0.02F, toward.y)), 0);
    }
    Environment sky = make_environment(std::move(image), false);
    sky.background_roughness = 0.5F;
    return sky;
}

Environment make_night_sky(const glm::vec3& moon) {
    const auto paint = [&](glm::ivec2 size, float disc_nits) {
        Image image{.size = size, .floats = std::vector<glm::vec4>(std::size_t(size.x) * size.y)};
        const Sphere sphere(size);
        parallel_for(image.floats.size(), 4096, [&](std::size_t i) {
            const glm::vec3 toward = sphere.direction(i);
            const float from_moon = distance(toward, moon);
            glm::vec3 nits = mix(glm::vec3(0.006F, 0.011F, 0.032F), glm::vec3(0.035F, 0.04F, 0.075F),
                                 std::exp(-4.5F * std::abs(toward.y)));
            nits += glm::vec3(0.55F, 0.7F, 1) * (0.05F * std::exp(-3 * from_moon) + 0.3F * std::exp(-22 * from_moon));
            nits += glm::vec3(1, 0.97F, 0.9F) * disc_nits * (1 - glm::smoothstep(0.016F, 0.028F, from_moon));
            image.floats[i] = glm::vec4(toward.y < 0 ? 0.4F * nits : nits, 0);
        });
        return image;
    };
    return {.sharp = paint({1536, 768}, 0.6F), .blurred = blur(paint({128, 64}, 0))};
}

}  // namespace froxel
