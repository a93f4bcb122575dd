#pragma once

#include <functional>

#include "base/files.hpp"
#include "scene/scene.hpp"

namespace froxel {

/// Tells the format by the file's first bytes. PNG, JPEG and WebP give bytes, and their colour profiles and gamma are
/// ignored, as glTF asks. Radiance and OpenEXR give floats, all of them finite.
Image decode_image(std::string_view file);

/// Sets the scene's images, on all cores. One for which `decode` throws is a warning, and materials do without it.
void decode_images(Scene& scene, std::size_t count, const std::function<Image(std::size_t)>& decode);

Image decode_radiance(std::string_view file);
Image decode_exr(std::string_view file);

/// Throws Error for an image with no pixels, one past the limit, or one with more than its file could hold.
glm::ivec2 checked_size(std::int64_t width, std::int64_t height, std::size_t most_pixels);

/// Divides each side by `factor`, rounding up. A pixel is the mean of those that it covers, in linear light.
Image shrunk(const Image& image, int factor, bool is_srgb);

}  // namespace froxel
