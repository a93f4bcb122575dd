// Maps MTL's materials, as tinyobjloader reads them, onto OpenPBR.
#include <tiny_obj_loader.h>

#include <algorithm>
#include <format>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <sstream>

#include "base/text/text.hpp"
#include "scene/formats/omissions.hpp"
#include "scene/formats/scans/polygons.hpp"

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

// Returns whether it could be read.
bool read_library(const Path& path, Library& library, Scene& scene) {
    try {
        const std::string text = read_named_file(path);
        std::istringstream stream{std::string(Lines::of_file(text).rest())};
        std::map<std::string, int> numbers;
        std::vector<tinyobj::material_t> materials;
        std::string ignored;
        tinyobj::LoadMtl(&numbers, &materials, &stream, &ignored, &ignored);
        for (tinyobj::material_t& material : materials)
            library.try_emplace(std::string(Words(material.name).rest()), material);
        return true;
    } catch (const Error& error) {
        scene.warnings.push_back("leaving out materials: " + in_quotes(path.string()) + ": " + error.what());
        return false;
    }
}

float number(float value) { return std::isfinite(value) ? value : 0; }
glm::vec3 color(const tinyobj::real_t* values) { return {number(values[0]), number(values[1]), number(values[2])}; }

void read_map(gpu::TextureUse& to, int texture, const tinyobj::texture_option_t& options) {
    const glm::vec3 scale = color(std::data(options.scale));
    const glm::vec3 offset = color(std::data(options.origin_offset));
    to.texture = texture;
    to.to_u = {scale.x, 0, offset.x};
    to.to_v = {0, scale.y, 1 - scale.y - offset.y};
}

// Ka, and the models of `illum` that add no glass, have no meaning in a physically based picture and are not named.
void name_unread_statements(const tinyobj::material_t& source, Omissions& omissions) {
    const auto omit = [&](bool is_given, std::string_view statement) {
        if (is_given) omissions.add("leaving out these statements of its materials", in_quotes(statement));
    };
    const glm::vec3 filter = color(std::data(source.transmittance));
    omit(!source.ambient_texname.empty() && source.ambient_texname != source.diffuse_texname, "map_Ka");
    omit(!source.specular_texname.empty(), "map_Ks");
    omit(!source.specular_highlight_texname.empty(), "map_Ns");
    omit(!source.displacement_texname.empty(), "disp");
    omit(!source.reflection_texname.empty(), "refl");
    omit(!source.sheen_texname.empty(), "map_Ps");
    omit(!source.bump_texname.empty() && !source.normal_texname.empty() && source.bump_texname != source.normal_texname,
         "bump");
    omit(filter != glm::vec3(0) && filter != glm::vec3(1), "Tf");
    omit(source.sheen != 0, "Ps");
    omit(source.anisotropy != 0, "aniso");
    omit(source.illum == 6 || source.illum == 7, std::format("illum {}", source.illum));
    for (const auto& [statement, value] : source.unknown_parameter) omit(true, statement);
}

Material converted(const tinyobj::material_t& source, TextureFiles& files, Scene& scene, Omissions& omissions) {
    const auto use = [&](gpu::TextureUse& to, const std::string& name, const tinyobj::texture_option_t& options,
                         bool is_srgb) {
        if (name.empty()) return;
        const Wrap wrap = options.clamp ? Wrap::clamp : Wrap::repeat;
        read_map(to, files.add(scene, name, {.is_srgb = is_srgb, .wrap = {wrap, wrap}}), options);
        const auto omit = [&](bool is_given, const char* option) {
            if (is_given) omissions.add("leaving out these options of its textures", option);
        };
        omit(options.brightness != 0 || options.contrast != 1, "-mm");
        omit(color(std::data(options.turbulence)) != glm::vec3(0), "-t");
        omit(options.imfchan != 'm' && options.imfchan != 'l' && options.imfchan != 'r', "-imfchan");
    };
    name_unread_statements(source, omissions);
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
    if (number(source.ior) > 1) inputs.specular_ior = source.ior;  // Exporters write 1 or 0 for no index.
    inputs.coat_weight = number(source.clearcoat_thickness);
    inputs.coat_roughness = number(source.clearcoat_roughness);
    inputs.base_metalness = number(source.metallic);
    use(material.textures.specular_roughness, source.roughness_texname, source.roughness_texopt, false);
    use(material.textures.base_metalness, source.metallic_texname, source.metallic_texopt, false);
    if ((lobes_of(material) & gpu::lobe_metal) != 0) inputs.specular_weight = 1;
    inputs.emission_color = color(std::data(source.emission));
    inputs.emission_luminance = 1;
    use(material.textures.emission_color, source.emissive_texname, source.emissive_texopt, true);

    const bool has_norm = !source.normal_texname.empty();
    const tinyobj::texture_option_t& bump = has_norm ? source.normal_texopt : source.bump_texopt;
    use(material.textures.geometry_normal, has_norm ? source.normal_texname : source.bump_texname, bump, false);
    const glm::vec3 strength(glm::vec2(std::clamp(number(bump.bump_multiplier), -1e3F, 1e3F)), 1);
    for (int i = 0; i < 3; ++i) material.textures.geometry_normal.from_texel[i][i] = 2 * strength[i];
    material.textures.geometry_normal.offset = -strength;

    // MeshLab writes "Tr 1" for what is opaque, which reads as a dissolve of 0.
    inputs.geometry_opacity = source.dissolve > 0 ? number(source.dissolve) : 1;
    if (inputs.geometry_opacity < 1) material.flags |= gpu::material_blended;
    use(material.textures.geometry_opacity, source.alpha_texname, source.alpha_texopt, false);
    if (!source.alpha_texname.empty()) material.opacity_cutoff = 0.5F;
    clamp_inputs(material);
    return material;
}

// Only the images can tell whether a bump map holds normals or heights, and where an opacity map has its mask.
void inspect_maps(Material& material, const Scene& scene, Omissions& omissions) {
    const auto mean_of = [&](const gpu::TextureUse& use) {
        const std::vector<std::uint8_t>& bytes = scene.images[scene.textures[use.texture].image].rgba;
        const std::size_t step = 4 * (1 + bytes.size() / 40'001);
        glm::dvec4 sum(0);
        for (std::size_t i = 0; i < bytes.size(); i += step) sum += glm::dvec4(glm::make_vec4(&bytes[i]));
        return sum / std::ceil(double(bytes.size()) / double(step)) / 255.0;
    };
    gpu::TextureUse& normal = material.textures.geometry_normal;
    if (normal.texture >= 0 && mean_of(normal).b < mean_of(normal).r + 0.15) {
        normal.texture = -1;
        omissions.add("leaving out the bump maps of these materials, which hold heights and not normals",
                      in_quotes(material.name));
    }
    gpu::TextureUse& opacity = material.textures.geometry_opacity;
    if (opacity.texture >= 0 && mean_of(opacity).a < 0.999)
        opacity.from_texel = {glm::vec3(0), glm::vec3(0), glm::vec3(0), glm::vec3(1)};
}

}  // namespace

void add_mtl_materials(Scene& scene, const Path& obj, std::span<const std::string_view> libraries,
                       std::span<const std::string_view> names, bool has_vertex_colors) {
    Library library;
    bool has_all_libraries = true;
    for (const Path& path : library_paths(obj, libraries)) has_all_libraries &= read_library(path, library, scene);
    Omissions omissions;
    TextureFiles files(obj.parent_path());
    for (const std::string_view name : names) {
        // A lone material is meant for faces that name none.
        const auto found =
            name.empty() && names.size() == 1 && library.size() == 1 ? library.begin() : library.find(name);
        if (found == library.end() && !name.empty() && has_all_libraries)
            omissions.add("using a plain grey for these materials, which no library defines", in_quotes(name));
        Material material = found == library.end() ? scan_material(has_vertex_colors)
                                                   : converted(found->second, files, scene, omissions);
        if (material.textures.base_color.texture >= 0) material.flags |= gpu::material_ignores_tint;
        material.name = name;
        scene.materials.push_back(std::move(material));
    }
    files.decode(scene);
    for (Material& material : scene.materials) inspect_maps(material, scene, omissions);
    omissions.report(scene.warnings);
}

}  // namespace froxel
