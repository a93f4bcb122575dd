// Linear blend skinning is done once on the host, for the pose that the file's nodes have.
#include <algorithm>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "scene/formats/gltf/primitive.hpp"

namespace froxel::gltf {
namespace {

// Returns whether it keeps enough of a volume to be undone without loss.
bool is_invertible(const glm::dmat3& matrix) {
    const double longest = std::max({length(matrix[0]), length(matrix[1]), length(matrix[2])});
    return longest > 1e-6 && std::abs(determinant(matrix)) > 1e-3 * longest * longest * longest;
}

glm::vec3 unit_or_zero(const glm::dvec3& vector) {
    return length(vector) > 0 ? to_floats(normalize(vector)) : glm::vec3(0);
}

glm::dmat4 blend_for(std::size_t vertex, std::span<const Influences> influences, std::span<const glm::dmat4> joints) {
    glm::dmat4 sum(0);
    double total = 0;
    for (const Influences& set : influences) {
        for (int i = 0; i < 4; ++i) {
            const double weight = set.weights[vertex][i];
            const double joint = set.joints[vertex][i];
            if (weight <= 0) continue;
            if (joint < 0 || joint >= double(joints.size()))
                throw Error(std::format("a vertex names joint {:g}, but its skin has {}", joint, joints.size()));
            sum += weight * joints[static_cast<std::size_t>(joint)];
            total += weight;
        }
    }
    return total > 0 ? sum / total : joints.front();
}

}  // namespace

Skin read_skin(Document& document, const json& source, Nodes& nodes) {
    const json& joints = source.at("joints");
    if (joints.empty()) throw Error("it has no joints");
    std::vector<float> binds;
    if (source.contains("inverseBindMatrices")) {
        binds = document.floats(whole(source, "inverseBindMatrices"), 16);
        if (binds.size() < 16 * joints.size()) throw Error("it has fewer inverse bind matrices than joints");
    }
    std::vector<Place> places;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const glm::dmat4 joint_from_mesh(binds.empty() ? glm::mat4(1) : glm::make_mat4(&binds[16 * i]));
        places.push_back(nodes.place_of(whole(joints.at(i))).child(row(joint_from_mesh, 3, glm::dvec4(0, 0, 0, 1))));
        check_finite(places.back().world_from_own);
    }

    Skin skin{.place = places.front()};
    if (!is_invertible(skin.place.world_from_own)) {
        skin.place = {};
        skin.place.world_from_own[3] = places.front().world_from_own[3];
    }
    // While all joints hang on one moving node, the mesh moves with it as a rigid body.
    skin.would_bend =
        std::ranges::any_of(places, [&](const Place& each) { return each.animated_node != skin.place.animated_node; });
    if (skin.would_bend) skin.place.animated_node.reset();
    const glm::dmat4 place_from_world = inverse(skin.place.world_from_own);
    for (const Place& each : places) skin.joints.push_back(place_from_world * each.world_from_own);
    return skin;
}

void apply_skin(Mesh& mesh, std::span<const Influences> influences, std::span<const glm::dmat4> joints) {
    for (const Influences& set : influences) {
        if (set.joints.size() != mesh.positions.size() || set.weights.size() != mesh.positions.size())
            throw Error("it must have joints and weights for every vertex");
    }
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        const glm::dmat4 blend = blend_for(i, influences, joints);
        const glm::dmat3 linear(blend);
        const double handedness = determinant(linear) < 0 ? -1 : 1;
        mesh.positions[i] = to_floats(blend * glm::dvec4(mesh.positions[i], 1));
        if (!mesh.normals.empty()) {
            const glm::dmat3 cofactors(cross(linear[1], linear[2]), cross(linear[2], linear[0]),
                                       cross(linear[0], linear[1]));
            mesh.normals[i] = unit_or_zero(handedness * cofactors * glm::dvec3(mesh.normals[i]));
        }
        if (!mesh.tangents.empty())
            mesh.tangents[i] = {unit_or_zero(linear * glm::dvec3(mesh.tangents[i])), handedness * mesh.tangents[i].w};
    }
}

}  // namespace froxel::gltf
