#include <algorithm>
#include <format>
#include <iostream>

#include "cli/options.hpp"
#include "scene/capture.hpp"
#include "setup/messages.hpp"

namespace froxel::cli {
namespace {

struct Shard {
    Path path;
    CaptureInfo info;
    std::size_t end_frame;
};

// Empty if there is none. Shards may come from different cards.
std::string difference_between(const CaptureInfo& a, const CaptureInfo& b) {
    if (a.picture != b.picture) return "picture size";
    if (a.method != b.method || a.backend != b.backend) return "method or back end";
    if (a.scene_files != b.scene_files || a.up != b.up || a.metres_per_unit != b.metres_per_unit) return "scene";
    if (a.aabbs != b.aabbs) return "--aabbs";
    return a.lights_move != b.lights_move ? "lights" : "";
}

std::vector<Shard> in_order(std::span<const Path> paths) {
    std::vector<Shard> shards;
    for (const Path& path : paths) {
        const CaptureReader capture(path);
        if (capture.info().is_foreign) throw Error(path.string() + ": only Froxel's own captures can be merged");
        shards.push_back({path, capture.info(), capture.info().first_frame + capture.cameras().size()});
    }
    std::ranges::sort(shards, {}, [](const Shard& shard) { return shard.info.first_frame; });
    for (std::size_t i = 1; i < shards.size(); ++i) {
        const std::string pair = std::format("{} and {}", shards[i - 1].path.string(), shards[i].path.string());
        const std::size_t end = shards[i - 1].end_frame;
        const std::size_t first = shards[i].info.first_frame;
        if (const std::string what = difference_between(shards[i - 1].info, shards[i].info); !what.empty())
            throw Error(std::format("{} differ in their {}", pair, what));
        if (first > end) throw Error(std::format("frames {}:{} are missing between {}", end, first, pair));
        if (first < end) throw Error(std::format("{} both hold frame {}", pair, first));
    }
    return shards;
}

}  // namespace

int merge(const Options& options) {
    check_capture_name(options.output);
    const std::vector<Shard> shards = in_order(options.input.paths);
    CaptureInfo info = shards.front().info;
    info.is_compressed = options.compresses;
    CaptureWriter merged(options.output, info);
    const std::size_t frames = shards.back().end_frame - info.first_frame;
    std::size_t done = 0;
    std::shared_ptr<const Lights> still_lights;
    for (const Shard& shard : shards) {
        CaptureReader capture(shard.path);
        if (!info.lights_move && !still_lights) still_lights = capture.lights(0);
        if (still_lights && *capture.lights(0) != *still_lights)
            throw Error(
                std::format("{} and {} differ in their lights", shards.front().path.string(), shard.path.string()));
        for (std::size_t frame = 0; frame < capture.cameras().size(); ++frame, ++done) {
            show_progress("frame", done, frames);
            merged.add(capture.packed(frame, info.lights_move || done == 0, info.is_compressed));
        }
    }
    const std::uint64_t bytes = merged.finish();
    show_progress("frame", frames, frames);
    std::cout << std::format("{}: frames {}:{} from {}, {:.1f} MB\n", options.output.string(), info.first_frame,
                             shards.back().end_frame, counted(shards.size(), "shard"), double(bytes) / 1e6);
    return 0;
}

}  // namespace froxel::cli
