#include <algorithm>
#include <format>
#include <numbers>

#include "window/panels/panels.hpp"
#include "window/projector.hpp"

namespace froxel {
namespace {

constexpr ImU32 yellow = IM_COL32(255, 220, 0, 255);
constexpr ImU32 white = IM_COL32(255, 255, 255, 230);
constexpr ImU32 pale_blue = IM_COL32(110, 190, 255, 130);
constexpr ImU32 pale_orange = IM_COL32(255, 150, 60, 110);
constexpr std::size_t most_volumes = 200;
constexpr std::size_t most_marks = 2000;
constexpr int most_boxes_across = 16;

using Corners = std::array<glm::dvec3, 8>;

class Pen {
public:
    explicit Pen(const Camera& camera)
        : projector_(camera), list_(ImGui::GetBackgroundDrawList()), scale_(ImGui::GetStyle().FontScaleDpi) {}

    void line(glm::dvec3 from, glm::dvec3 to, ImU32 color, float width = 1) const {
        if (!projector_.is_ahead(from)) std::swap(from, to);
        if (!projector_.is_ahead(from)) return;
        const double ahead = projector_.depth_of(from) - projector_.near();
        if (!projector_.is_ahead(to)) to = mix(from, to, ahead / (projector_.depth_of(from) - projector_.depth_of(to)));
        list_->AddLine(place_of(from), place_of(to), color, width * scale_);
    }

    void box(const Corners& corners, ImU32 color, float width = 1) const {
        for (int corner = 0; corner < 8; ++corner) {
            for (const int axis : {1, 2, 4}) {
                if ((corner & axis) == 0) line(corners[corner], corners[corner | axis], color, width);
            }
        }
    }

    // It also draws `spokes` lines from the circle to the apex.
    void circle(const glm::dvec3& centre, const glm::dvec3& axis, double radius, ImU32 color, int spokes = 0,
                const glm::dvec3& apex = {}) const {
        constexpr int sides = 24;
        const glm::dmat3 axes = ground_axes(axis);
        const auto at = [&](int i) {
            const double angle = 2 * std::numbers::pi * i / sides;
            return centre + radius * (std::cos(angle) * axes[0] + std::sin(angle) * axes[2]);
        };
        for (int i = 0; i < sides; ++i) line(at(i), at(i + 1), color);
        for (int i = 0; i < spokes; ++i) line(at(i * sides / spokes), apex, color);
    }

    void mark(const glm::dvec3& point, ImU32 color, float radius) const {
        if (!projector_.is_ahead(point)) return;
        list_->AddCircleFilled(place_of(point), (radius + 1.5F) * scale_, IM_COL32(0, 0, 0, 200), 10);
        list_->AddCircleFilled(place_of(point), radius * scale_, color, 10);
    }

    void label(const glm::dvec3& point, const std::string& text) const {
        if (!projector_.is_ahead(point)) return;
        const ImVec2 size = ImGui::CalcTextSize(text.c_str());
        const ImVec2 at(std::min(place_of(point).x, ImGui::GetIO().DisplaySize.x - size.x - 4),
                        place_of(point).y + 8 * scale_);
        list_->AddRectFilled({at.x - 4, at.y - 2}, {at.x + size.x + 4, at.y + size.y + 2}, IM_COL32(0, 0, 0, 200), 3);
        list_->AddText(at, white, text.c_str());
    }

private:
    [[nodiscard]] ImVec2 place_of(const glm::dvec3& point) const {
        const glm::vec2 place = projector_.place_of(point);
        return {place.x, place.y};
    }

    Projector projector_;
    ImDrawList* list_;
    float scale_;
};

// Returns the corners of the block of cells from `first` to `last`.
Corners corners_of(const ReferenceGrid& grid, glm::ivec3 first, glm::ivec3 last) {
    const Bounds places{grid.places_of(first)[0], grid.places_of(last)[1]};
    Corners corners{};
    for (int i = 0; i < 8; ++i) corners[i] = grid.to_world(grid.point_at(places.corner(i)));
    return corners;
}

ReferenceGrid solids_of(const FroxelGrid& grid) { return {grid.camera(), grid.picture(), grid.edges()}; }

// Draws the outline of each slice. For one slice, it also draws a lattice of froxels with their boxes in view space.
void draw_frozen(const Pen& pen, const FroxelGrid& frozen, int slice) {
    const ReferenceGrid grid = solids_of(frozen);
    const glm::ivec3 last = grid.size() - 1;
    for (int z = 0; z <= last.z; z += 1 + last.z / 64)
        pen.box(corners_of(grid, {0, 0, z}, {last.x, last.y, z}), IM_COL32(255, 255, 255, 50));
    const int step = 1 + std::max(last.x, last.y) / most_boxes_across;
    for (int y = 0; y <= last.y; y += step) {
        for (int x = 0; x <= last.x; x += step) {
            const Corners froxel = corners_of(grid, {x, y, slice}, {x, y, slice});
            Bounds in_view;
            for (const glm::dvec3& corner : froxel) in_view.add(grid.from_world(corner));
            Corners box{};
            for (int i = 0; i < 8; ++i) box[i] = grid.to_world(in_view.corner(i));
            pen.box(box, pale_orange);
            pen.box(froxel, pale_blue);
        }
    }
}

void draw_volume(const Pen& pen, const Light& light) {
    if (std::isinf(light.range)) return;
    const glm::vec3 color = sqrt(light.color / std::max({light.color.r, light.color.g, light.color.b, 1e-9F}));
    const ImU32 ink = ImGui::GetColorU32({color.r, color.g, color.b, 0.6F});
    if (light.type == LightType::point) {
        for (int axis = 0; axis < 3; ++axis) pen.circle(light.position, glm::dmat3(1)[axis], light.range, ink);
        return;
    }
    const glm::dvec3 axis = normalize(glm::dvec3(light.direction));
    const double angle = glm::radians(light.reach_degrees());
    pen.circle(light.position + light.range * std::cos(angle) * axis, axis, light.range * std::sin(angle), ink, 4,
               light.position);
    pen.line(light.position, light.position + light.range * axis, ink);
}

// Draws the lights of the picked cell if there is one, and otherwise the first lights ahead of the camera.
void draw_volumes(const Pen& pen, const ViewState& state) {
    const Lights& lights = *state.request.lights;
    std::vector<std::uint32_t> chosen;
    if (const std::optional<Picked>& picked = state.scene.picked) {
        chosen.assign(std::begin(picked->probe.lights),
                      std::begin(picked->probe.lights) + std::min(picked->probe.listed, gpu::probed_lights));
    } else {
        for (std::uint32_t i = 0; i < lights.size() && chosen.size() < most_volumes; ++i) {
            if (state.request.camera.depth_of(lights[i].position) > 0) chosen.push_back(i);
        }
    }
    for (const std::uint32_t index : chosen) {
        if (index < lights.size())
            draw_volume(
                pen, state.request.motion ? moved_light(lights[index], index, *state.request.motion) : lights[index]);
    }
}

}  // namespace

std::string measured_text(const ViewState& state) {
    const glm::dvec3 span =
        (state.scene.measured.at(1) - state.scene.measured.at(0)) * state.request.look.metres_per_unit;
    return std::format("{:.5g} m, rising {:.4g} m", length(span), dot(span, state.up()));
}

void draw_overlays(const ViewState& state) {
    const SceneState& scene = state.scene;
    const Pen pen(state.request.camera);
    if (scene.frozen) draw_frozen(pen, *scene.frozen, scene.frozen_slice);
    if (state.shows_volumes) draw_volumes(pen, state);
    if (const Picture* picture = state.renderer.picture(); picture != nullptr && state.shows_cell && scene.hovered) {
        const glm::ivec3 cell = min(scene.hovered->probe.cell, picture->grid->size() - 1);
        pen.box(corners_of(solids_of(*picture->grid), cell, cell), yellow, 2);
    }
    if (state.tool == Tool::light) {
        const Lights& lights = state.workspace.inputs().edited;
        for (std::size_t i = 0; i < std::min(lights.size(), most_marks); ++i) pen.mark(lights[i].position, white, 3);
        if (scene.light) {
            draw_volume(pen, lights.at(*scene.light));
            pen.mark(lights.at(*scene.light).position, yellow, 5);
        }
    }
    if (scene.picked && state.shows_panels) pen.mark(scene.picked->point, yellow, 3);
    for (const glm::dvec3& point : scene.measured) pen.mark(point, yellow, 3);
    if (scene.measured.size() == 2) {
        pen.line(scene.measured[0], scene.measured[1], yellow, 2);
        pen.label((scene.measured[0] + scene.measured[1]) / 2.0, measured_text(state));
    }
}

}  // namespace froxel
