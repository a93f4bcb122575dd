#include "viewer/geometry/device_scene.hpp"

#include <algorithm>
#include <format>

#include "base/error.hpp"
#include "viewer/geometry/scene_limits.hpp"

namespace froxel {
namespace {

// Below these, the rasteriser is as fast.
constexpr std::size_t least_dense_scene = 500'000;
constexpr std::size_t least_dense_mesh = gpu::meshlet_size;
constexpr std::size_t most_dense_scene = std::size_t{1} << 28;  // Each takes room in DenseRaster's list.

// The inverse transpose up to a positive factor, which a flattening transform has too.
glm::dmat3 normal_matrix(const glm::dmat3& matrix) {
    const glm::dmat3 cofactors(cross(matrix[1], matrix[2]), cross(matrix[2], matrix[0]), cross(matrix[0], matrix[1]));
    const double size = length(cofactors[0]) + length(cofactors[1]) + length(cofactors[2]);
    return size > 0 ? cofactors * std::copysign(1 / size, determinant(matrix)) : cofactors;
}

Coverage coverage_of(const Material& material) {
    if ((material.flags & gpu::material_blended) != 0 || (lobes_of(material) & gpu::lobe_transmission) != 0)
        return Coverage::transparent;
    return material.opacity_cutoff > 0 ? Coverage::holed : Coverage::solid;
}

// Whether it reads the picture behind it; see add_transparency in shaders/shade.glsl.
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

// A glTF material gives its thickness in the mesh's units. For any other, it comes from the mesh's shape.
void add_volume(gpu::DrawnInstance& instance, const Material& material, const Mesh& mesh, const Bounds& bounds,
                std::optional<Shape>& shape) {
    const std::uint32_t lobes = lobes_of(material);
    if ((lobes & (gpu::lobe_subsurface | gpu::lobe_transmission)) == 0) return;
    double thickness = std::cbrt(std::abs(determinant(glm::dmat3(instance.world_from_mesh))));
    if (!shape) shape = shape_of(mesh, bounds);
    if ((material.flags & gpu::material_from_gltf) == 0) thickness *= shape->mean_chord;
    instance.curved_share = static_cast<float>(shape->curved_share);
    instance.thickness = static_cast<float>(thickness);
    if ((lobes & gpu::lobe_subsurface) == 0) return;
    const glm::vec3 paths = material.inputs.subsurface_radius * material.inputs.subsurface_radius_scale;
    const float spread = std::min(std::max({paths.r, paths.g, paths.b}), 0.15F * instance.thickness);
    instance.shadow_blur = (material.flags & gpu::material_thin_walled) != 0 ? -1 : spread;
}

template <class Element>
vk::Buffer upload(vk::Device& device, const std::vector<Element>& elements) {
    vk::Buffer buffer(device, std::span(elements).size_bytes(), vk::Placement::device);
    vk::upload(device, std::as_bytes(std::span(elements)), buffer);
    return buffer;
}

void check_limits(const vk::Adapter& adapter, const Scene& scene) {
    check_scene_limits(scene);
    if (scene.point_count() > 0 && !adapter.can_bin)
        throw Error(adapter.name + " lacks the compute features that point clouds need");
}

}  // namespace

DeviceScene::DeviceScene(vk::Device& device, const Scene& scene)
    : meshes_(device, scene.meshes),
      textures_(device, scene),
      instance_bounds_(scene.instances.size()),
      points_(scene.point_count()) {
    check_limits(device.adapter(), scene);
    restyle(device, scene);
}

void DeviceScene::restyle(vk::Device& device, const Scene& scene) {
    instances_.clear();
    draws_.clear();
    variants_.clear();
    bounds_ = {};
    software_triangles_ = 0;
    const std::uint64_t triangles = scene.triangle_count();
    const bool has_dense_meshes =
        device.adapter().can_bin && triangles >= least_dense_scene && triangles <= most_dense_scene;
    const auto is_dense = [&](const Instance& instance) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        return !mesh.points.empty() || (has_dense_meshes && mesh.indices.size() / 3 >= least_dense_mesh &&
                                        coverage_of(scene.materials[scene.material_of(instance)]) == Coverage::solid);
    };
    for (const Instance& instance : scene.instances)
        instances_.push_back({{.vertices = meshes_[instance.mesh].vertices, .tint = instance.tint},
                              instance.world_from_mesh,
                              instance.mesh});

    std::vector<gpu::Meshlet> parts;
    std::vector<gpu::SoftwareMeshlet> software_meshlets;
    std::vector<std::optional<Shape>> shapes(scene.meshes.size());
    for (const bool takes_dense : {true, false}) {
        std::map<std::uint32_t, DrawStyle> styles;
        for (std::uint32_t number = 0; number < instances_.size(); ++number) {
            const Instance& instance = scene.instances[number];
            const DeviceMesh& mesh = meshes_[instance.mesh];
            if (is_dense(instance) != takes_dense || mesh.parts.empty()) continue;
            const std::uint32_t material = scene.material_of(instance);
            if (!styles.contains(material)) styles[material] = style_of(scene.materials[material], takes_dense);
            add_draws(scene, number, styles[material], parts);
            if (takes_dense)
                std::ranges::transform(mesh.parts, std::back_inserter(software_meshlets), &MeshPart::dense);
            place(number, instance.world_from_mesh);
            add_volume(instances_[number].drawn, scene.materials[material], scene.meshes[instance.mesh], mesh.bounds,
                       shapes[instance.mesh]);
            bounds_.add(instance_bounds_[number]);
        }
    }
    software_meshlet_count_ = static_cast<std::uint32_t>(software_meshlets.size());
    parts_ = upload(device, parts);
    software_meshlets_ = upload(device, software_meshlets);
    materials_ = upload(device, std::vector<gpu::Material>(scene.materials.begin(), scene.materials.end()));
}

void DeviceScene::add_draws(const Scene& scene, std::uint32_t number, const DrawStyle& style,
                            std::vector<gpu::Meshlet>& parts) {
    const Instance& instance = scene.instances[number];
    instances_[number].first_draw = draws_.size();
    if (style.uses_software_raster) {
        draws_.push_back({.instance = number, .style = style});
        software_triangles_ += scene.meshes[instance.mesh].indices.size() / 3;
    }
    for (const MeshPart& part : meshes_[instance.mesh].parts) {
        if (!style.uses_software_raster)
            draws_.push_back(
                {static_cast<std::uint32_t>(parts.size()), number, part.first_index, 3 * part.dense.count, style});
        parts.push_back({number, part.first_index, scene.material_of(instance), style.variant});
    }
}

void DeviceScene::place(std::uint32_t number, const glm::dmat4& world_from_mesh) {
    Placed& placed = instances_[number];
    const DeviceMesh& mesh = meshes_[placed.mesh];
    const glm::dmat3 linear(world_from_mesh);
    Bounds& bounds = instance_bounds_[number] = {};
    for (std::size_t i = 0; i < mesh.parts.size(); ++i) {
        const bool is_dense = draws_[placed.first_draw].style.uses_software_raster;
        const Bounds part = mesh.parts[i].bounds.transformed(world_from_mesh);
        bounds.add(part);
        Draw& draw = draws_[placed.first_draw + (is_dense ? 0 : i)];
        draw.bounds = is_dense ? bounds : part;
        draw.is_mirrored = determinant(linear) < 0;
    }
    const glm::dvec3 sides = bounds.high - bounds.low;
    placed.world_from_mesh = world_from_mesh;
    placed.drawn.world_from_mesh = linear;
    placed.drawn.normal_from_mesh = normal_matrix(linear);
    placed.drawn.handedness = determinant(linear) < 0 ? -1.0F : 1.0F;
    placed.drawn.width = static_cast<float>(std::max({sides.x, sides.y, sides.z, 1e-20}));
}

bool DeviceScene::pose(const Poses& poses) {
    const auto stays = [this](const auto& pose) { return instances_[pose.first].world_from_mesh == pose.second; };
    if (std::ranges::all_of(poses, stays)) return false;
    for (const auto& [number, world_from_mesh] : poses) place(number, world_from_mesh);
    bounds_ = {};
    for (const Bounds& each : instance_bounds_) bounds_.add(each);
    return true;
}

// Materials with the same lobes share a shader, which can read the textures of any of them.
DrawStyle DeviceScene::style_of(const Material& material, bool is_dense) {
    const Coverage coverage = is_dense ? Coverage::solid : coverage_of(material);
    const ShadingVariant wanted{
        .lobes = lobes_of(material),
        .is_transparent = coverage == Coverage::transparent,
        .hides = refracts(material) && (material.flags & gpu::material_blended) == 0 && material.opacity_cutoff == 0,
        .is_always_resolved = is_dense};
    auto variant = std::ranges::find_if(variants_, [&](const ShadingVariant& each) {
        return each.lobes == wanted.lobes && each.is_transparent == wanted.is_transparent &&
               each.hides == wanted.hides && each.is_always_resolved == is_dense;
    });
    if (variant == variants_.end()) variant = variants_.insert(variant, wanted);
    variant->textured_inputs |= textured_inputs(material);
    return {.variant = static_cast<std::uint32_t>(variant - variants_.begin()),
            .coverage = coverage,
            .is_two_sided = (material.flags & gpu::material_two_sided) != 0,
            .uses_software_raster = is_dense,
            .refracts = refracts(material)};
}

gpu::SceneArrays DeviceScene::arrays(const vk::Device& device, const glm::dvec3& eye, vk::Buffer& instances) const {
    instances.reserve(device, instances_.size() * sizeof(gpu::DrawnInstance), vk::Placement::constants, "instances");
    const std::span to = instances.mapped<gpu::DrawnInstance>(instances_.size());
    for (std::size_t i = 0; i < instances_.size(); ++i) {
        gpu::DrawnInstance instance = instances_[i].drawn;
        instance.from_eye = glm::dvec3(instances_[i].world_from_mesh[3]) - eye;
        to[i] = instance;
    }
    return {.instances = instances.address(),
            .meshlets = parts_.address(),
            .software_meshlets = software_meshlets_.address(),
            .indices = indices().address(),
            .materials = materials_.address(),
            .software_meshlet_count = software_meshlet_count_};
}

}  // namespace froxel
