#include "cli/stats.hpp"

namespace froxel::cli {
namespace {

using Json = nlohmann::ordered_json;
using Milliseconds = std::chrono::duration<double, std::milli>;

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

// A slot's first frame allocates its buffers and uploads the lights, and the very first compiles the shaders.
Stats::Stats(std::size_t slots, const FrameRange& frames)
    : first_frame_(frames.first), warm_up_frames_(frames.size() > 4 * slots ? 2 * slots : 0) {}

void Stats::add(const Picture& picture) {
    const Clock::time_point start = std::exchange(last_end_, Clock::now());
    Json frame{{"frame", first_frame_ + frames_.size()}};
    frame.update(in_milliseconds(picture.pass_us));
    frame.update({{"lights_reaching_a_pixel", rounded(picture.feedback.lights_reaching)},
                  {"shadowed_lamps", picture.shadowed_lamps},
                  {"cells", picture.has_visible_cells ? "visible" : "all"},
                  {"attempts", picture.attempts}});
    if (!frames_.empty()) frame["wall_ms"] = rounded(Milliseconds(last_end_ - start).count());
    frames_.push_back(std::move(frame));
    if (frames_.size() == warm_up_frames_) warmed_up_ = last_end_;
    if (frames_.size() <= warm_up_frames_) return;
    for (const auto& [pass, microseconds] : picture.pass_us) total_us_[pass] += microseconds;
    total_lights_ += glm::dvec2(picture.feedback.lights_reaching, picture.feedback.lights_listed);
}

std::string Stats::json(const Hardware& hardware, const Look& look, glm::ivec2 size, std::size_t lights) const {
    const auto count = double(frames_.size() - warm_up_frames_);
    const vk::Adapter& adapter = hardware.device->adapter();
    Json root{{"device", adapter.name},
              {"driver", adapter.driver},
              {"backend", name_of(hardware.route)},
              {"shading", look.path.value_or(path_for(adapter.name)) == ShadingPath::forward ? "forward" : "resolve"},
              {"size", {size.x, size.y}},
              {"samples", look.is_temporal ? 1 : look.samples},
              {"lights", lights},
              {"warm_up_frames", warm_up_frames_},
              {"lights_reaching_a_pixel", rounded(total_lights_.x / count)},
              {"lights_listed_for_a_pixel", rounded(total_lights_.y / count)}};
    if (warm_up_frames_ > 0) root["wall_ms"] = rounded(Milliseconds(last_end_ - warmed_up_).count() / count);
    root.update(in_milliseconds(total_us_, count));
    root["frames"] = frames_;
    return root.dump(2) + '\n';
}

}  // namespace froxel::cli
