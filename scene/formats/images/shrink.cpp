#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "base/parallel.hpp"
#include "scene/formats/images/decode.hpp"

namespace froxel {

Image shrunk(const Image& image, int factor, bool is_srgb) {
    std::array<float, 256> linear{};
    for (std::size_t i = 0; i < linear.size(); ++i)
        linear[i] = is_srgb ? convertSRGBToLinear(glm::vec3(float(i) / 255)).x : float(i) / 255;
    const bool is_float = !image.floats.empty();
    const auto pixel_at = [&](std::size_t i) {
        if (is_float) return image.floats[i];
        const std::uint8_t* bytes = &image.rgba[4 * i];
        return glm::vec4(linear[bytes[0]], linear[bytes[1]], linear[bytes[2]], float(bytes[3]) / 255);
    };
    Image small{.size = (image.size + factor - 1) / factor};
    const std::size_t count = std::size_t(small.size.x) * small.size.y;
    small.floats.resize(is_float ? count : 0);
    small.rgba.resize(is_float ? 0 : 4 * count);
    parallel_for(count, 1 << 16, [&](std::size_t i) {
        const glm::ivec2 place(i % small.size.x, i / small.size.x);
        const glm::ivec2 first = place * image.size / small.size;
        const glm::ivec2 end = (place + 1) * image.size / small.size;
        glm::vec4 mean(0);
        for (int y = first.y; y < end.y; ++y) {
            for (int x = first.x; x < end.x; ++x) mean += pixel_at(std::size_t(y) * image.size.x + x);
        }
        mean /= float((end.x - first.x) * (end.y - first.y));
        if (is_float) {
            small.floats[i] = mean;
        } else {
            const glm::u8vec4 bytes((is_srgb ? convertLinearToSRGB(mean) : mean) * 255.0F + 0.5F);
            std::copy_n(value_ptr(bytes), 4, &small.rgba[4 * i]);
        }
    });
    return small;
}

}  // namespace froxel
