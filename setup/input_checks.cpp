// Finds inputs that can be read, but that are probably not what the user meant.
#include <algorithm>
#include <format>

#include "scene/formats/camera_file.hpp"
#include "setup/loading.hpp"
#include "viewer/frame_setup.hpp"
#include "viewer/geometry/draw_list.hpp"
#include "viewer/geometry/scene_limits.hpp"
#include "viewer/shadows/shadow_casters.hpp"

namespace froxel {
namespace {

bool sees_a_light(const Shot& shot, glm::ivec2 picture) {
    if (std::ranges::any_of(*shot.lights, [](const Light& light) { return light.range > max_coordinate; })) return true;
    const Camera& camera = shot.camera;
    const FroxelGrid grid = grid_for_lights(camera, picture, {.tiles = {1, 1}, .slices = 1}, *shot.lights);
    const Frustum frustum(clip_from_eye(grid, {}), camera.eye());
    return std::ranges::any_of(*shot.lights,
                               [&](const Light& light) { return frustum.distance_to(light.position) <= light.range; });
}

bool looks_past_all_lights(const Inputs& inputs) {
    bool has_lights = false;
    for (const std::size_t frame : inputs.some_frames()) {
        const Shot shot = inputs.shot_at(frame);
        if (sees_a_light(shot, inputs.size)) return false;
        has_lights |= !shot.lights->empty();
    }
    return has_lights;
}

std::size_t most_marked_shadows(const Inputs& inputs) {
    std::size_t most = 0;
    for (const std::size_t frame : inputs.some_light_frames())
        most = std::max<std::size_t>(most, std::ranges::count(*inputs.lights_at(frame, {}), true, &Light::shadow));
    return most;
}

// A light table that has lost its header, or its range, reads as a cloud.
void refuse_lists_of_a_cloud(const Inputs& inputs) {
    const auto table = std::ranges::find_if(inputs.scene_files, has_table_extension);
    if (table == inputs.scene_files.end() || !inputs.recorded.empty() || inputs.brings_light()) return;
    throw Error(table->string() +
                ": there are no lights to bin: this is read as a point cloud, since no header row "
                "names the columns x, y, z and range");
}

}  // namespace

void check_inputs(Inputs& inputs, const InputFiles& files, const InputOptions& options, Purpose purpose) {
    std::vector<std::string>& warnings = inputs.scene.warnings;
    if (purpose == Purpose::lists) refuse_lists_of_a_cloud(inputs);
    if (inputs.scene_files.empty() && (options.clip || options.color))
        warnings.emplace_back("--clip and --color are for point clouds, and there is none");
    if (options.columns &&
        std::ranges::all_of(inputs.recorded, [](const auto& source) { return source.table.empty(); }))
        warnings.emplace_back("--columns is for light tables, and there is none");
    if (files.camera && purpose != Purpose::facts && looks_past_all_lights(inputs))
        warnings.push_back(files.camera->string() + ": " + camera_sees_no_light);
    if (purpose != Purpose::picture && purpose != Purpose::window) return;
    check_scene_limits(inputs.scene);
    const std::size_t marked = inputs.marks_shadows ? most_marked_shadows(inputs) : 0;
    if (marked > most_shadowed_lamps) {
        warnings.push_back(
            std::format("{} lights are marked to cast shadows, past the limit of {}; those that matter "
                        "most in each frame do",
                        marked, most_shadowed_lamps));
    }
}

}  // namespace froxel
