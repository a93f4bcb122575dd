#include "scene/formats/materialx/graph.hpp"

#include <algorithm>
#include <charconv>
#include <format>
#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/matrix_transform_2d.hpp>

#include "base/input_file.hpp"
#include "scene/formats/images/decode.hpp"

namespace froxel::materialx {
namespace {

constexpr int most_visits = 2000;  // A material of 41 inputs needs far fewer, so this ends only a cycle.
constexpr int most_links = 64;

std::string_view text_of(pugi::xml_node node, const char* attribute) { return node.attribute(attribute).value(); }

// Returns the attribute of the node, or of the nearest ancestor that has it.
std::string_view inherited(pugi::xml_node node, const char* attribute) {
    while (!node.empty() && node.attribute(attribute).empty()) node = node.parent();
    return text_of(node, attribute);
}

pugi::xml_node child_named(pugi::xml_node parent, std::string_view name) {
    return parent.find_child([&](pugi::xml_node child) { return text_of(child, "name") == name; });
}

bool is_port(pugi::xml_node node) {
    return node.name() == std::string_view("input") || node.name() == std::string_view("output");
}

bool is_color(pugi::xml_node node) { return text_of(node, "type").starts_with("color"); }

int width_of(pugi::xml_node node) {
    const std::string_view type = text_of(node, "type");
    return type.size() > 1 && type.back() >= '2' && type.back() <= '4' ? type.back() - '0' : 1;
}

glm::vec4 numbers_of(pugi::xml_node port) {
    const std::string_view text = text_of(port, "value");
    if (text == "true" || text == "false") return glm::vec4(text == "true" ? 1 : 0);
    glm::vec4 value(0, 0, 0, 1);
    int count = 0;
    constexpr std::string_view separators = ", \t\r\n";
    for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string_view::npos; ++count) {
        const std::size_t end = std::min(text.find_first_of(separators, at), text.size());
        double number = 0;
        const auto parsed = std::from_chars(text.data() + at + (text[at] == '+' ? 1 : 0), text.data() + end, number);
        if (parsed.ec != std::errc() || parsed.ptr != text.data() + end || !(std::abs(number) < 1e30))
            throw Error(in_quotes(text) + " is not made of finite numbers");
        if (count < 4) value[count] = static_cast<float>(number);
        at = end;
    }
    if (count != width_of(port)) {
        throw Error(std::format("{} has {} numbers, but the type {} has {}", in_quotes(text), count,
                                in_quotes(text_of(port, "type")), width_of(port)));
    }
    return count == 1 ? glm::vec4(value.x) : value;
}

// Returns what a port's `unit` multiplies it by, to give degrees or lengths in a unit of so many metres.
float unit_scale(pugi::xml_node port, double metres_per_unit) {
    static const std::map<std::string_view, double> metres{
        {"nanometer", 1e-9},  {"micron", 1e-6},   {"micrometer", 1e-6}, {"millimeter", 1e-3},
        {"centimeter", 1e-2}, {"inch", 0.0254},   {"foot", 0.3048},     {"yard", 0.9144},
        {"meter", 1},         {"kilometer", 1e3}, {"mile", 1609.344}};
    const std::string_view unit = text_of(port, "unit");
    if (unit.empty() || unit == "degree") return 1;
    if (unit == "radian") return glm::degrees(1.0F);
    if (!metres.contains(unit)) throw Error("there is no unit " + in_quotes(unit));
    return static_cast<float>(metres.at(unit) / metres_per_unit);
}

bool is_set(pugi::xml_node port) {
    return std::ranges::any_of(std::array{"value", "nodename", "nodegraph", "interfacename", "output"},
                               [&](const char* attribute) { return !text_of(port, attribute).empty(); });
}

// Exporters spell out defaults, and these change nothing in a still picture.
bool is_inert(pugi::xml_node port) {
    const std::string_view name = text_of(port, "name");
    if (name == "space")
        return text_of(port, "value") == "tangent" || port.parent().name() != std::string_view("normalmap");
    return name == "default" || name == "frameoffset" || name == "frameendaction" || name == "note";
}

Signal mapped(Signal signal, const glm::mat4& matrix, const glm::vec4& offset = glm::vec4(0)) {
    signal.from_texel = matrix * signal.from_texel;
    signal.constant = matrix * signal.constant + offset;
    return signal;
}

Signal scaled(const Signal& signal, const glm::vec4& by, const glm::vec4& offset = glm::vec4(0)) {
    glm::mat4 matrix(1);
    for (int i = 0; i < 4; ++i) matrix[i][i] = by[i];
    return mapped(signal, matrix, offset);
}

Signal channel_of(const Signal& signal, int channel) {
    glm::mat4 matrix(0);
    matrix[std::clamp(channel, 0, 3)] = glm::vec4(1);
    return mapped(signal, matrix);
}

// Applies the `channels` of a connection, which MaterialX had until 1.38.
Signal swizzled(const Signal& signal, std::string_view channels) {
    if (channels.empty()) return signal;
    if (channels.size() > 4 || channels.find_first_not_of("rgbaxyzw01") != std::string_view::npos)
        throw Error(in_quotes(channels) + " does not name channels");
    glm::mat4 matrix(0);
    glm::vec4 offset(0);
    for (int to = 0; to < 4; ++to) {
        const char letter = channels[std::min<std::size_t>(to, channels.size() - 1)];
        const std::size_t from = std::string_view("rgbaxyzw").find(letter);
        if (from != std::string_view::npos) matrix[static_cast<int>(from % 4)][to] = 1;
        if (letter == '1') offset[to] = 1;
    }
    return mapped(signal, matrix, offset);
}

}  // namespace

std::string describe(pugi::xml_node node) {
    return std::format("<{}> {}", std::string_view(node.name()).substr(0, 60), in_quotes(text_of(node, "name")));
}

pugi::xml_node source_of(pugi::xml_node port) {
    for (int link = 0; link < most_links && is_port(port); ++link) {
        // A node's inputs name its siblings, and a graph's outputs name its children.
        const pugi::xml_node scope = port.name() == std::string_view("input") ? port.parent().parent() : port.parent();
        const auto follow = [&](pugi::xml_node parent, const char* attribute) {
            const pugi::xml_node found = child_named(parent, text_of(port, attribute));
            if (found.empty())
                throw Error(std::format("there is no {} {}", attribute, in_quotes(text_of(port, attribute))));
            return found;
        };
        if (!text_of(port, "nodename").empty()) return follow(scope, "nodename");
        if (!text_of(port, "nodegraph").empty()) {
            const pugi::xml_node graph = follow(port.root().first_child(), "nodegraph");
            port = text_of(port, "output").empty() ? graph.child("output") : follow(graph, "output");
        } else if (!text_of(port, "interfacename").empty()) {
            port = follow(scope, "interfacename");
        } else if (!text_of(port, "output").empty()) {
            port = follow(scope, "output");
        } else {
            return port;
        }
    }
    if (is_port(port)) throw Error("its connections form a cycle");
    return port;
}

pugi::xml_node Graph::port_of(pugi::xml_node node, const char* name) {
    read_nodes_.insert(node);
    return *read_ports_.insert(child_named(node, name)).first;
}

void Graph::report_omissions() {
    for (const pugi::xml_node node : read_nodes_) {
        for (const pugi::xml_node port : node.children("input")) {
            if (read_ports_.contains(port) || !is_set(port) || is_inert(port)) continue;
            omissions_.add("leaving out these inputs",
                           std::format("{} of {}", in_quotes(text_of(port, "name")), describe(node)));
        }
    }
    omissions_.report(scene_->warnings);
}

glm::vec4 Graph::parse_value(pugi::xml_node port) const {
    const glm::vec4 value = numbers_of(port);
    return is_color(port) ? glm::vec4(ColorSpace::named(inherited(port, "colorspace")).to_rec709(value), value.a)
                          : value * unit_scale(port, metres_per_unit_);
}

std::string_view Graph::word(pugi::xml_node node, const char* name) {
    return text_of(source_of(port_of(node, name)), "value");
}

Wrap Graph::wrap_of(pugi::xml_node node, const char* name) {
    const std::string_view mode = word(node, name);
    if (mode == "constant")
        omissions_.add("reading the address mode 'constant' as 'clamp' in these nodes", describe(node));
    if (mode == "clamp" || mode == "constant") return Wrap::clamp;
    return mode == "mirror" ? Wrap::mirror : Wrap::repeat;
}

// NOLINTBEGIN(misc-no-recursion): most_visits bounds it.
std::optional<Signal> Graph::value_of(pugi::xml_node port) {
    if (port.parent().name() == std::string_view("open_pbr_surface")) {
        visits_ = 0;
        metres_per_unit_ = text_of(port, "name") == "thin_film_thickness" ? 1e-6 : 1;
    }
    const pugi::xml_node source = source_of(port);
    if (source.empty() || (is_port(source) && text_of(source, "value").empty())) return std::nullopt;
    return swizzled(is_port(source) ? Signal{.constant = parse_value(source)} : evaluate(source),
                    text_of(port, "channels"));
}

Signal Graph::input(pugi::xml_node node, const char* name, float absent) {
    return value_of(port_of(node, name)).value_or(Signal{.constant = glm::vec4(absent)});
}

glm::vec4 Graph::constant(pugi::xml_node node, const char* name, float absent) {
    const Signal signal = input(node, name, absent);
    if (signal.texture >= 0) throw Error(std::format("the input '{}' of {} must be a constant", name, describe(node)));
    return signal.constant;
}

Signal Graph::evaluate(pugi::xml_node node) {
    if (++visits_ > most_visits) throw Error(describe(node) + " is in a cycle, or in a graph that is too large");
    const std::string_view kind = node.name();
    if (kind == "constant") return input(node, "value", 0);
    if (kind == "dot" || kind == "convert" || kind == "normalize") return input(node, "in", 0);
    if (kind == "image" || kind == "tiledimage") return image(node);
    if (kind == "normalmap") return normal_map(node);
    if (kind == "normal") return {.constant = {0, 0, 1, 0}};
    if (kind == "tangent") return {.constant = {1, 0, 0, 0}};
    if (kind == "extract") return channel_of(input(node, "in", 0), static_cast<int>(constant(node, "index", 0).x));
    if (kind == "invert") return scaled(input(node, "in", 0), glm::vec4(-1), constant(node, "amount", 1));
    if (kind == "add" || kind == "subtract" || kind == "multiply" || kind == "divide" || kind == "mix")
        return arithmetic(node);
    throw Error(std::format("the node {} is not supported", describe(node)));
}

Signal Graph::arithmetic(pugi::xml_node node) {
    const std::string_view kind = node.name();
    const bool is_mix = kind == "mix";
    const Signal a = input(node, is_mix ? "bg" : "in1", 0);
    const Signal b = input(node, is_mix ? "fg" : "in2", kind == "multiply" || kind == "divide" ? 1 : 0);
    const Signal share = is_mix ? input(node, "mix", 0) : Signal{};
    if (int{a.texture >= 0} + int{b.texture >= 0} + int{share.texture >= 0} > 1 || (kind == "divide" && b.texture >= 0))
        throw Error(std::format("{} must have one image at most, and may not divide by it", describe(node)));
    if (share.texture >= 0) return scaled(share, b.constant - a.constant, a.constant);
    if (kind == "multiply") return a.texture >= 0 ? scaled(a, b.constant) : scaled(b, a.constant);
    if (kind == "divide") return scaled(a, mix(1.0F / b.constant, glm::vec4(0), equal(b.constant, glm::vec4(0))));
    const glm::vec4 of_a = 1.0F - share.constant;
    const glm::vec4 of_b = is_mix ? share.constant : glm::vec4(kind == "add" ? 1 : -1);
    return a.texture >= 0 ? scaled(a, of_a, of_b * b.constant) : scaled(b, of_b, of_a * a.constant);
}

Signal Graph::normal_map(pugi::xml_node node) {
    for (const char* axis : {"normal", "tangent", "bitangent"}) {  // The mesh's own are used in any case.
        if (source_of(child_named(node, axis)).name() == std::string_view(axis)) port_of(node, axis);
    }
    const glm::vec4 scale(glm::vec2(constant(node, "scale", 1)), 1, 0);
    return scaled(value_of(port_of(node, "in")).value_or(Signal{.constant = {0.5, 0.5, 1, 0}}), 2.0F * scale, -scale);
}

// Only `uv_set` and `from_uv` of the result count.
Signal Graph::coordinates(pugi::xml_node node, const char* name) {
    const pugi::xml_node source = source_of(port_of(node, name));
    const std::string_view kind = source.name();
    if (source.empty() || is_port(source)) return {};
    if (++visits_ > most_visits) throw Error(describe(source) + " is in a cycle, or in a graph that is too large");
    if (kind == "texcoord") {
        const float index = constant(source, "index", 0).x;
        if (index != 0 && index != 1) throw Error(describe(source) + " must have the index 0 or 1");
        return {.uv_set = static_cast<std::uint32_t>(index)};
    }
    if (kind == "geompropvalue") {
        const std::string set = lower_case(word(source, "geomprop"));
        if (set != "st" && set != "st0" && set != "uv" && set != "uv0" && set != "uvmap")
            omissions_.add("using the first UV set for these properties", in_quotes(word(source, "geomprop")));
        return {};
    }
    if (kind != "multiply" && kind != "add" && kind != "place2d")
        throw Error(std::format("the node {} is not supported for texture coordinates", describe(source)));

    Signal signal = coordinates(source, kind == "place2d" ? "texcoord" : "in1");
    const auto pair = [&](const char* input_name, float absent) {
        return glm::vec2(constant(source, input_name, absent));
    };
    const glm::mat3 one(1);
    glm::mat3 step = kind == "add" ? translate(one, pair("in2", 0)) : scale(one, pair("in2", 1));
    if (kind == "place2d") {
        const glm::mat3 shrunk = scale(one, 1.0F / pair("scale", 1));
        const glm::mat3 turned = rotate(one, -glm::radians(pair("rotate", 0).x));
        const glm::mat3 moved = translate(one, -pair("offset", 0));
        step = translate(one, pair("pivot", 0)) *
               (pair("operationorder", 0).x == 0 ? moved * turned * shrunk : shrunk * turned * moved) *
               translate(one, -pair("pivot", 0));
    }
    signal.from_uv = step * signal.from_uv;
    return signal;
}

Signal Graph::image(pugi::xml_node node) {
    const pugi::xml_node file = source_of(port_of(node, "file"));
    if (text_of(file, "value").empty()) return input(node, "default", 0);
    const std::string name = std::string(inherited(file, "fileprefix")) + std::string(text_of(file, "value"));
    const ColorSpace space = ColorSpace::named(is_color(node) ? inherited(file, "colorspace") : "");

    Signal signal = coordinates(node, "texcoord");
    // This follows MaterialX's own definition of <tiledimage>.
    const glm::vec2 repeats =
        glm::vec2(constant(node, "realworldtilesize", 1)) / glm::vec2(constant(node, "realworldimagesize", 1));
    if (any(isinf(repeats)) || any(isnan(repeats))) throw Error(describe(node) + " has a realworldimagesize of 0");
    signal.from_uv = scale(translate(scale(glm::mat3(1), repeats), -glm::vec2(constant(node, "uvoffset", 0))),
                           glm::vec2(constant(node, "uvtiling", 1))) *
                     signal.from_uv;
    if (word(node, "filtertype") == "cubic")
        omissions_.add("reading the filter 'cubic' as 'linear' in these nodes", describe(node));
    const Texture texture{.is_pixelated = word(node, "filtertype") == "closest",
                          .wrap = {wrap_of(node, "uaddressmode"), wrap_of(node, "vaddressmode")}};
    const Path path = find_beside(folder_, name);
    try {
        signal.texture = add_texture(path, space, texture);
    } catch (const std::exception& error) {
        scene_->warnings.push_back(
            std::format("leaving out a texture: {}: {}", in_quotes(path.string()), cause_of(error)));
        throw MissingImage();
    }
    signal.from_texel = glm::mat4(glm::mat3(rec709_from(space.primaries)));
    return scaled(width_of(node) == 1 ? channel_of(signal, 0) : signal, glm::vec4(unit_scale(file, metres_per_unit_)));
}
// NOLINTEND(misc-no-recursion)

// A device undoes the sRGB curve of bytes as it samples them. Any other is undone here.
int Graph::add_texture(const Path& path, const ColorSpace& space, Texture texture) {
    const std::pair key(path, space.gamma);
    if (!images_.contains(key)) {
        Image image = decode_image(read_file(path));
        const bool is_ready = space.gamma == 1 || (space.gamma == ColorSpace::srgb_curve && image.floats.empty());
        images_[key] = static_cast<std::uint32_t>(scene_->images.size());
        scene_->images.push_back(is_ready ? std::move(image) : linearised(std::move(image), space));
    }
    texture.image = images_[key];
    texture.is_srgb = space.gamma == ColorSpace::srgb_curve;
    scene_->textures.push_back(texture);
    return static_cast<int>(scene_->textures.size() - 1);
}

}  // namespace froxel::materialx
