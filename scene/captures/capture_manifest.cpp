#include <algorithm>
#include <format>

#include "base/text/json.hpp"
#include "scene/captures/capture.hpp"

namespace froxel {
namespace {

using nlohmann::json;

// It writes only what differs from a plain capture's look.
json format_look(const CaptureLook& look) {
    json object = json::object();
    if (!look.options.empty()) object["options"] = look.options;
    for (const auto& [index, inputs] : look.materials)
        object["materials"].push_back({{"index", index}, {"inputs", inputs}});
    if (look.built_in.scene) object["demo"] = true;
    if (look.built_in.lamps) object["demo_lamps"] = true;
    if (look.marks_shadows) object["marks_shadows"] = true;
    if (!look.adds_lights) object["adds_lights"] = false;
    if (!look.scene_seconds.empty()) object["scene_seconds"] = look.scene_seconds;
    return object;
}

CaptureLook parse_look(const json& object, std::size_t frames) {
    CaptureLook look{.options = object.value("options", json::object()),
                     .built_in = {object.value("demo", false), object.value("demo_lamps", false)},
                     .marks_shadows = object.value("marks_shadows", false),
                     .adds_lights = object.value("adds_lights", true),
                     .scene_seconds = object.value("scene_seconds", json::array())};
    for (const json& material : object.value("materials", json::array()))
        material.at("inputs").get_to(look.materials[material.at("index")]);
    const auto is_a_time = [](double seconds) { return seconds >= 0 && seconds <= max_frames; };
    if (!look.scene_seconds.empty() &&
        (look.scene_seconds.size() != frames || !std::ranges::all_of(look.scene_seconds, is_a_time)))
        throw Error("'scene_seconds' must have a time for each frame");
    return look;
}

void parse_axes(const json& manifest, CaptureInfo& info) {
    if (manifest.contains("up")) {
        const auto [x, y, z] = manifest["up"].get<std::array<double, 3>>();
        if (!(std::abs(std::hypot(x, y, z) - 1) < 1e-6)) throw Error("'up' must be a unit vector");
        info.up = {x, y, z};
    }
    if (manifest.contains("metres_per_unit"))
        info.metres_per_unit = std::clamp(manifest["metres_per_unit"].get<double>(), 1e-6, 1e6);
    // Version 1 wrote the defaults too, which must not overrule a scene that is opened beside its lights.
    if (info.version > 1 || !info.scene_files.empty()) return;
    if (info.up == glm::dvec3(0, 1, 0)) info.up.reset();
    if (info.metres_per_unit == 1) info.metres_per_unit.reset();
}

}  // namespace

json format_manifest(const CaptureInfo& info, std::size_t frames) {
    json manifest{
        {"format", "froxel-capture"},
        {"version", capture_version},
        {"size", {info.picture.x, info.picture.y}},
        {"method", info.method},
        {"backend", info.backend},
        {"device", info.device},
        {"scene_files", info.scene_files},
        {"first_frame", info.first_frame},
        {"frames", frames},
        {"path_frames", std::max(info.path_frames, info.first_frame + frames)},
        {"grid", info.grid},
        {"fingerprints",
         {{"path", info.path_fingerprint}, {"lights", info.lights_fingerprint}, {"scene", info.scene_fingerprints}}},
        {"look", format_look(info.look)}};
    if (info.aabbs) manifest["aabbs"] = *info.aabbs == AabbFrame::view ? "view" : "world";
    if (info.up) manifest["up"] = {info.up->x, info.up->y, info.up->z};
    if (info.metres_per_unit) manifest["metres_per_unit"] = *info.metres_per_unit;
    return manifest;
}

CaptureInfo parse_manifest(const json& manifest) {
    const int version = manifest.at("version");
    if (version > capture_version) {
        throw Error(
            std::format("the capture has format version {}, and this release reads up to {}; use a newer Froxel",
                        version, capture_version));
    }
    const std::size_t frames = manifest.at("cameras").size();
    const json fingerprints = manifest.value("fingerprints", json::object());
    CaptureInfo info{.version = version,
                     .picture = {manifest.at("size").at(0).get<int>(), manifest.at("size").at(1).get<int>()},
                     .method = manifest.at("method"),
                     .backend = manifest.at("backend"),
                     .device = manifest.at("device"),
                     .scene_files = manifest.at("scene_files"),
                     .first_frame = manifest.at("first_frame").get<std::uint32_t>(),
                     .grid = manifest.value("grid", ""),
                     .path_fingerprint = fingerprints.value("path", ""),
                     .lights_fingerprint = fingerprints.value("lights", ""),
                     .scene_fingerprints = fingerprints.value("scene", json::array()),
                     .look = parse_look(manifest.value("look", json::object()), frames)};
    check_picture(info.picture);
    info.path_frames = std::max(manifest.value("path_frames", std::size_t{0}), info.first_frame + frames);
    if (info.path_frames > std::max(max_frames, info.first_frame + frames))
        throw Error(std::format("its path's frames are past the limit of {}", max_frames));
    if (manifest.contains("aabbs")) info.aabbs = manifest["aabbs"] == "view" ? AabbFrame::view : AabbFrame::world;
    parse_axes(manifest, info);
    return info;
}

}  // namespace froxel
