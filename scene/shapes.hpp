// Simple meshes for scenes that are made rather than read. Y is up.
#pragma once

#include <functional>

#include "scene/scene.hpp"

namespace froxel {

/// It spans -1 to 1 in x and z, and faces up.
Mesh make_square();
/// It spans -1 to 1 on each axis.
Mesh make_cube();
/// It has a radius of 1.
Mesh make_sphere(int sides);
/// Turns a profile of (radius, height) points, from the bottom up, about the Y axis. Sharp bends stay sharp.
Mesh make_lathe(std::span<const glm::vec2> profile, int sides);
/// Returns the surface that `point_at` gives for u and v from 0 to 1. From its front, u runs right and v up.
Mesh make_sheet(glm::ivec2 steps, const std::function<glm::vec3(float u, float v)>& point_at);

/// Adds a mesh with a material of its own, and returns its index.
std::uint32_t add_mesh(Scene& scene, Mesh mesh, const Material& material);
/// Adds an instance that is scaled, then turned about Y, then moved.
void place(Scene& scene, std::uint32_t mesh, const glm::dvec3& position, const glm::dvec3& scale,
           double turn_radians = 0);

}  // namespace froxel
