#include <algorithm>
#include <format>
#include <iostream>

#include "cli/options.hpp"
#include "scene/captures/capture.hpp"
#include "setup/messages.hpp"
#include "setup/provenance.hpp"

namespace froxel::cli {
namespace {

struct Shard {
    Path path;
    CaptureInfo info;  // Its files are named from the merged capture.
    std::size_t end_frame = 0;
    glm::ivec3 cells{0};  // This is the grid of its first frame.
    bool could_be_auto = false;
};

Shard read_shard(const Path& path, const Path& merged) {
    CaptureReader capture(path);
    const CaptureInfo& info = capture.info();
    if (info.is_foreign) throw Error(path.string() + ": only Froxel's own captures can be merged");
    Shard shard{path, moved_to(info, path, merged), capture.frames().end};
    const std::size_t lights = capture.lights(0)->size();
    const GridEdges edges = capture.frame(0, lights).edges;
    shard.cells = glm::ivec3(edges.x.size(), edges.y.size(), edges.depths.size()) - 1;
    const GridSpec automatic = GridSpec().resolved(info.picture, lights);
    shard.could_be_auto = shard.cells == glm::ivec3((info.picture - 1) / automatic.tile_pixels + 1, automatic.slices);
    return shard;
}

bool have_one_scene(const CaptureInfo& a, const CaptureInfo& b) {
    const auto option = [](const CaptureInfo& info, const char* name) {
        return info.look.options.contains(name) ? info.look.options.at(name) : std::vector<std::string>();
    };
    if (a.up.value_or(glm::dvec3(0, 1, 0)) != b.up.value_or(glm::dvec3(0, 1, 0)) ||
        a.metres_per_unit.value_or(1) != b.metres_per_unit.value_or(1) ||
        a.look.built_in.scene != b.look.built_in.scene || option(a, "clip") != option(b, "clip"))
        return false;
    if (a.scene_fingerprints.empty() || b.scene_fingerprints.empty()) {
        return std::ranges::equal(a.scene_files, b.scene_files, [](const Path& one, const Path& other) {
            return one.filename() == other.filename();
        });
    }
    return first_changed(a.scene_fingerprints, b.scene_fingerprints).empty() &&
           first_changed(b.scene_fingerprints, a.scene_fingerprints).empty();
}

// Names what two shards differ in, or returns nothing. They may come from different cards, and from copies of their
// inputs in other folders.
std::string difference_between(const Shard& first, const Shard& second) {
    const CaptureInfo& a = first.info;
    const CaptureInfo& b = second.info;
    const auto differ = [](const std::string& one, const std::string& other) {
        return !one.empty() && !other.empty() && one != other;
    };
    if (a.picture != b.picture) return "picture size";
    if (a.method != b.method || a.backend != b.backend) return "method or back end";
    if (!have_one_scene(a, b)) return "scene";
    if (a.aabbs != b.aabbs) return "--aabbs";
    if (differ(a.grid, b.grid) || (first.cells != second.cells && !(first.could_be_auto && second.could_be_auto)))
        return "grid";
    if (a.lights_move != b.lights_move || differ(a.lights_fingerprint, b.lights_fingerprint)) return "lights";
    const bool only_one_is_a_flight = a.look.scene_seconds.empty() != b.look.scene_seconds.empty();
    return differ(a.path_fingerprint, b.path_fingerprint) || only_one_is_a_flight ? "camera path" : "";
}

std::vector<Shard> in_order(std::span<const Path> paths, const Path& merged) {
    std::vector<Shard> shards;
    for (const Path& path : paths) shards.push_back(read_shard(path, merged));
    std::ranges::sort(shards, {}, [](const Shard& shard) { return shard.info.first_frame; });
    for (std::size_t i = 1; i < shards.size(); ++i) {
        const std::string pair = std::format("{} and {}", shards[i - 1].path.string(), shards[i].path.string());
        const std::size_t end = shards[i - 1].end_frame;
        const std::size_t first = shards[i].info.first_frame;
        if (const std::string what = difference_between(shards[i - 1], shards[i]); !what.empty())
            throw Error(std::format("{} differ in their {}", pair, what));
        if (first > end) throw Error(std::format("frames {}:{} are missing between {}", end, first, pair));
        if (first < end) throw Error(std::format("{} both hold frame {}", pair, first));
    }
    return shards;
}

}  // namespace

int merge(const Options& options) {
    check_capture_name(options.output);
    const std::vector<Shard> shards = in_order(options.input.paths, options.output);
    CaptureInfo info = shards.front().info;
    for (const Shard& shard : std::span(shards).subspan(1)) {
        info.path_frames = std::max(info.path_frames, shard.info.path_frames);
        append(info.look.scene_seconds, shard.info.look.scene_seconds);
    }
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
    const auto old = std::ranges::find(shards, "", [](const Shard& shard) { return shard.info.path_fingerprint; });
    if (old != shards.end() && shards.size() > 1)
        print_warning(old->path.string() + ": it has no fingerprints, so its path and moving lights were not compared");
    std::cout << std::format("{}: frames {}:{} from {}, {:.1f} MB\n", options.output.string(), info.first_frame,
                             shards.back().end_frame, counted(shards.size(), "shard"), double(bytes) / 1e6);
    return 0;
}

}  // namespace froxel::cli
