#include "scene/formats/gltf/document.hpp"

#include <meshoptimizer.h>

#include <algorithm>

namespace froxel::gltf {
namespace {

constexpr std::size_t most_unbacked_elements = 1 << 24;  // This limits an accessor with no buffer view.
constexpr std::size_t most_meshopt_ratio = 4096;         // Its codecs stay near 1000 even on zeros.

constexpr std::size_t glb_header_bytes = 12;

struct Chunk {
    std::string_view type;
    std::string_view bytes;
};

Chunk take_chunk(std::string_view& rest) {
    const std::size_t length = rest.size() < 8 ? 0 : load<std::uint32_t>(&rest.front());
    if (8 + length > rest.size()) throw Error("the GLB is cut short");
    const Chunk chunk{rest.substr(4, 4), rest.substr(8, length)};
    rest.remove_prefix(8 + length);
    return chunk;
}

void check_version(const json& asset) {
    if (!asset.value("version", "").starts_with("2.")) throw Error("not a glTF 2 file");
    if (const std::string least = asset.value("minVersion", "2.0"); least != "2.0" && !least.starts_with("1."))
        throw Error(std::format("it needs version {} of glTF, and only 2.0 is read", in_quotes(least)));
}

// Where the elements of an accessor, or of its sparse part, lie.
struct Elements {
    std::string_view bytes;
    std::size_t component_type = 0;
    std::size_t components = 1;
    std::size_t count = 0;
    std::size_t stride = 0;  // It is 0 when they are packed.
    bool normalized = false;
    float absent = 1;  // Components that they lack get this value.
};

template <class Stored, class Number>
std::vector<Number> convert(const Elements& from, std::size_t width) {
    const std::size_t size = from.components * sizeof(Stored);
    const std::size_t stride = from.stride == 0 ? size : from.stride;
    if (stride < size || stride > 256) throw Error("its stride does not fit its elements");
    if (from.count > 0 && (from.count - 1) * stride + size > from.bytes.size())
        throw Error("it reaches past its buffer view");
    std::vector<Number> to(from.count * width, static_cast<Number>(from.absent));
    for (std::size_t i = 0; i < from.count; ++i) {
        for (std::size_t component = 0; component < std::min(width, from.components); ++component) {
            auto value = static_cast<Number>(load<Stored>(&from.bytes[i * stride + component * sizeof(Stored)]));
            if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Number>) {
                if (from.normalized)
                    value = std::max(value / static_cast<Number>(std::numeric_limits<Stored>::max()), -1.0F);
            }
            to[i * width + component] = value;
        }
    }
    return to;
}

template <class Number>
std::vector<Number> decode(const Elements& from, std::size_t width) {
    if (from.component_type == 5121) return convert<std::uint8_t, Number>(from, width);
    if (from.component_type == 5123) return convert<std::uint16_t, Number>(from, width);
    if (from.component_type == 5125) return convert<std::uint32_t, Number>(from, width);
    if constexpr (std::is_floating_point_v<Number>) {
        if (from.component_type == 5120) return convert<std::int8_t, Number>(from, width);
        if (from.component_type == 5122) return convert<std::int16_t, Number>(from, width);
        if (from.component_type == 5126) return convert<float, Number>(from, width);
    }
    throw Error(std::format("componentType {} is not allowed here", from.component_type));
}

std::string_view from_offset(std::string_view bytes, const json& object) {
    return bytes.substr(std::min(whole(object, "byteOffset", 0), bytes.size()));
}

}  // namespace

const json& member(const json& object, const char* key) {
    static const json nothing = json::object();
    return object.contains(key) ? object[key] : nothing;
}

const json& extension(const json& object, const char* name) { return member(member(object, "extensions"), name); }

std::size_t whole(const json& value) {
    const auto number = value.get<std::size_t>();
    if (number >= std::size_t{1} << 40) throw Error("must be a whole number below 2^40");
    return number;
}

std::size_t whole(const json& object, const char* key, std::optional<std::size_t> absent) {
    if (object.contains(key)) return within(key, [&] { return whole(object[key]); });
    if (!absent) throw Error(std::format("'{}' is missing", key));
    return *absent;
}

Document::Document(const InputFile& file) : path_(file.path()) {
    std::string_view text = file.bytes();
    if (text.starts_with("glTF")) {
        if (text.size() < glb_header_bytes || load<std::uint32_t>(&text[4]) != 2)
            throw Error("only version 2 of GLB is read");
        std::string_view rest = text.substr(glb_header_bytes);
        const Chunk first = take_chunk(rest);
        if (first.type != "JSON") throw Error("the GLB does not start with its JSON");
        text = first.bytes.substr(0, first.bytes.find_last_not_of('\0') + 1);  // Old exporters pad it with zeros.
        // What follows the length in the header is no part of the GLB.
        const std::size_t length = load<std::uint32_t>(&file.bytes()[8]);
        while (!glb_chunk_ && rest.size() >= 8 && file.bytes().size() - rest.size() != length) {
            if (const Chunk chunk = take_chunk(rest); chunk.type.starts_with("BIN")) glb_chunk_ = chunk.bytes;
        }
    }
    root_ = parse_json(text);
    check_version(member(root_, "asset"));
}

const json& Document::item(const char* array, std::size_t index) const {
    const json& items = member(root_, array);
    if (!items.is_array() || index >= items.size()) throw Error(std::format("there is no {}[{}]", array, index));
    return items[index];
}

std::string Document::label(const char* array, std::size_t index) const {
    const json& name = member(item(array, index), "name");
    return name.is_string() ? in_quotes(name.get<std::string>()) : std::format("{}[{}]", array, index);
}

std::string_view Document::resource(const std::string& uri, Resource kind) {
    return storage_.emplace_back(read_uri(path_, uri, kind));
}

std::string_view Document::buffer_range(const json& range) {
    const std::size_t index = whole(range, "buffer");
    if (!buffers_.contains(index)) {
        buffers_[index] = with("buffers", index, [&](const json& buffer) {
            if (buffer.contains("uri")) return resource(buffer["uri"], Resource::buffer);
            if (index != 0 || !glb_chunk_) throw Error("it has no uri, and is not a GLB's own buffer");
            return *glb_chunk_;
        });
    }
    const std::string_view rest = from_offset(buffers_[index], range);
    if (whole(range, "byteLength") > rest.size()) throw Error("it reaches past the end of its buffer");
    return rest.substr(0, whole(range, "byteLength"));
}

std::string_view Document::decompress(const json& meshopt) {
    const std::string_view source = buffer_range(meshopt);
    const std::size_t count = whole(meshopt, "count");
    const std::size_t stride = whole(meshopt, "byteStride");
    const std::string mode = meshopt.at("mode");
    const std::string filter = meshopt.value("filter", "NONE");
    if (mode != "ATTRIBUTES" && mode != "TRIANGLES" && mode != "INDICES")
        throw Error("there is no mode " + in_quotes(mode));
    const bool stride_fits =
        mode == "ATTRIBUTES" ? stride > 0 && stride % 4 == 0 && stride <= 256 : stride == 2 || stride == 4;
    if (!stride_fits || (mode == "TRIANGLES" && count % 3 != 0) ||
        count * stride > most_meshopt_ratio * source.size()) {
        throw Error("its count and stride do not fit its compressed data");
    }
    std::string& bytes = storage_.emplace_back(count * stride, '\0');
    auto* codec = meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") codec = meshopt_decodeIndexBuffer;
    if (mode == "INDICES") codec = meshopt_decodeIndexSequence;
    if (codec(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(source.data()), source.size()) != 0)
        throw Error("its compressed data is damaged");
    if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterOct(bytes.data(), count, stride);
    } else if (filter == "COLOR" && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterColor(bytes.data(), count, stride);
    } else if (filter == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(bytes.data(), count, stride);
    } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    } else if (filter != "NONE") {
        throw Error(std::format("the filter {} does not fit a stride of {}", in_quotes(filter), stride));
    }
    return bytes;
}

std::string_view Document::buffer_view(std::size_t index) {
    if (!views_.contains(index)) {
        views_[index] = with("bufferViews", index, [&](const json& view) {
            for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
                if (!extension(view, name).empty()) return decompress(extension(view, name));
            }
            return buffer_range(view);
        });
    }
    return views_[index];
}

template <class Number>
std::vector<Number> Document::read_accessor(const json& accessor, std::size_t width, float absent) {
    const std::string wanted = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : std::format("VEC{}", width);
    const std::string type = accessor.at("type");
    const std::size_t components = width == 4 && type == "VEC3" ? 3 : width;
    if (components == width && type != wanted) throw Error(std::format("its type must be {} here", wanted));
    const auto bytes_of = [this](const json& object) {
        return from_offset(buffer_view(whole(object, "bufferView")), object);
    };
    Elements elements{.component_type = whole(accessor, "componentType"),
                      .components = components,
                      .count = whole(accessor, "count"),
                      .normalized = accessor.value("normalized", false),
                      .absent = absent};
    std::vector<Number> values;
    if (accessor.contains("bufferView")) {
        elements.bytes = bytes_of(accessor);
        elements.stride = whole(item("bufferViews", whole(accessor, "bufferView")), "byteStride", 0);
        values = decode<Number>(elements, width);
    } else {
        if (elements.count > most_unbacked_elements)
            throw Error(std::format("with no buffer view, its count is limited to {}", most_unbacked_elements));
        values.resize(elements.count * width);
        for (std::size_t i = components; components < width && i < values.size(); i += width)
            values[i] = static_cast<Number>(absent);
    }
    if (!accessor.contains("sparse")) return values;

    const json& sparse = accessor["sparse"];
    elements.count = whole(sparse, "count");
    elements.bytes = bytes_of(sparse.at("values"));
    elements.stride = 0;
    const std::vector<Number> changes = decode<Number>(elements, width);
    const auto places = decode<std::uint32_t>({.bytes = bytes_of(sparse.at("indices")),
                                               .component_type = whole(sparse["indices"], "componentType"),
                                               .count = elements.count},
                                              1);
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (places[i] >= values.size() / width) throw Error("a sparse index is past its count");
        std::copy_n(&changes[i * width], width, &values[places[i] * width]);
    }
    return values;
}

std::vector<float> Document::floats(std::size_t accessor, std::size_t width, float absent) {
    return with("accessors", accessor, [&](const json& object) { return read_accessor<float>(object, width, absent); });
}

std::vector<std::uint32_t> Document::indices(std::size_t accessor) {
    return with("accessors", accessor, [&](const json& object) { return read_accessor<std::uint32_t>(object, 1, 0); });
}

}  // namespace froxel::gltf
