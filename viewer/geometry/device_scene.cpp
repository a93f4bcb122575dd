#include "viewer/geometry/device_scene.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "viewer/geometry/scene_limits.hpp"

namespace froxel {
namespace {

// The hardware is as fast for a scene or a mesh with fewer triangles.
constexpr std::size_t least_software_scene = 500'000;
constexpr std::size_t least_software_mesh = gpu::meshlet_size;
constexpr std::size_t most_software_scene = std::size_t{1} << 28;  // Each takes room in the list of large primitives.

// Returns the inverse transpose up to a positive factor, which a flattening transform has too.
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

// Returns whether the material reads the picture behind it; see add_transparency in shaders/shade.glsl.
bool refracts(const Material& material) {
    const bool is_smooth = material.inputs.specular_roughness < gpu::smoothest_blur &&
                           material.textures.specular_roughness.texture < 0 &&
                           (lobes_of(material) & gpu::lobe_anisotropy) == 0;
    return (lobes_of(material) & gpu::lobe_transmission) != 0 &&
           !(is_smooth && (material.flags & gpu::material_thin_walled) != 0);
}

struct Shape {
    double mean_chord = 0;  // For a closed body it is four times the volume over the area (Cauchy).
    double curved_share = 0;
};

Shape shape_of(const Mesh& mesh, const Bounds& bounds) {
    double volume = 0;
    double area = 1e-100;
    double curved_area = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return glm::dvec3(mesh.corner(i + k)) - bounds.centre(); };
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
void add_volume(gpu::DrawnInstance& instance, const Material& material, const Geometry& geometry, const Bounds& bounds,
                std::optional<Shape>& shape) {
    const std::uint32_t lobes = lobes_of(material);
    if ((lobes & (gpu::lobe_subsurface | gpu::lobe_transmission)) == 0) return;
    double thickness = std::cbrt(std::abs(determinant(glm::dmat3(instance.world_from_mesh))));
    if (!shape) shape = std::holds_alternative<Mesh>(geometry) ? shape_of(std::get<Mesh>(geometry), bounds) : Shape{};
    if ((material.flags & gpu::material_from_gltf) == 0) thickness *= shape->mean_chord;
    instance.curved_share = static_cast<float>(shape->curved_share);
    instance.thickness = static_cast<float>(thickness);
    if ((lobes & gpu::lobe_subsurface) == 0) return;
    const glm::vec3 paths = material.inputs.subsurface_radius * material.inputs.subsurface_radius_scale;
    const float spread = std::min(std::max({paths.r, paths.g, paths.b}), 0.15F * instance.thickness);
    instance.shadow_blur = (material.flags & gpu::material_thin_walled) != 0 ? -1 : spread;
}

template <class Element>
vk::Buffer upload(vk::Device& device, const std::vector<Element>& elements, const char* name) {
    vk::Buffer buffer(device, std::span(elements).size_bytes(), vk::Placement::device, name);
    vk::upload(device, std::as_bytes(std::span(elements)), buffer);
    return buffer;
}

// The hardware draws only meshes, and in a large scene only those that are small or not solid.
bool uses_software_raster(const Geometry& geometry, const Material& material, bool is_large_scene) {
    return !std::holds_alternative<Mesh>(geometry) ||
           (is_large_scene && primitive_count(geometry) >= least_software_mesh &&
            coverage_of(material) == Coverage::solid);
}

}  // namespace

DeviceScene::DeviceScene(vk::Device& device, const Scene& scene)
    : geometries_(device, scene.geometries), textures_(device, scene), instance_bounds_(scene.instances.size()) {
    check_scene_limits(scene);
    for (const Instance& instance : scene.instances) {
        const Geometry& geometry = scene.geometries[instance.geometry];
        if (primitive_count(geometry) > 0) kinds_ |= 1U << geometry.index();
        if (!std::holds_alternative<Mesh>(geometry)) other_primitives_ += primitive_count(geometry);
    }
    if (other_primitives_ > 0 && !device.adapter().can_bin)
        throw Error(device.adapter().name + " lacks the compute features that point clouds need");
    update_materials(device, scene);
}

// Every triangle must fit. Others stop at a limit, though each thread that is running then may add one more.
std::size_t DeviceScene::most_large_primitives() const {
    return software_triangles_ + std::min(other_primitives_, std::size_t{2} * gpu::most_large_discs);
}

void DeviceScene::update_materials(vk::Device& device, const Scene& scene) {
    instances_.clear();
    draws_.clear();
    variants_.clear();
    bounds_ = {};
    software_triangles_ = 0;
    const std::uint64_t triangles = scene.triangle_count();
    const bool is_large =
        device.adapter().can_bin && triangles >= least_software_scene && triangles <= most_software_scene;
    for (const Instance& instance : scene.instances) {
        const DeviceGeometry& geometry = geometries_[instance.geometry];
        instances_.push_back(
            {{.vertices = geometry.vertices, .tint = instance.tint}, instance.world_from_mesh, &geometry});
    }

    std::vector<gpu::Meshlet> meshlets;
    std::vector<gpu::SoftwareMeshlet> software;
    std::vector<std::optional<Shape>> shapes(scene.geometries.size());
    for (const bool in_software : {true, false}) {  // The software raster's meshlets get the first numbers.
        std::map<std::uint32_t, DrawStyle> styles;
        for (std::uint32_t number = 0; number < instances_.size(); ++number) {
            const Instance& instance = scene.instances[number];
            const Geometry& source = scene.geometries[instance.geometry];
            const DeviceGeometry& geometry = geometries_[instance.geometry];
            const std::uint32_t index = scene.material_of(instance);
            const Material& material = scene.materials[index];
            if (geometry.meshlets.empty() || uses_software_raster(source, material, is_large) != in_software) continue;
            if (!styles.contains(index)) styles[index] = style_of(material, in_software);
            add_draws(number, index, styles[index], meshlets);
            if (in_software)
                std::ranges::transform(geometry.meshlets, back_inserter(software), &DeviceMeshlet::software);
            if (in_software && std::holds_alternative<Mesh>(source)) software_triangles_ += primitive_count(source);
            place(number, instance.world_from_mesh);
            add_volume(instances_[number].drawn, material, source, geometry.bounds, shapes[instance.geometry]);
            bounds_.add(instance_bounds_[number]);
        }
    }
    software_meshlet_count_ = static_cast<std::uint32_t>(software.size());
    meshlets_ = upload(device, meshlets, "meshlets");
    software_meshlets_ = upload(device, software, "software meshlets");
    materials_ =
        upload(device, std::vector<gpu::Material>(scene.materials.begin(), scene.materials.end()), "materials");
}

void DeviceScene::add_draws(std::uint32_t number, std::uint32_t material, const DrawStyle& style,
                            std::vector<gpu::Meshlet>& meshlets) {
    instances_[number].first_draw = draws_.size();
    if (style.uses_software_raster) draws_.push_back({.instance = number, .style = style});
    std::uint32_t first_index = instances_[number].geometry->first_index;
    for (const DeviceMeshlet& meshlet : instances_[number].geometry->meshlets) {
        const std::uint32_t indices = 3 * meshlet.software.count;
        if (!style.uses_software_raster)
            draws_.push_back({std::uint32_t(meshlets.size()), number, first_index, indices, style});
        meshlets.push_back({number, std::exchange(first_index, first_index + indices), material, style.variant});
    }
}

void DeviceScene::place(std::uint32_t number, const glm::dmat4& world_from_mesh) {
    Placed& placed = instances_[number];
    const glm::dmat3 linear(world_from_mesh);
    Bounds& bounds = instance_bounds_[number] = {};
    for (std::size_t i = 0; i < placed.geometry->meshlets.size(); ++i) {
        const bool is_one_draw = draws_[placed.first_draw].style.uses_software_raster;
        const Bounds meshlet = placed.geometry->meshlets[i].bounds.transformed(world_from_mesh);
        bounds.add(meshlet);
        Draw& draw = draws_[placed.first_draw + (is_one_draw ? 0 : i)];
        draw.bounds = is_one_draw ? bounds : meshlet;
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

// A variant can read the textures of any material that shares it.
DrawStyle DeviceScene::style_of(const Material& material, bool in_software) {
    const Coverage coverage = in_software ? Coverage::solid : coverage_of(material);
    const ShadingVariant wanted{
        .lobes = lobes_of(material),
        .is_transparent = coverage == Coverage::transparent,
        .hides = refracts(material) && (material.flags & gpu::material_blended) == 0 && material.opacity_cutoff == 0,
        .is_always_resolved = in_software};
    auto variant = std::ranges::find_if(variants_, [&](const ShadingVariant& each) {
        return each.lobes == wanted.lobes && each.is_transparent == wanted.is_transparent &&
               each.hides == wanted.hides && each.is_always_resolved == in_software;
    });
    if (variant == variants_.end()) variant = variants_.insert(variant, wanted);
    variant->textured_inputs |= textured_inputs(material);
    return {.variant = static_cast<std::uint32_t>(variant - variants_.begin()),
            .coverage = coverage,
            .is_two_sided = (material.flags & gpu::material_two_sided) != 0,
            .uses_software_raster = in_software,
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
            .meshlets = meshlets_.address(),
            .software_meshlets = software_meshlets_.address(),
            .indices = indices().address(),
            .materials = materials_.address(),
            .software_meshlet_count = software_meshlet_count_};
}

}  // namespace froxel
