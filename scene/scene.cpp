#include "scene/scene.hpp"

namespace froxel {
namespace {

template <class Element>
void move_in(std::vector<Element>& to, std::vector<Element>& from) {
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

bool is_placement(const glm::dmat4& matrix) {
    return is_in_bounds(matrix[0]) && is_in_bounds(matrix[1]) && is_in_bounds(matrix[2]) && is_in_bounds(matrix[3]);
}

}  // namespace

std::size_t primitive_count(const Geometry& geometry) {
    return std::visit([](const auto& kind) { return kind.primitive_count(); }, geometry);
}

std::uint32_t material_of(const Geometry& geometry) {
    return std::visit([](const auto& kind) { return kind.material; }, geometry);
}

void Scene::merge(Scene other) {
    const auto nodes = static_cast<std::uint32_t>(animation.nodes.size());
    for (AnimatedNode& node : other.animation.nodes) {
        if (node.parent) *node.parent += nodes;
    }
    const auto move_attachments = [&](std::vector<Attachment> Animation::* list, std::uint32_t before) {
        for (const Attachment& each : other.animation.*list)
            (animation.*list).push_back({each.index + before, each.node + nodes, each.node_from_own});
    };
    move_attachments(&Animation::instances, instances.size());
    move_attachments(&Animation::lights, lights.size());
    move_attachments(&Animation::distant_lights, distant_lights.size());
    move_attachments(&Animation::cameras, cameras.size());
    move_in(animation.nodes, other.animation.nodes);
    if (!up) up = other.up;
    if (!metres_per_unit) metres_per_unit = other.metres_per_unit;

    for (Instance& instance : other.instances) {
        instance.geometry += geometries.size();
        if (instance.material) *instance.material += materials.size();
    }
    for (Geometry& each : other.geometries) std::visit([&](auto& kind) { kind.material += materials.size(); }, each);
    for (Texture& texture : other.textures) texture.image += images.size();
    for (Material& material : other.materials) {
        for (const MaterialInput& input : inputs_of(material))
            input.texture->texture += input.texture->texture < 0 ? 0 : static_cast<int>(textures.size());
    }
    move_in(geometries, other.geometries);
    move_in(instances, other.instances);
    move_in(materials, other.materials);
    move_in(textures, other.textures);
    move_in(images, other.images);
    move_in(lights, other.lights);
    move_in(distant_lights, other.distant_lights);
    move_in(cameras, other.cameras);
    move_in(warnings, other.warnings);
}

std::uint64_t Scene::triangle_count() const {
    std::uint64_t count = 0;
    for (const Instance& instance : instances) {
        const auto* mesh = std::get_if<Mesh>(&geometries[instance.geometry]);
        if (mesh != nullptr && !mesh->stands_for_lines) count += mesh->primitive_count();
    }
    return count;
}

std::uint64_t Scene::point_count() const {
    std::uint64_t count = 0;
    for (const Instance& instance : instances) {
        if (const auto* cloud = std::get_if<PointCloud>(&geometries[instance.geometry])) count += cloud->points.size();
    }
    return count;
}

std::vector<Bounds> Scene::instance_bounds() const {
    const auto bounds_of_kind = [](const auto& kind) { return corner_bounds(kind); };
    std::vector<Bounds> own(geometries.size());
    for (std::size_t i = 0; i < own.size(); ++i) own[i] = std::visit(bounds_of_kind, geometries[i]);
    std::vector<Bounds> placed(instances.size());
    for (std::size_t i = 0; i < placed.size(); ++i)
        placed[i] = own[instances[i].geometry].transformed(instances[i].world_from_mesh);
    return placed;
}

Bounds Scene::bounds() const {
    Bounds all;
    for (const Bounds& part : instance_bounds()) all.add(part);
    return all;
}

Moment moment_of(const Scene& scene, double seconds) {
    const Animation& animation = scene.animation;
    const std::vector<glm::dmat4> nodes = animation.nodes_at(seconds);
    Moment moment{.lights = scene.lights, .distant_lights = scene.distant_lights, .cameras = scene.cameras};
    const auto move = [&](const std::vector<Attachment>& attachments, auto& things) {
        for (const Attachment& attachment : attachments)
            place_by(things[attachment.index], nodes[attachment.node] * attachment.node_from_own);
    };
    move(animation.lights, moment.lights);
    move(animation.distant_lights, moment.distant_lights);
    move(animation.cameras, moment.cameras);
    for (const auto& [index, node, node_from_own] : animation.instances) {
        const glm::dmat4 pose = nodes[node] * node_from_own;
        moment.instances.emplace_back(index, is_placement(pose) ? pose : scene.instances[index].world_from_mesh);
    }
    return moment;
}

bool place_by(Light& light, const glm::dmat4& world_from_own) {
    DistantLight beam;
    if (!is_placement(world_from_own) || (light.type != LightType::point && !place_by(beam, world_from_own)))
        return false;
    light.position = world_from_own[3];
    if (light.type != LightType::point) light.direction = -beam.toward;
    return true;
}

bool place_by(DistantLight& light, const glm::dmat4& world_from_own) {
    const glm::dvec3 back = world_from_own[2];
    if (!is_placement(world_from_own) || !(length(back) > 0)) return false;
    light.toward = normalize(back);
    return true;
}

bool place_by(Camera& camera, const glm::dmat4& world_from_own) {
    const glm::dvec3 back = world_from_own[2];
    const glm::dvec3 right = cross(glm::dvec3(world_from_own[1]), back);
    if (!is_placement(world_from_own) || !(length(right) > 0)) return false;
    camera.position = world_from_own[3];
    camera.view_from_world = transpose(glm::dmat3(normalize(right), normalize(cross(back, right)), normalize(back)));
    return true;
}

glm::dmat3 ground_axes(const glm::dvec3& up) {
    const glm::dvec3 along = std::abs(up.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
    const glm::dvec3 east = normalize(along - up * dot(along, up));
    return {east, up, cross(east, up)};
}

glm::dvec2 depth_range(const Camera& camera, const Bounds& bounds) {
    const double half_extent = dot(abs(camera.forward()), bounds.high - bounds.low) / 2;
    return camera.depth_of(bounds.centre()) + glm::dvec2(-half_extent, half_extent);
}

}  // namespace froxel
