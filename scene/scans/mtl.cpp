// Maps MTL's materials, as tinyobjloader reads them, onto OpenPBR.
#include "scene/scans/mtl.hpp"

#include <tiny_obj_loader.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <sstream>

#include "scene/text.hpp"

namespace froxel {
namespace {

constexpr std::size_t most_libraries = 256;

using Library = std::map<std::string, tinyobj::material_t, std::less<>>;

// A statement names one file, which may have blanks in its name, or several. Some exporters name none.
std::vector<Path> library_paths(const Path& obj, std::span<const std::string_view> statements) {
    std::vector<Path> paths;
    std::error_code ignored;
    for (const std::string_view statement : statements.first(std::min(statements.size(), most_libraries))) {
        const Path whole = find_beside(obj.parent_path(), statement);
        const std::size_t before = paths.size();
        Words words(statement);
        for (std::string_view word;
             !exists(whole, ignored) && paths.size() < most_libraries && !(word = words.next()).empty();) {
            if (const Path path = find_beside(obj.parent_path(), word); exists(path, ignored)) paths.push_back(path);
        }
        const Path namesake = find_beside(obj.parent_path(), obj.stem().string() + ".mtl");
        if (paths.size() == before)
            paths.push_back(exists(whole, ignored) || !exists(namesake, ignored) ? whole : namesake);
    }
    return paths;
}

void read_library(const Path& path, Library& library, Scene& scene) {
    try {
        const std::string text = read_file(path);
        std::istringstream stream{std::string(Lines::of_file(text).rest())};
        std::map<std::string, int> numbers;
        std::vector<tinyobj::material_t> materials;
        std::string ignored;
        tinyobj::LoadMtl(&numbers, &materials, &stream, &ignored, &ignored);
        for (tinyobj::material_t& material : materials)
            library.try_emplace(std::string(Words(material.name).rest()), material);
    } catch (const Error& error) {
        scene.warnings.push_back("leaving out materials: " + in_quotes(path.string()) + ": " + error.what());
    }
}

float number(float value) { return std::isfinite(value) ? value : 0; }
glm::vec3 color(const tinyobj::real_t* values) { return {number(values[0]), number(values[1]), number(values[2])}; }

Material converted(const tinyobj::material_t& source, TextureFiles& files, Scene& scene) {
    const auto use = [&](gpu::TextureUse& to, const std::string& name, const tinyobj::texture_option_t& options,
                         bool is_srgb) {
        if (name.empty()) return;
        const Wrap wrap = options.clamp ? Wrap::clamp : Wrap::repeat;
        const glm::vec3 scale = color(std::data(options.scale));
        const glm::vec3 offset = color(std::data(options.origin_offset));
        to.texture = files.add(scene, name, {.is_srgb = is_srgb, .wrap = {wrap, wrap}});
        to.to_u = {scale.x, 0, offset.x};
        to.to_v = {0, scale.y, 1 - scale.y - offset.y};
    };
    Material material = scan_material(false);
    gpu::MaterialInputs& inputs = material.inputs;
    inputs.base_color = color(std::data(source.diffuse));
    use(material.textures.base_color, source.diffuse_texname, source.diffuse_texopt, true);
    // Exporters leave a grey under a texture that they do not mean to multiply it by.
    if (inputs.base_color != glm::vec3(inputs.base_color.r)) {
        for (int i = 0; i < 3; ++i) material.textures.base_color.from_texel[i][i] = inputs.base_color[i];
    } else if (!source.diffuse_texname.empty()) {
        inputs.base_color = glm::vec3(0.8F);
    }
    inputs.specular_weight = color(std::data(source.specular)) == glm::vec3(0) ? 0 : 1;
    // Walter et al. (2007) match a Phong exponent to a microfacet width.
    inputs.specular_roughness =
        source.roughness > 0 ? number(source.roughness) : std::pow(2 / (2 + std::abs(number(source.shininess))), 0.25F);
    inputs.base_metalness = number(source.metallic);
    use(material.textures.specular_roughness, source.roughness_texname, source.roughness_texopt, false);
    use(material.textures.base_metalness, source.metallic_texname, source.metallic_texopt, false);
    if ((lobes_of(material) & gpu::lobe_metal) != 0) inputs.specular_weight = 1;
    inputs.emission_color = color(std::data(source.emission));
    inputs.emission_luminance = 1;
    use(material.textures.emission_color, source.emissive_texname, source.emissive_texopt, true);

    const bool has_norm = !source.normal_texname.empty();
    use(material.textures.geometry_normal, has_norm ? source.normal_texname : source.bump_texname,
        has_norm ? source.normal_texopt : source.bump_texopt, false);
    material.textures.geometry_normal.from_texel *= 2;
    material.textures.geometry_normal.offset = glm::vec3(-1);

    // MeshLab writes "Tr 1" for what is opaque, which reads as a dissolve of 0.
    inputs.geometry_opacity = source.dissolve > 0 ? number(source.dissolve) : 1;
    if (inputs.geometry_opacity < 1) material.flags |= gpu::material_blended;
    use(material.textures.geometry_opacity, source.alpha_texname, source.alpha_texopt, false);
    if (!source.alpha_texname.empty()) material.opacity_cutoff = 0.5F;
    clamp_inputs(material);
    return material;
}

// What only the images can tell: whether a bump map holds normals or heights, and where an opacity map has its mask.
void inspect_maps(Material& material, const Scene& scene) {
    const auto mean_of = [&](const gpu::TextureUse& use) {
        const std::vector<std::uint8_t>& bytes = scene.images[scene.textures[use.texture].image].rgba;
        const std::size_t step = 4 * (1 + bytes.size() / 40'001);
        glm::dvec4 sum(0);
        for (std::size_t i = 0; i < bytes.size(); i += step) sum += glm::dvec4(glm::make_vec4(&bytes[i]));
        return sum / std::ceil(double(bytes.size()) / double(step)) / 255.0;
    };
    gpu::TextureUse& normal = material.textures.geometry_normal;
    if (normal.texture >= 0 && mean_of(normal).b < mean_of(normal).r + 0.15) normal.texture = -1;
    gpu::TextureUse& opacity = material.textures.geometry_opacity;
    if (opacity.texture >= 0 && mean_of(opacity).a < 0.999)
        opacity.from_texel = {glm::vec3(0), glm::vec3(0), glm::vec3(0), glm::vec3(1)};
}

}  // namespace

void add_mtl_materials(Scene& scene, const Path& obj, std::span<const std::string_view> libraries,
                       std::span<const std::string_view> names, bool has_vertex_colors) {
    Library library;
    for (const Path& path : library_paths(obj, libraries)) read_library(path, library, scene);
    TextureFiles files(obj.parent_path());
    for (const std::string_view name : names) {
        // A lone material is meant for faces that name none.
        const auto found =
            name.empty() && names.size() == 1 && library.size() == 1 ? library.begin() : library.find(name);
        Material material =
            found == library.end() ? scan_material(has_vertex_colors) : converted(found->second, files, scene);
        if (material.textures.base_color.texture >= 0) material.flags |= gpu::material_ignores_tint;
        material.name = name;
        scene.materials.push_back(std::move(material));
    }
    files.decode(scene);
    for (Material& material : scene.materials) inspect_maps(material, scene);
}

}  // namespace froxel
