#pragma once

#include "scene/files.hpp"
#include "scene/scene.hpp"

namespace froxel {

/// PNG, JPEG or WebP, by its first bytes. Colour profiles and gamma are ignored, as glTF asks.
Image decode_image(std::string_view file);

/// Each of these writes the whole file or none. A pixel is four values, and rows run from the top.
void write_png(const Path& path, glm::ivec2 size, std::span<const std::uint32_t> rgba);
void write_exr(const Path& path, glm::ivec2 size, std::span<const glm::vec4> rgba);
void write_npy(const Path& path, glm::ivec2 size, std::span<const glm::vec4> rgba);

}  // namespace froxel
