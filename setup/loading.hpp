// From a command's files and options to its Inputs.
#pragma once

#include <future>

#include "base/input_file.hpp"
#include "scene/formats/file_format.hpp"
#include "setup/inputs.hpp"

namespace froxel {

/// As format_of, but for the options, which may make a file raw records. Throws Error for one that is no INPUT.
FileFormat input_format(const Path& path, const InputOptions& options);

/// For a picture or a window, no files mean the demo, and lights with no geometry get a floor to shine on. A picture
/// shows only the start of a scene's animation, unless the options name frames.
enum class Purpose : std::uint8_t { facts, lists, picture, window };

/// Without `progress`, a terminal shows it.
Inputs load_inputs(const InputOptions& options, Purpose purpose, const Progress& progress = {});

/// Makes the scattered lights or the demo's lamps anew.
void scatter_again(Inputs& inputs, const InputOptions& options);

/// Throws Error if there is no such material or input.
void edit_material(Scene& scene, std::uint32_t material, const std::string& input, std::span<const float> value);

/// Reads on another thread, while the drivers start.
inline std::future<Inputs> start_loading(const InputOptions& options, Purpose purpose) {
    return std::async(std::launch::async, load_inputs, options, purpose, Progress());
}

}  // namespace froxel
