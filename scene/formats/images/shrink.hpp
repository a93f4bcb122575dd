#pragma once

#include "scene/scene.hpp"

namespace froxel {

/// Each side divided by `factor`, and rounded up. A pixel is the mean of those that it covers, in linear light.
Image shrunk(const Image& image, int factor, bool is_srgb);

}  // namespace froxel
