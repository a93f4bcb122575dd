#include "scene/formats/images/write.hpp"

#include <png.h>

#include <format>
#include <vector>

#include "base/npy.hpp"

namespace froxel {

void write_png(const Path& path, glm::ivec2 size, std::span<const std::uint32_t> rgba) {
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(size.x),
                    .height = static_cast<png_uint_32>(size.y),
                    .format = PNG_FORMAT_RGBA,
                    .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::vector<std::byte> file(bytes);
    if (png_image_write_to_memory(&image, file.data(), &bytes, 0, rgba.data(), 0, nullptr) == 0)
        throw Error(std::format("{}: {}", path.string(), std::data(image.message)));
    write_file(path, {std::span(file).first(bytes)});
}

void write_npy(const Path& path, glm::ivec2 size, std::span<const glm::vec4> rgba) {
    const std::string header =
        npy_header("'<f4'", std::array<std::size_t, 3>{std::size_t(size.y), std::size_t(size.x), 4});
    write_file(path, {std::as_bytes(std::span(header)), std::as_bytes(rgba)});
}

}  // namespace froxel
