// Places the meshes, lights and cameras of a glTF scene's nodes.
#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>
#include <set>

#include "builder/limits.hpp"
#include "scene/formats/gltf/primitive.hpp"
#include "scene/formats/readers.hpp"
#include "scene/formats/scans/cloud.hpp"

namespace froxel::gltf {
namespace {

constexpr std::size_t most_instances = 1 << 22;

// clang-format off
constexpr auto supported_extensions = std::to_array<std::string_view>({
    "CESIUM_RTC", "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp",
    "KHR_draco_mesh_compression", "KHR_lights_punctual", "KHR_materials_anisotropy", "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission", "KHR_materials_dispersion", "KHR_materials_emissive_strength",
    "KHR_materials_ior", "KHR_materials_iridescence", "KHR_materials_pbrSpecularGlossiness", "KHR_materials_sheen",
    "KHR_materials_specular", "KHR_materials_transmission", "KHR_materials_unlit", "KHR_materials_variants",
    "KHR_materials_volume", "KHR_mesh_quantization", "KHR_meshopt_compression", "KHR_node_visibility",
    "KHR_texture_transform"});
// clang-format on

void check_extensions(const json& root, Scene& scene) {
    const auto is_unread = [](const std::string& name) { return std::ranges::count(supported_extensions, name) == 0; };
    for (const std::string name : member(root, "extensionsRequired")) {
        if (is_unread(name))
            throw Error(std::format("it requires the extension {}, which is not supported", in_quotes(name)));
    }
    for (const std::string name : member(root, "extensionsUsed")) {
        if (is_unread(name)) scene.warnings.push_back("ignoring the extension " + in_quotes(name));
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
        : document_(&document), scene_(&scene), nodes_(document, scene), uv_sets_(read_materials(document, scene)) {}

    void read_scene() {
        for (const std::size_t index : nodes_.in_order())
            document_->with("nodes", index, [&](const json& node) { read_node(index, node); });
        for (std::size_t i = 0; i < member(document_->root(), "meshes").size(); ++i) {
            if (!placed_meshes_.contains(i))
                omit("leaving out these meshes, which no node of the scene holds", "meshes", i);
        }
    }

private:
    // All that sets one use of a mesh apart from another: its number, its skin's, and its morph weights.
    using MeshKey = std::tuple<std::size_t, std::optional<std::size_t>, std::vector<float>>;

    struct Primitive {
        std::uint32_t geometry;  // This is its number among the scene's.
        bool is_skinned;
    };

    void omit(const std::string& kind, const char* array, std::size_t index) {
        document_->omissions().add(kind, document_->label(array, index));
    }

    template <class Thing>
    static void add(std::vector<Thing>& things, std::vector<Attachment>& attachments, const Thing& thing,
                    const Place& place) {
        if (place.animated_node)
            attachments.push_back(
                {static_cast<std::uint32_t>(things.size()), *place.animated_node, place.node_from_own});
        things.push_back(thing);
    }

    void read_node(std::size_t index, const json& node) {
        const Place place = nodes_.place_of(index);
        if (node.contains("camera")) read_camera(whole(node, "camera"), place);
        if (node.contains("mesh")) placed_meshes_.insert(whole(node, "mesh"));
        if (!place.is_visible) return;
        if (const json& lit = extension(node, "KHR_lights_punctual"); lit.contains("light")) {
            const json& lights = member(extension(document_->root(), "KHR_lights_punctual"), "lights");
            const std::size_t light = whole(lit, "light");
            within(std::format("lights[{}]", light), [&] { read_light(lights.at(light), place); });
            if (glm::dmat3(place.world_from_own) == glm::dmat3(0))
                omit("the lights of these nodes shine, as a scale of 0 hides only meshes", "nodes", index);
        }
        if (node.contains("mesh")) read_instances(index, node, place);
    }

    void read_instances(std::size_t index, const json& node, const Place& place) {
        const Skin* const skin = node.contains("skin") ? &skin_at(whole(node, "skin")) : nullptr;
        if (skin != nullptr && skin->would_bend)
            omit("the skins of these nodes keep their still pose, and do not move", "nodes", index);
        const std::vector<Primitive>& primitives = primitives_of(node, skin);
        const std::size_t room =
            (most_instances - scene_->instances.size()) / std::max<std::size_t>(primitives.size(), 1);
        for (const Instance& copy : copies_of(node, room)) {
            check_finite(copy.world_from_mesh);
            for (const auto& [geometry, is_skinned] : primitives) {
                const Place own = (skin != nullptr && is_skinned ? skin->place : place).child(copy.world_from_mesh);
                add(scene_->instances, scene_->animation.instances, {geometry, own.world_from_own, copy.tint}, own);
            }
        }
    }

    const Skin& skin_at(std::size_t index) {
        if (!skins_.contains(index))
            skins_[index] =
                document_->with("skins", index, [&](const json& skin) { return read_skin(*document_, skin, nodes_); });
        return skins_[index];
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
        if (range < 0 || !all(greaterThanEqual(intensity, glm::vec3(0))) || any(isinf(intensity)))
            throw Error("its range, colour and intensity must be finite and not negative");
        // A scale of 0 leaves the light no direction but that of the rotations.
        DistantLight distant{.lux = intensity};
        glm::dmat4 world_from_light = place.world_from_own;
        if (!place_by(distant, world_from_light)) {
            world_from_light[2] = glm::dvec4(place.orientation * glm::dvec3(0, 0, 1), 0);
            place_by(distant, world_from_light);
        }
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
        place_by(light, world_from_light);
        add(scene_->lights, scene_->animation.lights, light, place);
    }

    const std::vector<Primitive>& primitives_of(const json& node, const Skin* skin) {
        const std::size_t index = whole(node, "mesh");
        const json& weighted = node.contains("weights") ? node : document_->item("meshes", index);
        std::vector<float> weights;
        for (const json& weight : member(weighted, "weights")) {
            weights.push_back(to_float(within("weights", [&] { return weight.get<double>(); })));
            if (std::isnan(weights.back())) throw Error("a morph weight is too large");
        }
        const auto [known, is_new] = primitives_.try_emplace(
            {index, skin == nullptr ? std::nullopt : std::optional(whole(node, "skin")), weights});
        if (!is_new) return known->second;

        PrimitiveUse use{.label = document_->label("meshes", index), .uv_sets = uv_sets_, .morph_weights = weights};
        if (skin != nullptr) use.joints = skin->joints;
        document_->with("meshes", index, [&](const json& source) {
            const json& primitives = source.at("primitives");
            for (std::size_t i = 0; i < primitives.size(); ++i) {
                Geometry geometry = within(std::format("primitives[{}]", i),
                                           [&] { return read_primitive(*document_, primitives.at(i), use); });
                if (primitive_count(geometry) == 0) continue;
                known->second.push_back(
                    {static_cast<std::uint32_t>(scene_->geometries.size()), is_skinned(primitives[i])});
                scene_->geometries.push_back(std::move(geometry));
            }
        });
        return known->second;
    }

    // Returns the node's instances, with transforms into the node's space.
    std::vector<Instance> copies_of(const json& node, std::size_t room) {
        const json& attributes = member(extension(node, "EXT_mesh_gpu_instancing"), "attributes");
        std::optional<std::size_t> count;
        for (const auto& [name, accessor] : attributes.items()) {
            const std::size_t own = whole(document_->item("accessors", whole(accessor)), "count");
            if (name != "TRANSLATION" && name != "ROTATION" && name != "SCALE" && name != "_COLOR_0") {
                document_->omissions().add("leaving out these attributes", in_quotes(name));
            } else if (std::exchange(count, own).value_or(own) != own) {
                throw Error("its instances' attributes differ in count");
            }
        }
        if (count.value_or(1) > room)
            throw Error(std::format("the scene is past the limit of {} instances", most_instances));
        const auto read = [&](const char* name, std::size_t width) {
            return attributes.contains(name) ? document_->floats(whole(attributes, name), width) : std::vector<float>();
        };
        const std::vector<float> translations = read("TRANSLATION", 3);
        const std::vector<float> rotations = read("ROTATION", 4);
        const std::vector<float> scales = read("SCALE", 3);
        const std::vector<float> tints = read("_COLOR_0", 4);
        std::vector<Instance> copies;
        for (std::size_t i = 0; i < count.value_or(1); ++i) {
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
    Nodes nodes_;
    std::vector<UvSets> uv_sets_;
    std::map<std::size_t, Skin> skins_;
    std::map<MeshKey, std::vector<Primitive>> primitives_;
    std::set<std::size_t> placed_meshes_;
};

}  // namespace
}  // namespace froxel::gltf

namespace froxel {

Scene read_gltf(const InputFile& file, const SceneOptions& options) {
    Scene scene;
    gltf::Document document(file);
    gltf::check_extensions(document.root(), scene);
    gltf::NodeReader(document, scene).read_scene();
    document.omissions().report(scene.warnings);
    for (Geometry& geometry : scene.geometries) {
        if (auto* cloud = std::get_if<PointCloud>(&geometry)) cloud->coloring = choose_color(options, {.rgb = true});
    }
    return scene;
}

}  // namespace froxel
