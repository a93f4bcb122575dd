// The reports for programs: JSON, and the same results as CSV.

#include <algorithm>
#include <format>

#include "base/text/json.hpp"
#include "bench/results.hpp"
#include "bench/workloads.hpp"
#include "builder/device_binner.hpp"

namespace froxel {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimingOptions, samples, cold_cache, thorough, shared_kib)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BenchSetup, families, counts, sizes, orders, cells, grids, methods, backends, inputs,
                                   camera, picture, seed, seeds, cameras, timing, with_shading)

namespace {

using Json = nlohmann::ordered_json;

Json result_of(const BenchResults& results, const BenchCase& each, const Measurement& measurement) {
    const auto measured = [&](auto value) { return measurement.skipped.empty() ? Json(value) : Json(); };
    const Summary time = measurement.kernel_us();
    Json handover_us;
    for (const Handover& handover : results.handovers) {
        if (handover.route == measurement.route && handover.batch == 1) handover_us = handover.us_per_frame;
    }
    const auto cameras = std::ranges::find(each.camera_timings, measurement.route, &CameraTiming::route);
    const bool has_cameras = cameras != each.camera_timings.end() && measurement.method == &froxel_method();
    return {{"family", each.family},
            {"lights", each.lights},
            {"size", each.size},
            {"order", each.order},
            {"grid", each.grid},
            {"cells", each.cells},
            {"frame", each.frame},
            {"seed", each.seed},
            {"backend", name_of(measurement.route)},
            {"method", measurement.method->name},
            {"kernel_us", measured(time.median)},
            {"kernel_us_q1", measured(time.low)},
            {"kernel_us_q3", measured(time.high)},
            {"floor_us", measured(measurement.floor_us)},
            {"handover_us", handover_us},
            {"shading_us", measurement.shading_us ? Json(*measurement.shading_us) : Json()},
            {"cameras_in_one_call_us", has_cameras ? Json(cameras->one_call_us) : Json()},
            {"cameras_in_calls_us", has_cameras ? Json(cameras->calls_us) : Json()},
            {"listed", measured(measurement.listed)},
            {"listed_per_touching", measured(measurement.listed_per_touching)},
            {"memory_bytes", measured(measurement.memory_bytes)},
            {"tuning", measured(measurement.tuning)},
            {"skipped", measurement.skipped},
            {"shading_skipped", measurement.shading_skipped}};
}

// A leading apostrophe keeps a spreadsheet from running a file's name as a formula.
std::string csv_field(const Json& value) {
    if (!value.is_string()) return value.is_null() ? "" : value.dump();
    const auto& text = value.get_ref<const std::string&>();
    std::string field = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
    for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
    return text.find_first_of(",\"\r\n") == std::string::npos ? field : '"' + field + '"';
}

}  // namespace

std::string format_json(const BenchResults& results) {
    Json root{{"version", FROXEL_VERSION}, {"setup", nlohmann::json(results.setup)}};
    for (const char* list : {"backends", "handover", "results", "skipped"}) root[list] = Json::array();
    for (const BackendFacts& each : results.backends) {
        root["backends"].push_back({{"backend", name_of(each.route)},
                                    {"device", each.device},
                                    {"driver", each.driver},
                                    {"empty_launch_us", each.empty_launch_us},
                                    {"gigabytes_per_second", each.gigabytes_per_second}});
    }
    for (const Handover& each : results.handovers) {
        root["handover"].push_back(
            {{"backend", name_of(each.route)}, {"batch", each.batch}, {"us_per_frame", each.us_per_frame}});
    }
    for (const BenchCase& each : results.cases) {
        for (const Measurement& measurement : each.measurements) {
            Json result = result_of(results, each, measurement);
            result["samples_us"] = measurement.samples_us;
            root[measurement.skipped.empty() ? "results" : "skipped"].push_back(std::move(result));
        }
    }
    return root.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string format_csv(const BenchResults& results) {
    std::string header;
    std::string rows;
    for (const BenchCase& each : results.cases) {
        for (const Measurement& measurement : each.measurements) {
            const Json result = result_of(results, each, measurement);
            header.clear();
            for (const auto& [key, value] : result.items()) {
                header += key + ',';
                rows += csv_field(value) + ',';
            }
            header.back() = rows.back() = '\n';
        }
    }
    return header + rows;
}

BenchSetup parse_setup(std::string_view json) {
    // Reports of earlier versions lack these.
    nlohmann::json setup{{"orders", {light_orders.front()}},
                         {"cells", {cell_choices.front()}},
                         {"seeds", 1},
                         {"cameras", 0},
                         {"timing", {{"shared_kib", 0}}}};
    setup.merge_patch(parse_json(json).at("setup"));
    BenchSetup parsed = setup;
    const auto is_choice = [](const std::string& cells) { return std::ranges::count(cell_choices, cells) > 0; };
    const auto require = [&](std::string_view key, bool is_sound) {
        if (!is_sound) throw Error(std::format("its setup cannot have {} as '{}'", setup.at(key).dump(), key));
    };
    require("orders", !parsed.orders.empty());
    require("cells", !parsed.cells.empty() && std::ranges::all_of(parsed.cells, is_choice));
    require("seeds", parsed.seeds >= 1 && parsed.seeds <= most_seeds);
    require("cameras", parsed.cameras <= DeviceBinner::most_cameras);
    return parsed;
}

}  // namespace froxel
