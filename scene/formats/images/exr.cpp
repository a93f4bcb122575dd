#include <ImfChannelList.h>
#include <ImfChromaticities.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

#include <utility>

#include "base/parallel.hpp"
#include "scene/formats/images/color_space.hpp"
#include "scene/formats/images/decode.hpp"
#include "scene/formats/images/write.hpp"

namespace froxel {
namespace {

using Names = std::array<const char*, 4>;

constexpr Names color_names{"R", "G", "B", "A"};
constexpr std::size_t most_pixels_per_byte = 4096;
constexpr float largest_half = 65504;

// Channels that a file lacks read as 0, or as 1 for the last.
void add_slices(Imf::FrameBuffer& buffer, const Imath::Box2i& window, const Names& names, const glm::vec4& first) {
    for (int i = 0; i < 4; ++i) {
        buffer.insert(names[i],
                      Imf::Slice::Make(Imf::FLOAT, &first[i], window, sizeof(glm::vec4), 0, 1, 1, i == 3 ? 1 : 0));
    }
}

Primaries primaries_of(const Imf::Header& header) {
    if (!hasChromaticities(header)) return rec709_primaries;
    const Imf::Chromaticities& given = chromaticities(header);
    const auto point = [](const Imath::V2f& xy) { return glm::dvec2(xy.x, xy.y); };
    return {point(given.red), point(given.green), point(given.blue), point(given.white)};
}

// It tells its size, so that the library refuses a header that claims more.
class Bytes final : public Imf::IStream {
public:
    explicit Bytes(std::string_view file) : Imf::IStream("the image"), file_(file) {}

    bool read(char* to, int count) override {
        if (at_ > file_.size() || std::cmp_less(file_.size() - at_, count))
            throw Error("the OpenEXR image is cut short");
        at_ += file_.copy(to, count, at_);
        return at_ < file_.size();
    }
    std::uint64_t tellg() override { return at_; }
    void seekg(std::uint64_t at) override { at_ = at; }
    std::int64_t size() override { return std::ssize(file_); }

private:
    std::string_view file_;
    std::uint64_t at_ = 0;
};

}  // namespace

Image decode_exr(std::string_view file) {
    Bytes stream(file);
    // The library would print each error as well as throw it.
    const auto quiet = [](exr_const_context_t, exr_result_t, const char*) {};
    Imf::InputFile input("the image", Imf::ContextInitializer().setInputStream(&stream).setErrorHandler(quiet));
    const Imf::Header& header = input.header();
    const Imath::Box2i window = header.dataWindow();
    Image image{.size =
                    checked_size(std::int64_t{window.max.x} - window.min.x + 1,
                                 std::int64_t{window.max.y} - window.min.y + 1, file.size() * most_pixels_per_byte)};
    const auto has = [&](const char* name) { return header.channels().findChannel(name) != nullptr; };
    const bool is_grey = has("Y") && !has("R") && !has("RY");
    if (!is_grey && !has("R")) throw Error("the OpenEXR image has no channel R, nor Y alone");
    if (!input.isComplete()) throw Error("the OpenEXR image is cut short");

    image.floats.resize(std::size_t(image.size.x) * image.size.y);
    Imf::FrameBuffer buffer;
    add_slices(buffer, window, is_grey ? Names{"Y", "G", "B", "A"} : color_names, image.floats.front());
    input.setFrameBuffer(buffer);
    input.readPixels(window.min.y, window.max.y);

    const glm::mat3 to_rec709 = rec709_from(primaries_of(header));
    parallel_for(image.floats.size(), 1 << 16, [&](std::size_t i) {
        glm::vec4& pixel = image.floats[i];
        pixel = glm::vec4(is_grey ? glm::vec3(pixel.r) : glm::vec3(pixel), pixel.a);
        // A sun that was too bright for halves is stored as infinity.
        pixel = mix(mix(pixel, sign(pixel) * largest_half, isinf(pixel)), glm::vec4(0), isnan(pixel));
        pixel = glm::vec4(to_rec709 * glm::vec3(pixel), pixel.a);
    });
    return image;
}

void write_exr(const Path& path, glm::ivec2 size, std::span<const glm::vec4> rgba, std::span<const glm::vec4> layers) {
    Imf::Header header(size.x, size.y);
    Imf::FrameBuffer buffer;
    add_slices(buffer, header.dataWindow(), color_names, rgba.front());
    if (!layers.empty()) add_slices(buffer, header.dataWindow(), {"N.X", "N.Y", "N.Z", "Z"}, layers.front());
    for (auto slice = buffer.begin(); slice != buffer.end(); ++slice)
        header.channels().insert(slice.name(), Imf::Channel(Imf::FLOAT));
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);
        file.setFrameBuffer(buffer);
        file.writePixels(size.y);
    }
    write_file(path, stream.str());
}

}  // namespace froxel
