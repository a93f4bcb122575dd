// Walks a glTF scene's nodes, and places their meshes, lights and cameras.
#include "scene/gltf/gltf.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>
#include <set>

#include "builder/limits.hpp"
#include "scene/gltf/document.hpp"

namespace froxel::gltf {
namespace {

constexpr std::size_t most_instances = 1 << 22;

void check_extensions(const json& root, Scene& scene) {
    constexpr auto read = std::to_array<std::string_view>({"CESIUM_RTC",
                                                           "EXT_mesh_gpu_instancing",
                                                           "EXT_meshopt_compression",
                                                           "EXT_texture_webp",
                                                           "KHR_draco_mesh_compression",
                                                           "KHR_lights_punctual",
                                                           "KHR_materials_anisotropy",
                                                           "KHR_materials_clearcoat",
                                                           "KHR_materials_diffuse_transmission",
                                                           "KHR_materials_dispersion",
                                                           "KHR_materials_emissive_strength",
                                                           "KHR_materials_ior",
                                                           "KHR_materials_iridescence",
                                                           "KHR_materials_pbrSpecularGlossiness",
                                                           "KHR_materials_sheen",
                                                           "KHR_materials_specular",
                                                           "KHR_materials_transmission",
                                                           "KHR_materials_unlit",
                                                           "KHR_materials_variants",
                                                           "KHR_materials_volume",
                                                           "KHR_mesh_quantization",
                                                           "KHR_meshopt_compression",
                                                           "KHR_node_visibility",
                                                           "KHR_texture_transform"});
    const auto is_unread = [&](const std::string& name) { return std::ranges::find(read, name) == read.end(); };
    for (const std::string name : member(root, "extensionsRequired")) {
        if (is_unread(name))
            throw Error(std::format("it requires the extension {}, which is not supported", in_quotes(name)));
    }
    for (const std::string name : member(root, "extensionsUsed")) {
        if (is_unread(name)) scene.warnings.push_back("ignoring the extension " + in_quotes(name));
    }
}

glm::dmat4 from_parts(const glm::dvec3& translation, const glm::dvec4& rotation, const glm::dvec3& scale) {
    const glm::dquat turn = normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
    return glm::scale(translate(glm::dmat4(1), translation) * mat4_cast(turn), scale);
}

glm::dmat4 parent_from_node(const json& node) {
    if (node.contains("matrix")) return glm::make_mat4(node["matrix"].get<std::array<double, 16>>().data());
    return from_parts(vector(node, "translation", glm::dvec3(0)), vector(node, "rotation", glm::dvec4(0, 0, 0, 1)),
                      vector(node, "scale", glm::dvec3(1)));
}

void check_finite(const glm::dmat4& matrix) {
    for (int column = 0; column < 4; ++column) {
        if (!all(lessThanEqual(abs(matrix[column]), glm::dvec4(max_coordinate))))
            throw Error("its transform is NaN or too large");
    }
}

Camera place_camera(const json& source, const glm::dmat4& world_from_node) {
    const bool is_orthographic = source.at("type") == "orthographic";
    const json& optics = source.at(is_orthographic ? "orthographic" : "perspective");
    const Lens lens = is_orthographic ? Lens::parallel(2 * std::abs(optics.at("ymag").get<double>()))
                                      : Lens::perspective(glm::degrees(optics.at("yfov").get<double>()));
    const glm::dvec3 position = world_from_node[3];
    const glm::dvec3 ahead = -normalize(glm::dvec3(world_from_node[2])) * (1 + 1e-3 * length(position));
    const double far = optics.value("zfar", HUGE_VAL);
    return look_at({position, position + ahead, world_from_node[1]}, lens, optics.at("znear"),
                   far <= max_coordinate ? std::optional(far) : std::nullopt);
}

class NodeReader {
public:
    NodeReader(Document& document, Scene& scene) : document_(&document), scene_(&scene) {}

    void read_scene() {
        const json& root = document_->root();
        const glm::dmat4 rebased =
            translate(glm::dmat4(1), vector(extension(root, "CESIUM_RTC"), "center", glm::dvec3(0)));
        if (!member(root, "scenes").empty()) {
            document_->with("scenes", whole(root, "scene", 0),
                            [&](const json& scene) { push(member(scene, "nodes"), rebased, true); });
        } else {
            push(parentless_nodes(), rebased, true);
        }
        std::set<std::size_t> seen;
        while (!waiting_.empty()) {
            const Visit visit = waiting_.back();
            waiting_.pop_back();
            document_->with("nodes", visit.node, [&](const json& node) {
                if (!seen.insert(visit.node).second) throw Error("it is its own ancestor, or has two parents");
                read_node(node, visit);
            });
        }
        if (skipped_ > 0)
            scene_->warnings.push_back(std::format("leaving out {} primitives that are points or lines", skipped_));
    }

private:
    struct Visit {
        std::size_t node;
        glm::dmat4 world_from_parent;
        bool is_visible;
    };

    [[nodiscard]] json parentless_nodes() const {
        std::set<std::size_t> nodes;
        for (std::size_t i = 0; i < member(document_->root(), "nodes").size(); ++i) nodes.insert(i);
        for (const json& node : member(document_->root(), "nodes")) {
            for (const json& child : member(node, "children")) nodes.erase(whole(child));
        }
        return nodes;
    }

    // In reverse, so that lights are numbered in the file's order.
    void push(const json& nodes, const glm::dmat4& world_from_parent, bool is_visible) {
        for (auto node = nodes.rbegin(); node != nodes.rend(); ++node)
            waiting_.push_back({whole(*node), world_from_parent, is_visible});
    }

    void read_node(const json& node, const Visit& visit) {
        const glm::dmat4 world_from_node = visit.world_from_parent * parent_from_node(node);
        check_finite(world_from_node);
        const bool is_visible = visit.is_visible && extension(node, "KHR_node_visibility").value("visible", true);
        push(member(node, "children"), world_from_node, is_visible);
        if (node.contains("camera")) read_camera(whole(node, "camera"), world_from_node);
        if (!is_visible) return;
        if (const json& lit = extension(node, "KHR_lights_punctual"); lit.contains("light")) {
            const json& lights = member(extension(document_->root(), "KHR_lights_punctual"), "lights");
            const std::size_t index = whole(lit, "light");
            within(std::format("lights[{}]", index), [&] { read_light(lights.at(index), world_from_node); });
        }
        if (!node.contains("mesh")) return;
        const std::vector<std::uint32_t>& meshes = meshes_of(whole(node, "mesh"));
        for (const Instance& copy : copies_of(node)) {
            check_finite(copy.world_from_mesh);
            if (scene_->instances.size() + meshes.size() > most_instances)
                throw Error(std::format("the scene is past the limit of {} instances", most_instances));
            for (const std::uint32_t mesh : meshes)
                scene_->instances.push_back({mesh, world_from_node * copy.world_from_mesh, copy.tint});
        }
    }

    // The scene is still worth seeing without its camera.
    void read_camera(std::size_t index, const glm::dmat4& world_from_node) {
        try {
            scene_->cameras.push_back(document_->with(
                "cameras", index, [&](const json& camera) { return place_camera(camera, world_from_node); }));
        } catch (const Error& error) {
            scene_->warnings.push_back(std::format("leaving out a camera: {}", error.what()));
        }
    }

    void read_light(const json& source, const glm::dmat4& world_from_node) {
        const std::string type = source.at("type");
        const glm::dvec3 back = world_from_node[2];
        const double range = source.value("range", 0.0);
        Light light{.position = world_from_node[3],
                    .range = range == 0 ? HUGE_VAL : range,  // Some exporters write 0 for none.
                    .color = vector(source, "color", glm::dvec3(1)),
                    .intensity_candela = source.value("intensity", 1.0F)};
        const glm::vec3 intensity = light.color * light.intensity_candela;
        if (range < 0 || !all(greaterThanEqual(intensity, glm::vec3(0))) || any(isinf(intensity))) {
            throw Error("its range, colour and intensity must be finite and not negative");
        }
        if (type != "point" && length(back) == 0) throw Error("its node is scaled to nothing, so it has no direction");
        if (type == "directional") return scene_->distant_lights.push_back({normalize(back), intensity});
        if (type == "spot") {
            const json& spot = member(source, "spot");
            light.type = LightType::spot;
            light.direction = -normalize(back);
            light.outer_degrees =
                std::clamp(glm::degrees(spot.value("outerConeAngle", std::numbers::pi_v<float> / 4)), 0.0F, 180.0F);
            light.inner_degrees =
                std::clamp(glm::degrees(spot.value("innerConeAngle", 0.0F)), 0.0F, light.outer_degrees);
        } else if (type != "point") {
            throw Error("there is no light type " + in_quotes(type));
        }
        scene_->lights.push_back(light);
    }

    const std::vector<std::uint32_t>& meshes_of(std::size_t index) {
        const auto [meshes, is_new] = meshes_.try_emplace(index);
        if (!is_new) return meshes->second;
        document_->with("meshes", index, [&](const json& source) {
            const json& primitives = source.at("primitives");
            for (std::size_t i = 0; i < primitives.size(); ++i) {
                Mesh mesh = within(std::format("primitives[{}]", i),
                                   [&] { return read_primitive(*document_, primitives.at(i)); });
                skipped_ += mesh.positions.empty() ? 1 : 0;
                if (mesh.indices.empty()) continue;
                meshes->second.push_back(static_cast<std::uint32_t>(scene_->meshes.size()));
                scene_->meshes.push_back(std::move(mesh));
            }
        });
        return meshes->second;
    }

    // Their transforms are to the node's space.
    std::vector<Instance> copies_of(const json& node) {
        const json& attributes = member(extension(node, "EXT_mesh_gpu_instancing"), "attributes");
        const auto read = [&](const char* name, std::size_t width) {
            return attributes.contains(name) ? document_->floats(whole(attributes, name), width) : std::vector<float>();
        };
        const std::vector<float> translations = read("TRANSLATION", 3);
        const std::vector<float> rotations = read("ROTATION", 4);
        const std::vector<float> scales = read("SCALE", 3);
        const std::size_t count =
            std::max({translations.size() / 3, rotations.size() / 4, scales.size() / 3, std::size_t{1}});
        const std::vector<float> tints = read("_COLOR_0", 4);
        std::vector<Instance> copies;
        for (std::size_t i = 0; i < std::min(count, most_instances + 1); ++i) {
            copies.push_back({.world_from_mesh = from_parts(
                                  3 * i < translations.size() ? glm::make_vec3(&translations[3 * i]) : glm::vec3(0),
                                  4 * i < rotations.size() ? glm::make_vec4(&rotations[4 * i]) : glm::vec4(0, 0, 0, 1),
                                  3 * i < scales.size() ? glm::make_vec3(&scales[3 * i]) : glm::vec3(1)),
                              .tint = 4 * i < tints.size() ? glm::make_vec4(&tints[4 * i]) : glm::vec4(1)});
        }
        return copies;
    }

    Document* document_;
    Scene* scene_;
    std::vector<Visit> waiting_;
    std::map<std::size_t, std::vector<std::uint32_t>> meshes_;
    std::size_t skipped_ = 0;
};

}  // namespace
}  // namespace froxel::gltf

namespace froxel {

Scene read_gltf(const Path& path) {
    Scene scene;
    within(path.string(), [&] {
        gltf::Document document(path);
        gltf::check_extensions(document.root(), scene);
        gltf::NodeReader(document, scene).read_scene();
        gltf::read_materials(document, scene);
    });
    for (std::string& warning : scene.warnings) warning.insert(0, path.string() + ": ");
    return scene;
}

}  // namespace froxel
