#include <algorithm>
#include <format>
#include <iostream>
#include <set>

#include "base/text/json.hpp"
#include "cli/occupancy.hpp"
#include "cli/options.hpp"
#include "scene/captures/capture.hpp"
#include "setup/loading.hpp"

namespace froxel::cli {
namespace {

using Json = nlohmann::ordered_json;

// Where lights move, each count is the fullest frame's.
void add_lights(Json& facts, const Lights& lights) {
    const auto raise = [&](const char* key, std::size_t count) {
        facts[key] = std::max(facts.value(key, std::size_t{0}), count);
    };
    raise("lights", lights.size());
    raise("spot_lights", std::ranges::count(lights, LightType::spot, &Light::type));
    raise("rect_lights", std::ranges::count(lights, LightType::rect, &Light::type));
}

void add_capture(Json& facts, const Path& path, std::uint32_t cap) {
    CaptureReader capture(path);
    const CaptureInfo& info = capture.info();
    Occupancy occupancy;
    for (std::size_t frame = 0; frame < capture.cameras().size(); ++frame) {
        const auto lights = capture.lights(frame);
        if (frame == 0 || info.lights_move) add_lights(facts, *lights);
        const auto [edges, lists] = capture.frame(frame, lights->size());
        if (frame == 0)
            facts["grid"] = std::format("{}x{}x{}", edges.x.size() - 1, edges.y.size() - 1, edges.depths.size() - 1);
        occupancy.add(lists);
    }
    facts.update(Json{{"frames", capture.cameras().size()},
                      {"first_frame", info.first_frame},
                      {"size", {info.picture.x, info.picture.y}},
                      {"method", info.method},
                      {"backend", info.backend},
                      {"device", info.device},
                      {"scene_files", info.scene_files}});
    facts.update(occupancy.facts(cap));
}

void add_inputs(Json& facts, const Inputs& inputs) {
    const Scene& scene = inputs.scene;
    for (std::size_t frame = inputs.first_frame;
         frame < (inputs.still_lights ? inputs.first_frame + 1 : inputs.end_frame); ++frame)
        add_lights(facts, *inputs.lights_at(frame, scene.lights));
    facts.update(Json{{"triangles", scene.triangle_count()},
                      {"points", scene.point_count()},
                      {"frames", inputs.held_frames().size()}});
    if (inputs.scene_files.empty()) return;
    std::set<std::uint32_t> materials;
    for (const Instance& instance : scene.instances) materials.insert(scene.material_of(instance));
    facts.update(Json{{"directional_lights", scene.distant_lights.size()},
                      {"cameras", scene.cameras.size()},
                      {"instances", scene.instances.size()},
                      {"materials", materials.size()},
                      {"images", scene.images.size()},
                      {"up", {inputs.up.x, inputs.up.y, inputs.up.z}},
                      {"metres_per_unit", inputs.metres_per_unit}});
    if (const Bounds& box = inputs.scene_bounds; !box.is_empty()) {
        facts["bounds"] = {{box.low.x, box.low.y, box.low.z}, {box.high.x, box.high.y, box.high.z}};
    }
}

}  // namespace

int inspect(const Options& options) {
    Json facts{{"triangles", 0}, {"points", 0}, {"lights", 0}, {"frames", 1}};
    if (options.input.paths.size() == 1 &&
        input_format(options.input.paths.front(), options.input) == FileFormat::capture) {
        add_capture(facts, options.input.paths.front(), options.inspected_cap);
    } else {
        const Inputs inputs = load_inputs(options.input, Purpose::facts);
        inputs.print_warnings();
        add_inputs(facts, inputs);
    }
    const auto text_of = [](const Json& value, int indent) {
        return value.dump(indent, ' ', false, Json::error_handler_t::replace);
    };
    if (options.as_json) {
        std::cout << text_of(facts, 2) << '\n';
        return 0;
    }
    for (const auto& [key, value] : facts.items()) {
        if (key == "histogram" || key == "caps") continue;
        std::string name = key;
        std::ranges::replace(name, '_', ' ');
        const std::string text = text_of(value, -1);
        std::cout << std::format("{:<22}{}\n", name, value.is_string() ? text.substr(1, text.size() - 2) : text);
    }
    if (facts.contains("histogram")) std::cout << Occupancy::tables(facts);
    return 0;
}

}  // namespace froxel::cli
