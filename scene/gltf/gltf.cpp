// Walks a glTF scene's nodes, and places their meshes, lights and cameras.
#include "scene/gltf/gltf.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>
#include <set>

#include "builder/limits.hpp"
#include "scene/gltf/document.hpp"
#include "scene/scans/cloud.hpp"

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

glm::dmat4 parent_from_node(const json& node) {
    if (node.contains("matrix")) return glm::make_mat4(node["matrix"].get<std::array<double, 16>>().data());
    return transform_of(vector(node, "translation", glm::dvec3(0)), vector(node, "rotation", glm::dvec4(0, 0, 0, 1)),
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
    const double far = optics.value("zfar", HUGE_VAL);
    Camera camera = look_at({}, lens, optics.at("znear"), far <= max_coordinate ? std::optional(far) : std::nullopt);
    if (!place_by(camera, world_from_node)) throw Error("its node is scaled to nothing");
    return camera;
}

class NodeReader {
public:
    NodeReader(Document& document, Scene& scene)
        : document_(&document), scene_(&scene), keyframes_(read_keyframes(document, scene)) {}

    void read_scene() {
        const json& root = document_->root();
        const glm::dmat4 rebased =
            translate(glm::dmat4(1), vector(extension(root, "CESIUM_RTC"), "center", glm::dvec3(0)));
        const Place top{.world_from_own = rebased, .joint_from_own = rebased};
        if (!member(root, "scenes").empty()) {
            document_->with("scenes", whole(root, "scene", 0),
                            [&](const json& scene) { push(member(scene, "nodes"), top); });
        } else {
            push(parentless_nodes(), top);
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
    }

private:
    struct Place {
        glm::dmat4 world_from_own;
        std::optional<std::uint32_t> joint;  // The nearest that it hangs on.
        glm::dmat4 joint_from_own;
        bool is_visible = true;
    };

    struct Visit {
        std::size_t node;
        Place parent;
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
    void push(const json& nodes, const Place& parent) {
        for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) waiting_.push_back({whole(*node), parent});
        if (waiting_.size() > member(document_->root(), "nodes").size())
            throw Error("it is its own ancestor, or has two parents");
    }

    Place place_of(const json& node, const Visit& visit) {
        const Place& parent = visit.parent;
        const glm::dmat4 own = parent_from_node(node);
        Place place{parent.world_from_own * own, parent.joint, parent.joint_from_own * own,
                    parent.is_visible && extension(node, "KHR_node_visibility").value("visible", true)};
        check_finite(place.world_from_own);
        if (const auto keyed = keyframes_.find(visit.node); keyed != keyframes_.end()) {
            keyed->second.parent = parent.joint;
            keyed->second.parent_from_place = parent.joint_from_own;
            place.joint = static_cast<std::uint32_t>(scene_->animation.joints.size());
            place.joint_from_own = glm::dmat4(1);
            scene_->animation.joints.push_back(std::move(keyed->second));
        }
        return place;
    }

    template <class Thing>
    static void add(std::vector<Thing>& things, std::vector<Rider>& riders, const Thing& thing, const Place& place) {
        if (place.joint)
            riders.push_back({static_cast<std::uint32_t>(things.size()), *place.joint, place.joint_from_own});
        things.push_back(thing);
    }

    void read_node(const json& node, const Visit& visit) {
        const Place place = place_of(node, visit);
        push(member(node, "children"), place);
        if (node.contains("camera")) read_camera(whole(node, "camera"), place);
        if (!place.is_visible) return;
        if (const json& lit = extension(node, "KHR_lights_punctual"); lit.contains("light")) {
            const json& lights = member(extension(document_->root(), "KHR_lights_punctual"), "lights");
            const std::size_t index = whole(lit, "light");
            within(std::format("lights[{}]", index), [&] { read_light(lights.at(index), place); });
        }
        if (!node.contains("mesh")) return;
        const std::vector<std::uint32_t>& meshes = meshes_of(whole(node, "mesh"));
        for (const Instance& copy : copies_of(node)) {
            check_finite(copy.world_from_mesh);
            if (scene_->instances.size() + meshes.size() > most_instances)
                throw Error(std::format("the scene is past the limit of {} instances", most_instances));
            const Place own{place.world_from_own * copy.world_from_mesh, place.joint,
                            place.joint_from_own * copy.world_from_mesh};
            for (const std::uint32_t mesh : meshes)
                add(scene_->instances, scene_->animation.instances, {mesh, own.world_from_own, copy.tint}, own);
        }
    }

    // The scene is still worth seeing without its camera.
    void read_camera(std::size_t index, const Place& place) {
        try {
            add(scene_->cameras, scene_->animation.cameras,
                document_->with("cameras", index,
                                [&](const json& camera) { return place_camera(camera, place.world_from_own); }),
                place);
        } catch (const Error& error) {
            scene_->warnings.push_back(std::format("leaving out a camera: {}", error.what()));
        }
    }

    void read_light(const json& source, const Place& place) {
        const std::string type = source.at("type");
        const double range = source.value("range", 0.0);
        Light light{.range = range == 0 ? HUGE_VAL : range,  // Some exporters write 0 for none.
                    .color = vector(source, "color", glm::dvec3(1)),
                    .intensity_candela = source.value("intensity", 1.0F)};
        const glm::vec3 intensity = light.color * light.intensity_candela;
        if (range < 0 || !all(greaterThanEqual(intensity, glm::vec3(0))) || any(isinf(intensity))) {
            throw Error("its range, colour and intensity must be finite and not negative");
        }
        DistantLight distant{.lux = intensity};
        if (type != "point" && !place_by(distant, place.world_from_own))
            throw Error("its node is scaled to nothing, so it has no direction");
        if (type == "directional") return add(scene_->distant_lights, scene_->animation.distant_lights, distant, place);
        if (type == "spot") {
            const json& spot = member(source, "spot");
            light.type = LightType::spot;
            light.outer_degrees =
                std::clamp(glm::degrees(spot.value("outerConeAngle", std::numbers::pi_v<float> / 4)), 0.0F, 180.0F);
            light.inner_degrees =
                std::clamp(glm::degrees(spot.value("innerConeAngle", 0.0F)), 0.0F, light.outer_degrees);
        } else if (type != "point") {
            throw Error("there is no light type " + in_quotes(type));
        }
        place_by(light, place.world_from_own);
        add(scene_->lights, scene_->animation.lights, light, place);
    }

    const std::vector<std::uint32_t>& meshes_of(std::size_t index) {
        const auto [meshes, is_new] = meshes_.try_emplace(index);
        if (!is_new) return meshes->second;
        document_->with("meshes", index, [&](const json& source) {
            const json& primitives = source.at("primitives");
            for (std::size_t i = 0; i < primitives.size(); ++i) {
                Mesh mesh = within(std::format("primitives[{}]", i),
                                   [&] { return read_primitive(*document_, primitives.at(i)); });
                if (mesh.indices.empty() && mesh.points.empty()) continue;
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
            copies.push_back({.world_from_mesh = transform_of(
                                  3 * i < translations.size() ? glm::make_vec3(&translations[3 * i]) : glm::vec3(0),
                                  4 * i < rotations.size() ? glm::make_vec4(&rotations[4 * i]) : glm::vec4(0, 0, 0, 1),
                                  3 * i < scales.size() ? glm::make_vec3(&scales[3 * i]) : glm::vec3(1)),
                              .tint = 4 * i < tints.size() ? glm::make_vec4(&tints[4 * i]) : glm::vec4(1)});
        }
        return copies;
    }

    Document* document_;
    Scene* scene_;
    std::map<std::size_t, Joint> keyframes_;
    std::vector<Visit> waiting_;
    std::map<std::size_t, std::vector<std::uint32_t>> meshes_;
};

}  // namespace
}  // namespace froxel::gltf

namespace froxel {

Scene read_gltf(const InputFile& file, const SceneOptions& options) {
    Scene scene;
    gltf::Document document(file);
    gltf::check_extensions(document.root(), scene);
    gltf::NodeReader(document, scene).read_scene();
    gltf::read_materials(document, scene);
    for (Mesh& mesh : scene.meshes) {
        if (mesh.coloring && options.color) mesh.coloring = choose_color(options, {.rgb = true});
    }
    return scene;
}

}  // namespace froxel
