#include <algorithm>

#include "scene/formats/gltf/nodes.hpp"

namespace froxel::gltf {
namespace {

constexpr float longest_seconds = 30'000;  // That is about max_frames.

Track read_track(Document& document, const json& sampler, std::size_t width) {
    const std::string kind = sampler.value("interpolation", "LINEAR");
    Track track{.seconds = document.floats(whole(sampler, "input"), 1)};
    if (kind != "LINEAR" && kind != "STEP" && kind != "CUBICSPLINE")
        throw Error("there is no interpolation " + in_quotes(kind));
    if (kind == "STEP") track.interpolation = Interpolation::step;
    if (kind == "CUBICSPLINE") track.interpolation = Interpolation::cubic;
    const auto is_in_range = [](float time) { return time >= 0 && time <= longest_seconds; };
    if (track.seconds.empty() || !std::ranges::all_of(track.seconds, is_in_range) ||
        !std::ranges::is_sorted(track.seconds))
        throw Error(std::format("its times must rise from 0 to at most {} seconds", longest_seconds));
    const std::vector<float> numbers = document.floats(whole(sampler, "output"), width);
    if (numbers.size() != width * track.seconds.size() * (track.interpolation == Interpolation::cubic ? 3 : 1))
        throw Error("its values are not as many as its times");
    track.values.assign(numbers.size() / width, glm::dvec4(0));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (!(std::abs(numbers[i]) <= max_coordinate)) throw Error("a value is NaN or too large");
        track.values[i / width][static_cast<int>(i % width)] = numbers[i];
    }
    return track;
}

void read_channel(Document& document, std::size_t animation, const json& channel,
                  std::map<std::size_t, AnimatedNode>& nodes) {
    const json& target = channel.at("target");
    const std::string path = target.at("path");
    Omissions& omissions = document.omissions();
    if (!target.contains("node") || (path != "translation" && path != "rotation" && path != "scale")) {
        if (path == "weights" && target.contains("node")) {
            return omissions.add("the morph targets of these nodes keep their still weights, and do not move",
                                 document.label("nodes", whole(target, "node")));
        }
        return omissions.add("these animated properties do not move",
                             in_quotes(extension(target, "KHR_animation_pointer").value("pointer", path)));
    }
    const auto [entry, is_new] = nodes.try_emplace(whole(target, "node"));
    AnimatedNode& node = entry->second;
    if (is_new) {
        const Trs rest = trs_of(document.item("nodes", entry->first));
        node.translation.values = {glm::dvec4(rest.translation, 0)};
        node.rotation.values = {rest.rotation};
        node.scale.values = {glm::dvec4(rest.scale, 0)};
    }
    Track& moved = path == "translation" ? node.translation : node.scale;
    Track& track = path == "rotation" ? node.rotation : moved;
    if (!track.seconds.empty()) {
        return omissions.add("leaving out these animations where an earlier one moves the same node",
                             document.label("animations", animation));
    }
    const json& sampler = document.item("animations", animation).at("samplers").at(whole(channel, "sampler"));
    track = read_track(document, sampler, path == "rotation" ? 4 : 3);
}

}  // namespace

// Blender writes an animation for each object, so all play together. Where two move the same thing, the first does.
std::map<std::size_t, AnimatedNode> read_keyframes(Document& document, Scene& scene) {
    std::map<std::size_t, AnimatedNode> nodes;
    try {
        for (std::size_t i = 0; i < member(document.root(), "animations").size(); ++i) {
            document.with("animations", i, [&](const json& animation) {
                for (const json& channel : animation.at("channels")) read_channel(document, i, channel, nodes);
            });
        }
    } catch (const Error& error) {
        scene.warnings.push_back(std::format("leaving out the animation: {}", error.what()));
        return {};
    }
    return nodes;
}

}  // namespace froxel::gltf
