#include "scene/formats/gltf/nodes.hpp"

#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <ranges>

namespace froxel::gltf {
namespace {

constexpr const char* not_a_tree = "it is its own ancestor, or has two parents";
constexpr glm::dvec4 affine_row(0, 0, 0, 1);

glm::dmat4 matrix_of(const json& node) {
    return glm::make_mat4(within("matrix", [&] { return node["matrix"].get<std::array<double, 16>>(); }).data());
}

}  // namespace

Trs trs_of(const json& node) {
    if (!node.contains("matrix")) {
        return {vector(node, "translation", glm::dvec3(0)), vector(node, "rotation", glm::dvec4(0, 0, 0, 1)),
                vector(node, "scale", glm::dvec3(1))};
    }
    const glm::dmat4 matrix = matrix_of(node);
    glm::dmat3 axes(matrix);
    glm::dvec3 scale(length(axes[0]), length(axes[1]), length(axes[2]));
    if (determinant(axes) < 0) scale.x = -scale.x;
    for (int i = 0; i < 3; ++i) axes[i] = scale[i] == 0 ? glm::dmat3(1)[i] : axes[i] / scale[i];
    const glm::dquat turn = quat_cast(axes);
    return {matrix[3], {turn.x, turn.y, turn.z, turn.w}, scale};
}

void check_finite(const glm::dmat4& matrix) {
    for (int column = 0; column < 4; ++column) {
        if (!all(lessThanEqual(abs(matrix[column]), glm::dvec4(max_coordinate))))
            throw Error("its transform is NaN or too large");
    }
}

Nodes::Nodes(Document& document, Scene& scene) : document_(&document) {
    const json& root = document.root();
    top_ = Place().child(translate(glm::dmat4(1), vector(extension(root, "CESIUM_RTC"), "center", glm::dvec3(0))));
    for (std::size_t i = 0; i < member(root, "nodes").size(); ++i) {
        document.with("nodes", i, [&](const json& node) {
            for (const json& child : member(node, "children")) parents_.emplace(whole(child), i);
        });
    }
    walk(scene);
}

json Nodes::roots() const {
    const json& root = document_->root();
    const std::size_t scenes = member(root, "scenes").size();
    const std::size_t shown = whole(root, "scene", 0);
    for (std::size_t i = 0; i < scenes; ++i) {
        if (i != shown) document_->omissions().add("leaving out the other scenes", document_->label("scenes", i));
    }
    if (scenes > 0) return member(document_->item("scenes", shown), "nodes");
    json parentless = json::array();
    for (std::size_t i = 0; i < member(root, "nodes").size(); ++i) {
        if (!parents_.contains(i)) parentless.push_back(i);
    }
    return parentless;
}

void Nodes::walk(Scene& scene) {
    std::map<std::size_t, AnimatedNode> keyframes = read_keyframes(*document_, scene);
    std::vector<std::pair<std::size_t, const Place*>> waiting;  // Each is a node and its parent's place.
    const auto push = [&](const json& nodes, const Place& parent) {
        for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) waiting.emplace_back(whole(*node), &parent);
    };
    within("the scene's nodes", [&] { push(roots(), top_); });
    while (!waiting.empty()) {
        const auto [index, parent] = waiting.back();
        waiting.pop_back();
        const auto [entry, is_new] = places_.try_emplace(index, place_under(*parent, index));
        if (!is_new) throw Error(std::format("nodes[{}]: {}", index, not_a_tree));
        Place& place = entry->second;
        if (const auto keyed = keyframes.find(index); keyed != keyframes.end()) {
            keyed->second.parent = parent->animated_node;
            keyed->second.parent_from_place = parent->node_from_own;
            place.animated_node = static_cast<std::uint32_t>(scene.animation.nodes.size());
            place.node_from_own = glm::dmat4(1);
            scene.animation.nodes.push_back(std::move(keyed->second));
        }
        in_order_.push_back(index);
        push(member(document_->item("nodes", index), "children"), place);
    }
}

Place Nodes::place_under(const Place& parent, std::size_t node) const {
    return document_->with("nodes", node, [&](const json& source) {
        const auto [translation, rotation, scale] = trs_of(source);
        const glm::dmat4 own =
            source.contains("matrix") ? matrix_of(source) : transform_of(translation, rotation, scale);
        if (distance(row(own, 3), affine_row) > 1e-4) {
            document_->omissions().add("leaving out the last row of these nodes' matrices, which is not 0 0 0 1",
                                       document_->label("nodes", node));
        }
        Place place = parent.child(row(own, 3, affine_row));
        check_finite(place.world_from_own);
        place.orientation *= normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
        place.is_visible &= extension(source, "KHR_node_visibility").value("visible", true);
        return place;
    });
}

const Place& Nodes::place_of(std::size_t node) {
    std::vector<std::size_t> unplaced;  // They run from the node upwards.
    const Place* above = &top_;
    for (std::size_t at = node;; at = parents_[at]) {
        if (const auto known = places_.find(at); known != places_.end()) {
            above = &known->second;
            break;
        }
        if (unplaced.size() > parents_.size()) throw Error(std::format("nodes[{}]: {}", at, not_a_tree));
        unplaced.push_back(at);
        if (!parents_.contains(at)) break;
    }
    for (const std::size_t each : std::views::reverse(unplaced)) above = &(places_[each] = place_under(*above, each));
    return *above;
}

}  // namespace froxel::gltf
