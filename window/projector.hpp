#pragma once

#include <imgui.h>

#include "builder/reference.hpp"

namespace froxel {

/// Converts between the world and the window, in the units of its panels and its pointer.
class Projector {
public:
    explicit Projector(const Camera& camera)
        : size_(ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y),
          near_(camera.near),
          grid_(camera, max(glm::ivec2(size_), 1), {}) {}

    [[nodiscard]] double depth_of(const glm::dvec3& point) const { return grid_.from_world(point).z; }
    [[nodiscard]] double near() const { return near_; }
    [[nodiscard]] bool is_ahead(const glm::dvec3& point) const { return depth_of(point) >= near_; }
    [[nodiscard]] glm::dvec2 place_of(const glm::dvec3& point) const {
        return glm::dvec2(grid_.place_of(grid_.from_world(point))) * size_;
    }
    [[nodiscard]] glm::dvec3 point_at(glm::dvec2 place, double depth) const {
        return grid_.to_world(grid_.point_at({place / size_, depth}));
    }

private:
    glm::dvec2 size_;
    double near_;
    ReferenceGrid grid_;
};

}  // namespace froxel
