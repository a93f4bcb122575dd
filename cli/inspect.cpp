#include <algorithm>
#include <format>
#include <iostream>
#include <numeric>
#include <set>

#include "base/text/json.hpp"
#include "cli/options.hpp"
#include "scene/captures/capture.hpp"
#include "setup/loading.hpp"

namespace froxel::cli {
namespace {

using Json = nlohmann::ordered_json;

// Describes the lengths of the lists, and what `cap` would lose of them. A cap of 0 stands for each of the usual ones.
Json occupancy_facts(std::span<const std::uint64_t> cells_by_length, std::uint32_t cap) {
    const std::size_t longest = cells_by_length.size() - 1;
    const auto cells_between = [&](std::size_t least, std::size_t most) {
        const auto lengths = cells_by_length.first(std::min(most, longest) + 1).subspan(std::min(least, longest + 1));
        return std::reduce(lengths.begin(), lengths.end());
    };
    const auto pairs_past = [&](std::size_t kept) {
        std::uint64_t pairs = 0;
        for (std::size_t length = kept; length <= longest; ++length) pairs += (length - kept) * cells_by_length[length];
        return pairs;
    };
    const std::uint64_t occupied = cells_between(1, longest);
    const auto percentile = [&](double share) {
        std::size_t length = 0;
        for (double below = 0; below < share * double(occupied);) below += double(cells_by_length[++length]);
        return length;
    };
    Json facts{{"pairs", pairs_past(0)},
               {"cells", cells_between(0, longest)},
               {"occupied_cells", occupied},
               {"mean_occupied_list", std::round(100 * double(pairs_past(0)) / std::max(double(occupied), 1.0)) / 100},
               {"median_occupied_list", percentile(0.5)},
               {"p99_occupied_list", percentile(0.99)},
               {"longest_list", longest}};
    for (std::size_t least = 0; least <= longest; least = std::max<std::size_t>(2 * least, 1)) {
        const std::size_t most = least == 0 ? 0 : 2 * least - 1;
        facts["histogram"].push_back({{"from", least}, {"to", most}, {"cells", cells_between(least, most)}});
    }
    for (const std::size_t each : cap != 0 ? std::vector<std::size_t>{cap} : std::vector<std::size_t>{32, 64, 128, 256})
        facts["caps"].push_back(
            {{"cap", each}, {"cells_over", cells_between(each + 1, longest)}, {"pairs_lost", pairs_past(each)}});
    return facts;
}

// Draws the histogram and the caps of those facts for a terminal.
std::string occupancy_tables(const Json& facts) {
    constexpr double bar_width = 40;
    std::string text = "\nlights in a cell        cells\n";
    double most = 1;
    for (const Json& row : facts["histogram"])
        most = row["from"] == 0 ? most : std::max(most, row["cells"].get<double>());
    for (const Json& row : facts["histogram"]) {
        const std::string lengths = row["from"].dump() + (row["from"] == row["to"] ? "" : " to " + row["to"].dump());
        const auto bar =
            static_cast<std::size_t>(row["from"] == 0 ? 0 : std::ceil(bar_width * row["cells"].get<double>() / most));
        text += std::format("{:>16} {:>12} {}\n", lengths, row["cells"].dump(), std::string(bar, '#'));
    }
    text += "\n             cap   cells over   pairs lost\n";
    for (const Json& row : facts["caps"]) {
        text += std::format("{:>16} {:>12} {:>12} ({:.2f}%)\n", row["cap"].dump(), row["cells_over"].dump(),
                            row["pairs_lost"].dump(),
                            100 * row["pairs_lost"].get<double>() / std::max(facts["pairs"].get<double>(), 1.0));
    }
    return text;
}

// Where lights move, each count is that of the fullest frame.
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
    std::vector<std::uint64_t> cells_by_length{0};
    for (std::size_t frame = 0; frame < capture.cameras().size(); ++frame) {
        const auto lights = capture.lights(frame);
        if (frame == 0 || info.lights_move) add_lights(facts, *lights);
        const auto [edges, lists] = capture.frame(frame, lights->size());
        if (frame == 0)
            facts["grid"] = std::format("{}x{}x{}", edges.x.size() - 1, edges.y.size() - 1, edges.depths.size() - 1);
        for (std::size_t cell = 0; cell < edges.cell_count(); ++cell) {
            const std::size_t length = lists.of(cell).size();
            if (length >= cells_by_length.size()) cells_by_length.resize(length + 1);
            ++cells_by_length[length];
        }
    }
    facts.update(Json{{"frames", capture.cameras().size()},
                      {"first_frame", info.first_frame},
                      {"size", {info.picture.x, info.picture.y}},
                      {"method", info.method},
                      {"backend", info.backend},
                      {"device", info.device},
                      {"scene_files", info.scene_files}});
    facts.update(occupancy_facts(cells_by_length, cap));
}

void add_inputs(Json& facts, const Inputs& inputs) {
    const Scene& scene = inputs.scene;
    const std::size_t end = inputs.still_lights ? inputs.frames.first + 1 : inputs.frames.end;
    for (std::size_t frame = inputs.frames.first; frame < end; ++frame)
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
    if (facts.contains("histogram")) std::cout << occupancy_tables(facts);
    return 0;
}

}  // namespace froxel::cli
