#include <algorithm>
#include <array>
#include <charconv>

#include "scene/formats/gltf/document.hpp"

namespace froxel::gltf {
namespace {

std::string decode_base64(std::string_view text) {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> values{};
    values.fill(-1);
    for (std::size_t i = 0; i < alphabet.size(); ++i)
        values[static_cast<unsigned char>(alphabet[i])] = static_cast<int>(i);
    std::string bytes;
    std::uint32_t bits = 0;
    int count = 0;
    for (const unsigned char letter : text.substr(0, text.find('='))) {
        if (values[letter] < 0) throw Error("a data URI is not base64");
        bits = bits << 6U | static_cast<std::uint32_t>(values[letter]);
        if (count += 6; count >= 8) bytes.push_back(static_cast<char>(bits >> (count -= 8)));
    }
    return bytes;
}

std::string percent_decoded(std::string_view uri) {
    std::string bytes;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        std::uint8_t escaped = 0;
        const bool is_escape = uri[i] == '%' && i + 2 < uri.size() &&
                               std::from_chars(&uri[i + 1], &uri[i + 1] + 2, escaped, 16).ptr == &uri[i + 1] + 2;
        bytes.push_back(is_escape ? static_cast<char>(escaped) : uri[i]);
        i += is_escape ? 2 : 0;
    }
    return bytes;
}

std::string decode_data(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) throw Error("a data URI has no comma");
    const std::string_view data = uri.substr(comma + 1);
    if (!lower_case(uri.substr(0, comma)).ends_with("base64")) return percent_decoded(data);
    return data.find('%') == std::string_view::npos ? decode_base64(data) : decode_base64(percent_decoded(data));
}

bool lies_within(const Path& path, const Path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

}  // namespace

std::string read_uri(const Path& scene, std::string uri, Resource kind) {
    std::erase_if(uri, [](char letter) { return letter == '\t' || letter == '\n' || letter == '\r'; });
    uri.erase(uri.find_last_not_of(' ') + 1).erase(0, uri.find_first_not_of(' '));
    if (lower_case(std::string_view(uri).substr(0, 5)) == "data:") return decode_data(uri);
    if (uri.find("://") != std::string::npos) throw Error(in_quotes(uri) + " is a URL; only files are read");
    const std::string name = percent_decoded(uri);
    if (name.find('\0') != std::string::npos) throw Error(in_quotes(uri) + " is not a file's name");

    // A scene that is reached through a link may have its files beside the link, or beside itself.
    const Path real_folder = canonical(scene).parent_path();
    Path path = find_beside(scene.parent_path(), name);
    if (std::error_code ignored; !exists(path, ignored) && is_symlink(scene, ignored))
        path = find_beside(real_folder, name);
    return within(in_quotes(path.string()), [&] {
        checked_file_size(path);
        const Path real = canonical(path);
        if (kind == Resource::buffer && !lies_within(real, real_folder) && extension_of(real) != ".bin")
            throw Error("a buffer outside the scene's folder must be a .bin file");
        return read_file(path);
    });
}

}  // namespace froxel::gltf
