// Each of these writes the whole file or none. A pixel is four values, and rows run from the top.
#pragma once

#include <glm/glm.hpp>

#include "base/files.hpp"

namespace froxel {

void write_png(const Path& path, glm::ivec2 size, std::span<const std::uint32_t> rgba);
void write_npy(const Path& path, glm::ivec2 size, std::span<const glm::vec4> rgba);
/// `layers` is empty, or becomes the channels N.X, N.Y, N.Z and Z.
void write_exr(const Path& path, glm::ivec2 size, std::span<const glm::vec4> rgba,
               std::span<const glm::vec4> layers = {});

}  // namespace froxel
