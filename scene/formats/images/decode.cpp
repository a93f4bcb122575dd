#include "scene/formats/images/decode.hpp"

#include <png.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <cstring>
#include <format>
#include <utility>

#include "base/handle.hpp"
#include "base/parallel.hpp"

namespace froxel {
namespace {

const std::uint8_t* bytes_of(std::string_view file) { return reinterpret_cast<const std::uint8_t*>(file.data()); }

constexpr std::int64_t most_image_side = 32768;
constexpr std::size_t most_pixels_per_byte = 8256;                // That is deflate's best, at one bit a pixel.
constexpr std::size_t pixels_of_any_file = std::size_t{1} << 22;  // A plain WebP may be a few bytes.

Image blank_image(std::string_view file, std::int64_t width, std::int64_t height) {
    return {.size = checked_size(width, height, std::max(file.size() * most_pixels_per_byte, pixels_of_any_file)),
            .rgba = std::vector<std::uint8_t>(width * height * 4)};
}

// libpng's simplified reader would apply the file's gamma, and treat 16-bit colour as linear.
Image decode_png(std::string_view file) {
    struct Reader {
        png_structp png = png_create_read_struct(
            PNG_LIBPNG_VER_STRING, nullptr, [](png_structp, png_const_charp message) { throw Error(message); },
            [](png_structp, png_const_charp) {});
        png_infop info = png_create_info_struct(png);
        ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }
    } const reader;
    png_structp png = reader.png;
    png_set_read_fn(png, &file, [](png_structp from, png_bytep to, std::size_t count) {
        auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(from));
        if (count > rest.size()) throw Error("the PNG is cut short");
        std::memcpy(to, rest.data(), count);
        rest.remove_prefix(count);
    });
    png_read_info(png, reader.info);
    Image image = blank_image(file, png_get_image_width(png, reader.info), png_get_image_height(png, reader.info));
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    for (int pass = 0; pass < passes; ++pass) {
        for (std::size_t at = 0; at < image.rgba.size(); at += std::size_t{4} * image.size.x)
            png_read_row(png, &image.rgba[at], nullptr);
    }
    return image;
}

void destroy_decoder(tjhandle decoder) { tj3Destroy(decoder); }

Image decode_jpeg(std::string_view file) {
    const Handle<tjhandle, destroy_decoder> decoder(tj3Init(TJINIT_DECOMPRESS));
    const auto check = [&](int result) {
        if (result == 0) return;
        // The library only warns of missing rows, and fills them with grey. Its other warnings cost no pixel.
        const bool is_fatal = tj3GetErrorCode(decoder.get()) == TJERR_FATAL;
        const std::string cause = tj3GetErrorStr(decoder.get());
        if (lower_case(cause).find("premature end") != std::string::npos) throw Error("the JPEG is cut short");
        if (is_fatal) throw Error(cause);
    };
    check(tj3DecompressHeader(decoder.get(), bytes_of(file), file.size()));
    Image image =
        blank_image(file, tj3Get(decoder.get(), TJPARAM_JPEGWIDTH), tj3Get(decoder.get(), TJPARAM_JPEGHEIGHT));
    check(tj3Decompress8(decoder.get(), bytes_of(file), file.size(), image.rgba.data(), 0, TJPF_RGBA));
    return image;
}

Image decode_webp(std::string_view file) {
    glm::ivec2 size{};
    if (WebPGetInfo(bytes_of(file), file.size(), &size.x, &size.y) == 0) throw Error("the WebP's header is damaged");
    Image image = blank_image(file, size.x, size.y);
    if (WebPDecodeRGBAInto(bytes_of(file), file.size(), image.rgba.data(), image.rgba.size(), 4 * size.x) == nullptr)
        throw Error("the WebP is damaged");
    return image;
}

}  // namespace

glm::ivec2 checked_size(std::int64_t width, std::int64_t height, std::size_t most_pixels) {
    if (std::min(width, height) < 1 || std::max(width, height) > most_image_side)
        throw Error(std::format("a {}x{} image is past the limit of {} pixels a side", width, height, most_image_side));
    if (std::cmp_greater(width * height, most_pixels))
        throw Error(std::format("the file is cut short: it cannot hold a {}x{} image", width, height));
    return {width, height};
}

void decode_images(Scene& scene, std::size_t count, const std::function<Image(std::size_t)>& decode) {
    std::vector<std::string> problems(count);
    scene.images.assign(count, {.size = {1, 1}, .rgba = {255, 255, 255, 255}});
    parallel_for(count, 1, [&](std::size_t i) {
        try {
            scene.images[i] = decode(i);
        } catch (const Error& error) {
            problems[i] = error.what();
        }
    });
    for (const std::string& problem : problems) {
        if (!problem.empty()) scene.warnings.push_back("leaving out a texture: " + problem);
    }
    for (Material& material : scene.materials) {
        for (const MaterialInput& input : inputs_of(material)) {
            int& texture = input.texture->texture;
            if (texture >= 0 && !problems[scene.textures[texture].image].empty()) texture = -1;
        }
    }
}

Image decode_image(std::string_view file) {
    if (file.starts_with("\x89PNG")) return decode_png(file);
    if (file.starts_with("\xff\xd8")) return decode_jpeg(file);
    if (file.starts_with("RIFF")) return decode_webp(file);
    if (file.starts_with("#?")) return decode_radiance(file);
    if (file.starts_with("v/1\x01")) return decode_exr(file);
    throw Error("not a PNG, JPEG, WebP, Radiance or OpenEXR image");
}

}  // namespace froxel
