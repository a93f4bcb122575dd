#include "viewer/frame_setup.hpp"

#include <numeric>

#include "base/error.hpp"

namespace froxel {
namespace {

// Returns the scene's depths, with room to keep its surfaces off the clip planes.
glm::dvec2 depths_of(const Camera& camera, const Bounds& scene) {
    if (scene.is_empty()) return glm::dvec2(camera.near);
    const glm::dvec2 depths = depth_range(camera, scene);
    return depths + glm::dvec2(-1e-3, 1e-3) * (scene.radius() + std::abs(depths.y));
}

}  // namespace

FroxelGrid grid_for_scene(const Camera& camera, glm::ivec2 size, const GridSpec& spec, std::size_t light_count,
                          const Bounds& scene) {
    const glm::dvec2 depths = depths_of(camera, scene);
    Camera bounded = camera;
    bounded.far = far_depth(camera, {}, depths.y);
    if (spec.is_auto()) bounded = narrowed(bounded, depths);
    return {bounded, size, spec.resolved(size, light_count)};
}

glm::dmat4 clip_from_eye(const FroxelGrid& grid, const Bounds& scene) {
    const Camera camera = narrowed(grid.camera(), depths_of(grid.camera(), scene));
    const glm::dvec2 half_size = camera.lens.half_size(grid.picture());
    const double near = camera.near;
    const double far = camera.far.value();
    const bool is_flat = camera.lens.orthographic;
    glm::dmat4 rows;
    rows[0] = glm::dvec4(1, 0, -camera.lens.slope.x, 0) / half_size.x;
    rows[1] = glm::dvec4(0, 1, camera.lens.slope.y, 0) / half_size.y;
    rows[2] = glm::dvec4(0, 0, -1, far) * (is_flat ? 1 : near) / (far - near);
    rows[3] = is_flat ? glm::dvec4(0, 0, 0, 1) : glm::dvec4(0, 0, 1, 0);
    return transpose(rows) * glm::dmat4(camera.grid_from_world());
}

gpu::FrameLighting frame_lighting(const Look& look, const Bounds& scene) {
    const Lighting& lighting = look.lighting;
    gpu::FrameLighting frame{
        .environment = {.from_world = lighting.environment_from_world(),
                        .scale = lighting.environment ? lighting.environment_scale : glm::vec3(0),
                        .sun = lighting.environment ? lighting.environment->sun_color() : glm::vec3(0)},
        .sun_radius = static_cast<float>(std::tan(glm::radians(lighting.sun_diameter_degrees) / 2)),
        .lamp_size = lamp_size(look, scene),
        .centimetre = static_cast<float>(0.01 / look.metres_per_unit)};
    const auto add = [&](const DistantLight& light, float dimmed_by_ao) {
        if (frame.distant_light_count == gpu::most_distant_lights) throw Error("there are too many directional lights");
        frame.distant_lights[frame.distant_light_count++] = {light.toward, light.lux, dimmed_by_ao};
    };
    if (lighting.sun) add(*lighting.sun, 0);
    for (const DistantLight& light : lighting.unshadowed) add(light, 0);
    if (lighting.rim) add(*lighting.rim, 1);
    return frame;
}

glm::vec2 sample_jitter(int sample, int samples) {
    // The samples form a lattice with one in each column and each line of the pixel, by a step near the golden section.
    int step = static_cast<int>(std::lround(0.382 * samples));
    while (std::gcd(step, samples) != 1) ++step;
    return (glm::vec2(sample, (sample * step + samples / 4) % samples) + 0.5F) / static_cast<float>(samples) - 0.5F;
}

glm::vec2 frame_jitter(std::uint32_t frame) {
    return fract(0.5 + double(frame) * glm::dvec2(0.7548776662, 0.5698402910)) - 0.5;  // Roberts's R2 sequence.
}

glm::mat4 jittered(const glm::mat4& clip_from_eye, glm::vec2 jitter, glm::ivec2 size) {
    glm::mat4 shift(1);
    shift[3] = glm::vec4(-2.0F * jitter / glm::vec2(size), 0, 1);
    return shift * clip_from_eye;
}

}  // namespace froxel
