#pragma once

#include "tests/support/devices.hpp"
#include "viewer/renderer.hpp"

namespace froxel::test {

/// A copy of a picture in nits.
struct Nits {
    glm::ivec2 size{0};
    std::vector<glm::vec4> pixels;

    Nits() = default;
    explicit Nits(const Picture& picture) : size(picture.size), pixels(picture.nits().begin(), picture.nits().end()) {}

    [[nodiscard]] glm::vec3 at(int x, int y) const { return pixels.at(std::size_t(y) * size.x + x); }
    [[nodiscard]] glm::vec3 centre() const { return at(size.x / 2, size.y / 2); }
    [[nodiscard]] double mean() const;
};

Nits render(Renderer& renderer, const FrameRequest& request);
/// Both bin on the CPU.
Renderer renderer_of(const Scene& scene, const PictureFormat& format);
Nits render(const Scene& scene, const FrameRequest& request, glm::ivec2 size);

/// Each value must be within 1/255 of itself plus the picture's mean, and the picture must not be black.
testing::AssertionResult are_alike(const Nits& got, const Nits& wanted);

std::shared_ptr<const Lights> shared(Lights lights);

/// Lambertian, with no specular layer.
Material matte(float albedo);
/// A square floor at y = 0.
Scene floor_scene(const Material& material, double half_size = 10);
/// Orthographic, straight down on the origin, with +X to the right.
Camera from_above(double height);

inline constexpr glm::dvec3 up{0, 1, 0};

/// With no local lights.
FrameRequest unlit_request(const Camera& camera, const Look& look);
/// Only an environment of one nit from everywhere.
Lighting uniform_lighting();

}  // namespace froxel::test
