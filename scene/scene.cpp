#include "scene/scene.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <iterator>
#include <memory>

#include "base/parallel.hpp"

namespace froxel {
namespace {

template <class Element>
void move_in(std::vector<Element>& to, std::vector<Element>& from) {
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

template <class Position>
Bounds bounds_over(std::size_t count, const Position& position_of) {
    constexpr std::size_t block = std::size_t{1} << 18;
    const auto of_block = [&](std::size_t first) {
        glm::vec3 low = position_of(first);
        glm::vec3 high = low;
        for (std::size_t i = first; i < std::min(first + block, count); ++i) {
            low = min(low, position_of(i));
            high = max(high, position_of(i));
        }
        return Bounds{low, high};
    };
    if (count <= block) return count == 0 ? Bounds{} : of_block(0);
    std::vector<Bounds> blocks((count + block - 1) / block);
    parallel_for(blocks.size(), 1, [&](std::size_t i) { blocks[i] = of_block(i * block); });
    for (const Bounds& each : blocks) blocks.front().add(each);
    return blocks.front();
}

bool is_placement(const glm::dmat4& matrix) {
    return is_in_bounds(matrix[0]) && is_in_bounds(matrix[1]) && is_in_bounds(matrix[2]) && is_in_bounds(matrix[3]);
}

}  // namespace

void advise_huge_pages(void* array, std::size_t bytes) {
    constexpr std::size_t page = std::size_t{2} << 20;
    if (bytes > 16 * page && std::align(page, page, array, bytes) != nullptr)
        madvise(array, bytes / page * page, MADV_HUGEPAGE);
}

Bounds bounds_of(std::span<const CloudPoint> points) {
    return bounds_over(points.size(), [points](std::size_t i) { return points[i].position; });
}

Bounds Mesh::bounds() const {
    if (!points.empty()) return bounds_of(points);
    return bounds_over(indices.size(), [this](std::size_t i) { return positions[indices[i]]; });
}

Facet facet_of(const Mesh& mesh, std::size_t index, const glm::dmat4& world_from_mesh) {
    const glm::dmat3 linear(world_from_mesh);
    const auto place = [&](const glm::vec3& position) {
        return linear * glm::dvec3(position) + glm::dvec3(world_from_mesh[3]);
    };
    if (mesh.points.empty()) {
        const auto corner = [&](std::size_t i) { return place(mesh.positions[mesh.indices[3 * index + i]]); };
        const std::array corners{corner(0), corner(1), corner(2)};
        return {corners,
                std::copysign(0.5, determinant(linear)) * cross(corners[1] - corners[0], corners[2] - corners[0])};
    }
    const CloudPoint& point = mesh.points[index];
    const glm::dmat3 axes =
        ground_axes(gpu::disc_normal(point.disc)) * double(gpu::disc_radius(point.disc) / gpu::radius_per_spacing);
    const glm::dvec3 centre = place(point.position);
    return {{centre, centre, centre}, cross(linear * axes[2], linear * axes[0])};
}

void Bounds::add(const glm::dvec3& point) {
    low = min(low, point);
    high = max(high, point);
}

void Bounds::add(const Bounds& other) {
    low = min(low, other.low);
    high = max(high, other.high);
}

glm::dvec3 Bounds::corner(int index) const { return mix(low, high, glm::bvec3(index & 1, index & 2, index & 4)); }

Bounds Bounds::transformed(const glm::dmat4& matrix) const {
    Bounds result;
    for (int index = 0; index < 8 && !is_empty(); ++index) result.add(matrix * glm::dvec4(corner(index), 1));
    return result;
}

void Scene::merge(Scene other) {
    const auto nodes = static_cast<std::uint32_t>(animation.nodes.size());
    for (AnimatedNode& node : other.animation.nodes) {
        if (node.parent) *node.parent += nodes;
    }
    const auto move_attachments = [&](std::vector<Attachment> Animation::* kind, std::size_t before) {
        for (const Attachment& attachment : other.animation.*kind)
            (animation.*kind)
                .push_back({static_cast<std::uint32_t>(attachment.index + before), attachment.node + nodes,
                            attachment.node_from_own});
    };
    move_attachments(&Animation::instances, instances.size());
    move_attachments(&Animation::lights, lights.size());
    move_attachments(&Animation::distant_lights, distant_lights.size());
    move_attachments(&Animation::cameras, cameras.size());
    move_in(animation.nodes, other.animation.nodes);
    if (!up) up = other.up;
    if (!metres_per_unit) metres_per_unit = other.metres_per_unit;

    for (Instance& instance : other.instances) {
        instance.mesh += meshes.size();
        if (instance.material) *instance.material += materials.size();
    }
    for (Mesh& mesh : other.meshes) mesh.material += materials.size();
    for (Texture& texture : other.textures) texture.image += images.size();
    for (Material& material : other.materials) {
        for (const MaterialInput& input : inputs_of(material))
            input.texture->texture += input.texture->texture < 0 ? 0 : static_cast<int>(textures.size());
    }
    move_in(meshes, other.meshes);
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
    for (const Instance& instance : instances)
        count += meshes[instance.mesh].stands_for_lines ? 0 : meshes[instance.mesh].indices.size() / 3;
    return count;
}

std::uint64_t Scene::point_count() const {
    std::uint64_t count = 0;
    for (const Instance& instance : instances) count += meshes[instance.mesh].points.size();
    return count;
}

std::vector<Bounds> Scene::instance_bounds() const {
    std::vector<Bounds> of_meshes(meshes.size());
    std::ranges::transform(meshes, of_meshes.begin(), &Mesh::bounds);
    std::vector<Bounds> of_instances(instances.size());
    for (std::size_t i = 0; i < instances.size(); ++i)
        of_instances[i] = of_meshes[instances[i].mesh].transformed(instances[i].world_from_mesh);
    return of_instances;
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
    for (const Attachment& attachment : animation.instances) {
        const glm::dmat4 world_from_mesh = nodes[attachment.node] * attachment.node_from_own;
        moment.instances.emplace_back(attachment.index, is_placement(world_from_mesh)
                                                            ? world_from_mesh
                                                            : scene.instances[attachment.index].world_from_mesh);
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
