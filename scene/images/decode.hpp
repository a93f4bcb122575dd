#pragma once

#include "scene/files.hpp"
#include "scene/scene.hpp"

namespace froxel {

/// By the file's first bytes. PNG, JPEG and WebP give bytes, and their colour profiles and gamma are ignored, as glTF
/// asks. Radiance and OpenEXR give floats, all of them finite.
Image decode_image(std::string_view file);

Image decode_radiance(std::string_view file);
Image decode_exr(std::string_view file);

/// Throws Error for an image with no pixels or past the limit.
glm::ivec2 checked_size(std::int64_t width, std::int64_t height);

}  // namespace froxel
