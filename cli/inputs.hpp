#pragma once

#include <future>

#include "cli/options.hpp"
#include "scene/light_rows.hpp"

namespace froxel::cli {

enum class InputKind : std::uint8_t { scene, light_table, cameras, capture };

/// By the extension. Throws Error for one that is not read.
InputKind kind_of(const Path& path);

/// All the files of a command, combined.
struct Inputs {
    Scene scene;  ///< Without its lights and cameras, which are below.
    Bounds scene_bounds;
    std::vector<std::string> scene_files;
    LightFrames lights;           ///< One, or one for each frame.
    std::vector<Camera> cameras;  ///< Likewise.
    glm::ivec2 size{1920, 1080};
    bool is_demo = false;
    bool has_capture = false;
    bool has_demo_lights = false;
    bool has_added_lights = false;    ///< Besides those of the scenes.
    bool marks_shadows = false;       ///< Whether a table says which lights cast one.
    std::size_t first_scattered = 0;  ///< Scattered lights come last.
    std::size_t first_frame = 0;      ///< The frames that were asked for.
    std::size_t end_frame = 1;

    [[nodiscard]] std::size_t frame_count() const { return std::max(lights.size(), cameras.size()); }
    [[nodiscard]] const std::shared_ptr<const Lights>& lights_at(std::size_t frame) const {
        return lights[lights.size() > 1 ? frame : 0];
    }
    [[nodiscard]] const Camera& camera_at(std::size_t frame) const { return cameras[cameras.size() > 1 ? frame : 0]; }
    void print_warnings() const;
};

/// With `to_shade`, no files mean the demo, and lights with no geometry get a floor to shine on.
Inputs load_inputs(const InputOptions& options, bool to_shade);

/// Reads on another thread, while the drivers start.
inline std::future<Inputs> start_loading(const InputOptions& options, bool to_shade) {
    return std::async(std::launch::async, load_inputs, options, to_shade);
}

}  // namespace froxel::cli
