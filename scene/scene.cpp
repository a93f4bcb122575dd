#include "scene/scene.hpp"

#include <algorithm>
#include <iterator>

namespace froxel {
namespace {

template <class Element>
void append(std::vector<Element>& to, std::vector<Element>& from) {
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

}  // namespace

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
    for (int index = 0; index < 8; ++index) result.add(matrix * glm::dvec4(corner(index), 1));
    return result;
}

void Scene::merge(Scene other) {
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
    append(meshes, other.meshes);
    append(instances, other.instances);
    append(materials, other.materials);
    append(textures, other.textures);
    append(images, other.images);
    append(lights, other.lights);
    append(distant_lights, other.distant_lights);
    append(cameras, other.cameras);
    append(warnings, other.warnings);
}

std::uint64_t Scene::triangle_count() const {
    std::uint64_t count = 0;
    for (const Instance& instance : instances) count += meshes[instance.mesh].indices.size() / 3;
    return count;
}

std::vector<Bounds> Scene::instance_bounds() const {
    std::vector<Bounds> of_meshes(meshes.size());
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        for (const glm::vec3& position : meshes[mesh].positions) of_meshes[mesh].add(position);
    }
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

glm::dvec2 depth_range(const Camera& camera, const Bounds& bounds) {
    const double half_extent = dot(abs(camera.forward()), bounds.high - bounds.low) / 2;
    return camera.depth_of(bounds.centre()) + glm::dvec2(-half_extent, half_extent);
}

}  // namespace froxel
