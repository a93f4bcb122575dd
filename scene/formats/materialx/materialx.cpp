#include "scene/formats/materialx/materialx.hpp"

#include <algorithm>
#include <format>
#include <glm/gtc/matrix_access.hpp>

#include "base/text/text.hpp"
#include "scene/formats/materialx/graph.hpp"

namespace froxel {
namespace {

using materialx::describe;
using materialx::Graph;
using materialx::Signal;

constexpr std::size_t most_names_listed = 12;

void set_input(const MaterialInput& input, const Signal& signal) {
    if (signal.texture < 0) {
        for (std::size_t i = 0; i < input.value.size(); ++i) input.value[i] = signal.constant[static_cast<int>(i)];
        return;
    }
    const glm::mat3 flipped(1, 0, 0, 0, -1, 0, 0, 1, 1);  // Meshes and images have v running down.
    const glm::mat3 from_uv = flipped * signal.from_uv * flipped;
    *input.texture = {.texture = signal.texture,
                      .uv_set = signal.uv_set,
                      .to_u = row(from_uv, 0),
                      .to_v = row(from_uv, 1),
                      .from_texel = signal.from_texel,
                      .offset = signal.constant};
}

void read_input(Graph& graph, pugi::xml_node port, Material& material) {
    const std::string_view name = port.attribute("name").value();
    const auto inputs = inputs_of(material);
    const auto* const input = std::ranges::find(inputs, name, &MaterialInput::name);
    const bool is_flag = name == "geometry_thin_walled";
    // All of OpenPBR's names have two words or more.
    if (!is_flag && (input == inputs.end() || name.find('_') == std::string_view::npos))
        throw Error("OpenPBR 1.1 has no such input");
    try {
        const std::optional<Signal> signal = graph.value_of(port);
        if (signal && !is_flag) set_input(*input, *signal);
        if (signal && is_flag && signal->texture >= 0) throw Error("it must be a constant");
        if (signal && is_flag && signal->constant.x != 0)
            material.flags |= gpu::material_thin_walled | gpu::material_two_sided;
    } catch (const materialx::MissingImage&) {
        return;
    }
}

Material read_surface(Graph& graph, pugi::xml_node shader, const char* name) {
    if (shader.name() != std::string_view("open_pbr_surface"))
        throw Error(std::format("the shader {} is not supported; only <open_pbr_surface> is", describe(shader)));
    Material material = default_material();
    material.name = name;
    material.flags = gpu::material_ignores_tint;
    for (const pugi::xml_node port : shader.children("input"))
        within("input " + in_quotes(port.attribute("name").value()), [&] { read_input(graph, port, material); });
    clamp_inputs(material);
    if (material.inputs.geometry_opacity < 1 || material.textures.geometry_opacity.texture >= 0)
        material.flags |= gpu::material_blended;
    return material;
}

// Warns of what stands beside the materials in a document and would change the picture.
void name_unread_elements(pugi::xml_node root, const std::set<pugi::xml_node>& shaders, Scene& scene) {
    constexpr auto kinds = std::to_array<std::string_view>({"look", "variantset", "volumematerial", "xi:include"});
    const bool has_materials = !root.child("surfacematerial").empty();
    Omissions omissions;
    for (const pugi::xml_node node : root.children()) {
        const std::string_view type = node.attribute("type").value();
        // A material's other shaders are named as its inputs.
        const bool is_stray_shader =
            type == "surfaceshader" ? !shaders.contains(node) : !has_materials && type.ends_with("shader");
        if (is_stray_shader || std::ranges::count(kinds, std::string_view(node.name())) != 0) {
            omissions.add("leaving out these elements",
                          node.attribute("href").empty()
                              ? describe(node)
                              : "the include of " + in_quotes(node.attribute("href").value()));
        }
        if (!node.attribute("inherit").empty())
            omissions.add("leaving out what these elements inherit", describe(node));
    }
    omissions.report(scene.warnings);
}

void read_document(const Path& path, Scene& scene) {
    const std::string text = read_file(path);
    check_utf8(text);
    pugi::xml_document document;
    if (const pugi::xml_parse_result result =
            document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
        !result) {
        const std::string_view before = std::string_view(text).substr(0, result.offset);
        throw Error(std::format("line {}: not XML: {}", 1 + std::ranges::count(before, '\n'), result.description()));
    }
    const pugi::xml_node root = document.first_child();
    if (root.name() != std::string_view("materialx")) throw Error("its root element is not <materialx>");

    Graph graph(path.parent_path(), scene);
    const bool has_materials = !root.child("surfacematerial").empty();
    std::set<pugi::xml_node> shaders;
    for (const pugi::xml_node node : root.children()) {
        const bool is_shader = node.attribute("type").value() == std::string_view("surfaceshader");
        if (has_materials ? node.name() != std::string_view("surfacematerial") : !is_shader) continue;
        within(describe(node), [&] {
            const pugi::xml_node shader =
                has_materials ? materialx::source_of(graph.port_of(node, "surfaceshader")) : node;
            shaders.insert(shader);
            scene.materials.push_back(read_surface(graph, shader, node.attribute("name").value()));
        });
    }
    if (scene.materials.empty()) throw Error("it has no material");
    graph.report_omissions();
    name_unread_elements(root, shaders, scene);
}

std::string names_of(std::span<const Material> materials) {
    std::string names;
    for (const Material& material : materials.first(std::min(materials.size(), most_names_listed))) {
        if (!material.name.empty()) names += (names.empty() ? "" : ", ") + in_quotes(material.name);
    }
    return names.empty() ? "no names" : names + (materials.size() > most_names_listed ? " and more" : "");
}

// Spells a name as MaterialX must.
std::string as_identifier(std::string name) {
    std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    return name;
}

}  // namespace

Scene read_materialx(const Path& path) {
    Scene scene;
    within(path.string(), [&] { read_document(path, scene); });
    for (std::string& warning : scene.warnings) warning.insert(0, path.string() + ": ");
    return scene;
}

void assign_materials(Scene& scene, const Path& path, const std::optional<std::string>& name) {
    const std::size_t own_count = scene.materials.size();
    scene.merge(read_materialx(path));
    const std::span own = std::span(scene.materials).first(own_count);
    const std::span offered = std::span(scene.materials).subspan(own_count);
    std::set<const Material*> used;
    for (Material& material : own) {
        if (name && material.name != *name) continue;
        const auto chosen = offered.size() == 1
                                ? offered.begin()
                                : std::ranges::find(offered, as_identifier(material.name), &Material::name);
        if (chosen == offered.end()) continue;
        const std::uint32_t sides = material.flags & gpu::material_two_sided;
        static_cast<gpu::Material&>(material) = static_cast<const gpu::Material&>(*chosen);
        material.flags |= sides;
        used.insert(&*chosen);
    }
    if (used.empty()) {
        throw Error(std::format("{}: no material is named {}; the scene's have {}", path.string(),
                                offered.size() == 1 ? in_quotes(name.value_or("")) : "as one of " + names_of(offered),
                                names_of(own)));
    }
    Omissions omissions;
    for (const Material& material : offered) {
        if (!name && !used.contains(&material))
            omissions.add(path.string() + ": leaving out these materials, as the scene has none of their names",
                          in_quotes(material.name));
    }
    omissions.report(scene.warnings);
    scene.materials.resize(own_count);
}

}  // namespace froxel
