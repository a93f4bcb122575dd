#include "viewer/device_scene.hpp"

#include <algorithm>
#include <format>

#include "builder/error.hpp"
#include "builder/parallel.hpp"

namespace froxel {
namespace {

constexpr std::size_t most_parts = gpu::no_triangle / gpu::part_triangles;
constexpr std::size_t part_indices = std::size_t{3} * gpu::part_triangles;

// Gathers many arrays into one buffer with few transfers.
class Packer {
public:
    // Returns the array's offset.
    template <class Element>
    std::size_t add(const std::vector<Element>& elements) {
        parts_.push_back(std::as_bytes(std::span(elements)));
        return std::exchange(size_, size_ + padded(parts_.back().size()));
    }

    vk::Buffer upload(vk::Device& device) const {
        constexpr std::size_t batch_bytes = std::size_t{32} << 20;
        vk::Buffer buffer(device, size_, vk::Placement::device);
        std::vector<std::byte> batch;
        std::size_t done = 0;
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            batch.insert(batch.end(), parts_[i].begin(), parts_[i].end());
            batch.resize(padded(batch.size()));
            if (batch.size() < batch_bytes && i + 1 < parts_.size()) continue;
            vk::upload(device, batch, buffer, std::exchange(done, done + batch.size()));
            batch.clear();
        }
        return buffer;
    }

private:
    static std::size_t padded(std::size_t bytes) { return (bytes + 15) / 16 * 16; }

    std::vector<std::span<const std::byte>> parts_;
    std::size_t size_ = 0;
};

// The inverse transpose up to a positive factor, which a flattening transform has too.
glm::dmat3 normal_matrix(const glm::dmat3& matrix) {
    const glm::dmat3 cofactors(cross(matrix[1], matrix[2]), cross(matrix[2], matrix[0]), cross(matrix[0], matrix[1]));
    const double size = length(cofactors[0]) + length(cofactors[1]) + length(cofactors[2]);
    return size > 0 ? cofactors * std::copysign(1 / size, determinant(matrix)) : cofactors;
}

Coverage coverage_of(const Material& material) {
    if ((material.flags & gpu::material_blended) != 0 || (lobes_of(material) & gpu::lobe_transmission) != 0)
        return Coverage::see_through;
    return material.opacity_cutoff > 0 ? Coverage::holed : Coverage::solid;
}

// Whether it reads the picture behind it; see add_see_through in shaders/shade.glsl.
bool refracts(const Material& material) {
    const bool is_smooth = material.inputs.specular_roughness < gpu::smoothest_blur &&
                           material.textures.specular_roughness.texture < 0 &&
                           (lobes_of(material) & gpu::lobe_anisotropy) == 0;
    return (lobes_of(material) & gpu::lobe_transmission) != 0 &&
           !(is_smooth && (material.flags & gpu::material_thin_walled) != 0);
}

struct Shape {
    double mean_chord = 0;  // Of a closed body, four times its volume over its area (Cauchy).
    double curved_share = 0;
};

Shape shape_of(const Mesh& mesh, const Bounds& bounds) {
    double volume = 0;
    double area = 1e-100;
    double curved_area = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) {
            return glm::dvec3(mesh.positions[mesh.indices[i + k]]) - bounds.centre();
        };
        const auto turn = [&](std::size_t k) {
            return distance(mesh.normals[mesh.indices[i + k]], mesh.normals[mesh.indices[i]]);
        };
        const glm::dvec3 area_normal = cross(corner(1) - corner(0), corner(2) - corner(0)) / 2.0;
        volume += dot(corner(0), area_normal) / 3;
        area += length(area_normal);
        if (!mesh.normals.empty() && turn(1) + turn(2) > 1e-3F) curved_area += length(area_normal);
    }
    return {4 * std::abs(volume) / area, curved_area / area};
}

// What a mesh's instances share.
struct MeshSummary {
    std::array<std::size_t, 6> vertex_offsets{};
    std::uint32_t first_index = 0;
    std::vector<Bounds> parts;
    Bounds bounds;
    std::optional<Shape> shape;
};

MeshSummary summarise(const Mesh& mesh, Packer& vertices, Packer& indices) {
    MeshSummary summary{
        .vertex_offsets = {vertices.add(mesh.positions), vertices.add(mesh.normals), vertices.add(mesh.tangents),
                           vertices.add(mesh.uvs[0]), vertices.add(mesh.uvs[1]), vertices.add(mesh.colors)},
        .first_index = static_cast<std::uint32_t>(indices.add(mesh.indices) / sizeof(std::uint32_t))};
    summary.parts.resize((mesh.indices.size() + part_indices - 1) / part_indices);
    parallel_for(summary.parts.size(), 16, [&](std::size_t part) {
        const std::size_t end = std::min(mesh.indices.size(), (part + 1) * part_indices);
        for (std::size_t i = part * part_indices; i < end; ++i)
            summary.parts[part].add(mesh.positions[mesh.indices[i]]);
    });
    for (const Bounds& part : summary.parts) summary.bounds.add(part);
    return summary;
}

// A glTF material gives its thickness in the mesh's units. For any other, it comes from the mesh's shape.
void add_volume(gpu::DrawnInstance& instance, const Material& material, const Mesh& mesh, MeshSummary& summary) {
    const std::uint32_t lobes = lobes_of(material);
    if ((lobes & (gpu::lobe_subsurface | gpu::lobe_transmission)) == 0) return;
    double thickness = std::cbrt(std::abs(determinant(glm::dmat3(instance.world_from_mesh))));
    if (!summary.shape) summary.shape = shape_of(mesh, summary.bounds);
    if ((material.flags & gpu::material_from_gltf) == 0) thickness *= summary.shape->mean_chord;
    instance.curved_share = static_cast<float>(summary.shape->curved_share);
    instance.thickness = static_cast<float>(thickness);
    if ((lobes & gpu::lobe_subsurface) == 0) return;
    const glm::vec3 paths = material.inputs.subsurface_radius * material.inputs.subsurface_radius_scale;
    const float spread = std::min(std::max({paths.r, paths.g, paths.b}), 0.15F * instance.thickness);
    instance.shadow_blur = (material.flags & gpu::material_thin_walled) != 0 ? -1 : spread;
}

gpu::DrawnInstance drawn(const Instance& instance, const Mesh& mesh, const MeshSummary& summary,
                         gpu::Address vertices) {
    const auto array = [&](std::size_t which, const auto& elements) {
        return elements.empty() ? gpu::Address{} : vertices + summary.vertex_offsets[which];
    };
    const glm::dmat3 world_from_mesh(instance.world_from_mesh);
    return {.vertices = {array(0, mesh.positions),
                         array(1, mesh.normals),
                         array(2, mesh.tangents),
                         {array(3, mesh.uvs[0]), array(4, mesh.uvs[1])},
                         array(5, mesh.colors)},
            .world_from_mesh = world_from_mesh,
            .normal_from_mesh = normal_matrix(world_from_mesh),
            .handedness = determinant(world_from_mesh) < 0 ? -1.0F : 1.0F,
            .tint = instance.tint};
}

template <class Element>
vk::Buffer upload(vk::Device& device, const std::vector<Element>& elements) {
    Packer packer;
    packer.add(elements);
    return packer.upload(device);
}

}  // namespace

DeviceScene::DeviceScene(vk::Device& device, const Scene& scene) : textures_(device, scene) {
    Packer vertices;
    Packer indices;
    std::vector<MeshSummary> summaries;
    summaries.reserve(scene.meshes.size());
    for (const Mesh& mesh : scene.meshes) summaries.push_back(summarise(mesh, vertices, indices));
    std::size_t part_count = 0;
    for (const Instance& instance : scene.instances) part_count += summaries[instance.mesh].parts.size();
    if (part_count > most_parts) {
        throw Error(std::format("the scene's instances make {} parts of up to {} triangles, past the limit of {}",
                                part_count, gpu::part_triangles, most_parts));
    }
    vertices_ = vertices.upload(device);
    indices_ = indices.upload(device);

    std::vector<gpu::Part> parts;
    std::map<std::uint32_t, Style> styles;
    for (const Instance& instance : scene.instances) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        const std::uint32_t material = scene.material_of(instance);
        MeshSummary& summary = summaries[instance.mesh];
        if (!styles.contains(material)) styles[material] = style_of(scene.materials[material]);
        const auto number = static_cast<std::uint32_t>(instances_.size());
        instances_.push_back(drawn(instance, mesh, summary, vertices_.address()));
        add_volume(instances_.back(), scene.materials[material], mesh, summary);
        positions_.emplace_back(instance.world_from_mesh[3]);
        instance_bounds_.emplace_back();
        for (std::size_t part = 0; part < summary.parts.size(); ++part) {
            const auto first_index = static_cast<std::uint32_t>(summary.first_index + part * part_indices);
            draws_.push_back({.part = static_cast<std::uint32_t>(parts.size()),
                              .instance = number,
                              .first_index = first_index,
                              .index_count = static_cast<std::uint32_t>(
                                  std::min(part_indices, mesh.indices.size() - part * part_indices)),
                              .style = styles[material],
                              .is_mirrored = instances_.back().handedness < 0,
                              .bounds = summary.parts[part].transformed(instance.world_from_mesh)});
            parts.push_back({number, first_index, material, styles[material].shader});
            instance_bounds_.back().add(draws_.back().bounds);
        }
        const glm::dvec3 sides = instance_bounds_.back().high - instance_bounds_.back().low;
        instances_.back().width = static_cast<float>(std::max({sides.x, sides.y, sides.z, 1e-20}));
        bounds_.add(instance_bounds_.back());
    }
    parts_ = upload(device, parts);
    materials_ = upload(device, std::vector<gpu::Material>(scene.materials.begin(), scene.materials.end()));
}

// Materials with the same lobes share a shader, which can read the textures of any of them.
DeviceScene::Style DeviceScene::style_of(const Material& material) {
    const Coverage coverage = coverage_of(material);
    const Shader wanted{
        .lobes = lobes_of(material),
        .is_see_through = coverage == Coverage::see_through,
        .hides = refracts(material) && (material.flags & gpu::material_blended) == 0 && material.opacity_cutoff == 0};
    auto shader = std::ranges::find_if(shaders_, [&](const Shader& each) {
        return each.lobes == wanted.lobes && each.is_see_through == wanted.is_see_through && each.hides == wanted.hides;
    });
    if (shader == shaders_.end()) shader = shaders_.insert(shader, wanted);
    shader->textured_inputs |= textured_inputs(material);
    return {.shader = static_cast<std::uint32_t>(shader - shaders_.begin()),
            .coverage = coverage,
            .is_two_sided = (material.flags & gpu::material_two_sided) != 0,
            .refracts = refracts(material)};
}

void DeviceScene::write_instances(const glm::dvec3& eye, std::span<gpu::DrawnInstance> to) const {
    for (std::size_t i = 0; i < instances_.size(); ++i) {
        gpu::DrawnInstance instance = instances_[i];
        instance.from_eye = positions_[i] - eye;
        to[i] = instance;
    }
}

}  // namespace froxel
