#include "viewer/frame_setup.hpp"

#include <algorithm>
#include <glm/gtc/matrix_access.hpp>
#include <numeric>

#include "builder/error.hpp"

namespace froxel {
namespace {

// With room to keep the scene's surfaces off the clip planes.
glm::dvec2 depths_of(const Camera& camera, const Bounds& scene) {
    if (scene.is_empty()) return glm::dvec2(camera.near);
    const glm::dvec2 depths = depth_range(camera, scene);
    return depths + glm::dvec2(-1e-3, 1e-3) * (scene.radius() + std::abs(depths.y));
}

// Depth is reversed: 1 at the near plane, where floats are coarse, and 0 at the far one. Both planes hug
// the scene, so that every grid draws exactly the same pixels.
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

// The smallest cube about the scene that faces the sun. It does not depend on the camera, so the map is drawn once.
glm::dmat4 shadow_from_eye(const glm::dvec3& toward_sun, const Bounds& scene, const glm::dvec3& eye) {
    const glm::dvec3 right =
        normalize(cross(toward_sun, std::abs(toward_sun.y) < 0.999 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, 1)));
    const glm::dmat3 axes = transpose(glm::dmat3(right, cross(right, toward_sun), -toward_sun));
    double side = 1e-30;
    for (int axis = 0; axis < 3; ++axis)
        side = std::max(side, 1.01 * dot(abs(row(axes, axis)), scene.high - scene.low));
    glm::dmat4 matrix(axes / side);
    matrix[3] = glm::dvec4(axes * (eye - scene.centre()) / side + 0.5, 1);
    return matrix;
}

bool is_in_view(const glm::dmat4& clip_from_eye, const glm::dvec3& eye, const Bounds& bounds) {
    const glm::dvec4 w = row(clip_from_eye, 3);
    const std::array planes{w + row(clip_from_eye, 0), w - row(clip_from_eye, 0), w + row(clip_from_eye, 1),
                            w - row(clip_from_eye, 1), row(clip_from_eye, 2),     w - row(clip_from_eye, 2)};
    return std::ranges::all_of(planes, [&](const glm::dvec4& plane) {
        return dot(plane, glm::dvec4(bounds.centre() - eye, 1)) +
                   dot(abs(glm::dvec3(plane)), bounds.high - bounds.low) / 2 >=
               0;
    });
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

gpu::Frame frame_constants(const FroxelGrid& grid, const Look& look, const Bounds& scene) {
    const Lighting& lighting = look.lighting;
    gpu::Frame frame{.clip_from_eye = clip_from_eye(grid, scene),
                     .view_space = grid.aabb_space(AabbFrame::view),
                     .size = grid.picture(),
                     .up = lighting.up,
                     .sky_nits = lighting.sky_nits,
                     .ground_nits = lighting.ground_nits,
                     .sun_radius = static_cast<float>(std::tan(glm::radians(lighting.sun_diameter_degrees) / 2)),
                     .centimetre = static_cast<float>(0.01 / look.metres_per_unit),
                     .relights_unlit = lighting.relights_unlit ? 1U : 0U,
                     .debug_view = look.debug_view,
                     .tone_maps = look.tone_maps ? 1U : 0U,
                     .exposure = look.exposure.value_or(0)};
    const auto add = [&](const DistantLight& light, float dimmed_by_ao) {
        if (frame.far_light_count == gpu::most_distant_lights) throw Error("there are too many directional lights");
        frame.far_lights[frame.far_light_count++] = {light.toward, light.lux, dimmed_by_ao};
    };
    if (lighting.sun && !scene.is_empty()) {
        frame.has_sun = 1;
        frame.shadow_from_eye = shadow_from_eye(lighting.sun->toward, scene, grid.camera().eye());
        add(*lighting.sun, 0);
    }
    for (const DistantLight& light : lighting.unshadowed) add(light, 0);
    if (lighting.rim) add(*lighting.rim, 1);
    return frame;
}

std::vector<const DeviceScene::Draw*> visible_draws(const FroxelGrid& grid, const DeviceScene& scene) {
    const glm::dmat4 clip = clip_from_eye(grid, scene.bounds());
    const glm::dvec3 eye = grid.camera().eye();
    const glm::dvec3 forward = grid.camera().forward();
    std::vector<const DeviceScene::Draw*> draws;
    for (const DeviceScene::Draw& draw : scene.draws()) {
        if (is_in_view(clip, eye, draw.bounds)) draws.push_back(&draw);
    }
    std::ranges::stable_sort(draws, {}, [&](const DeviceScene::Draw* draw) {
        const double depth = dot(forward, draw->bounds.centre() - eye);
        return std::pair(draw->coverage, draw->coverage == Coverage::blended ? -depth : depth);
    });
    return draws;
}

glm::vec2 sample_jitter(int sample, int samples, glm::ivec2 size) {
    // A lattice with one sample in each column and each line of the pixel, by a step near the golden section.
    int step = static_cast<int>(std::lround(0.382 * samples));
    while (std::gcd(step, samples) != 1) ++step;
    const glm::vec2 within =
        (glm::vec2(sample, (sample * step + samples / 4) % samples) + 0.5F) / static_cast<float>(samples);
    return (2.0F * within - 1.0F) / glm::vec2(size);
}

}  // namespace froxel
