#include "cli/stats.hpp"
#include "base/text/json.hpp"

namespace froxel::cli {
namespace {

using Json = nlohmann::ordered_json;

double rounded(double value) { return std::round(value * 1e4) / 1e4; }

Json in_milliseconds(const PassTimes& pass_us, double divisor = 1) {
    Json passes = Json::object();
    double sum = 0;
    for (const auto& [pass, microseconds] : pass_us) {
        passes[std::string(pass)] = rounded(microseconds / 1e3 / divisor);
        sum += microseconds;
    }
    return {{"gpu_ms", rounded(sum / 1e3 / divisor)}, {"passes_ms", passes}};
}

}  // namespace

void Stats::add(const Picture& picture) {
    frames_.push_back({std::chrono::steady_clock::now(), picture.pass_us, picture.feedback, picture.shadowed_lamps,
                       picture.attempts, picture.has_visible_cells});
}

std::string Stats::json(const Hardware& hardware, const Look& look, glm::ivec2 size, std::size_t lights) const {
    // A slot's first frame allocates its buffers and uploads the lights, and the very first compiles the shaders.
    const std::size_t first = frames_.size() > 4 * slots_ ? 2 * slots_ : 0;
    const auto count = double(frames_.size() - first);
    PassTimes total_us;
    glm::dvec2 total_lights(0);
    Json each = Json::array();
    for (std::size_t i = 0; i < frames_.size(); ++i) {
        const Frame& frame = frames_[i];
        each.push_back({{"frame", first_frame_ + i}});
        each.back().update(in_milliseconds(frame.pass_us));
        each.back().update({{"lights_reaching_a_pixel", rounded(frame.feedback.lights_reaching)},
                            {"shadowed_lamps", frame.shadowed_lamps},
                            {"cells", frame.has_visible_cells ? "visible" : "all"},
                            {"attempts", frame.attempts}});
        if (i > 0)
            each.back()["wall_ms"] =
                rounded(std::chrono::duration<double, std::milli>(frame.end - frames_[i - 1].end).count());
        if (i < first) continue;
        for (const auto& [pass, microseconds] : frame.pass_us) total_us[pass] += microseconds;
        total_lights += glm::dvec2(frame.feedback.lights_reaching, frame.feedback.lights_listed);
    }
    const vk::Adapter& adapter = hardware.device->adapter();
    Json root{{"device", adapter.name},
              {"driver", adapter.driver},
              {"backend", name_of(hardware.route)},
              {"shading", look.path.value_or(path_for(adapter.name)) == ShadingPath::forward ? "forward" : "resolve"},
              {"size", {size.x, size.y}},
              {"samples", look.is_temporal ? 1 : look.samples},
              {"lights", lights},
              {"warm_up_frames", first},
              {"lights_reaching_a_pixel", rounded(total_lights.x / count)},
              {"lights_listed_for_a_pixel", rounded(total_lights.y / count)}};
    if (first > 0) {
        const std::chrono::duration<double, std::milli> wall = frames_.back().end - frames_[first - 1].end;
        root["wall_ms"] = rounded(wall.count() / count);
    }
    root.update(in_milliseconds(total_us, count));
    root["frames"] = std::move(each);
    return root.dump(2) + '\n';
}

}  // namespace froxel::cli
