// Maps glTF's materials onto OpenPBR. shaders/material.glsl finishes the mapping where it depends on a texel.
#include <algorithm>

#include "scene/formats/gltf/textures.hpp"

namespace froxel::gltf {
namespace {

enum Channel : std::uint8_t { red, green, blue, alpha };

constexpr float infinite_ior = 1000;

float number(const json& object, const char* key, double absent) {
    return static_cast<float>(std::clamp(within(key, [&] { return object.value(key, absent); }), -1e30, 1e30));
}

glm::vec3 color(const json& object, const char* key, double absent) {
    return clamp(vector(object, key, glm::dvec3(absent)), 0.0, 1e12);
}

// An input's constant, and where it comes from if it has a texture.
template <class Value>
struct Slot {
    Value& value;
    gpu::TextureUse& use;
};

#define FROXEL_SLOT(name) \
    Slot<decltype(material_.inputs.name)> { material_.inputs.name, material_.textures.name }

class MaterialReader {
public:
    MaterialReader(Textures& textures, Omissions& omissions, const json& source)
        : textures_(&textures), omissions_(&omissions), source_(&source) {}

    Material read() {
        material_.name = source_->value("name", "");
        material_.flags =
            gpu::material_from_gltf | (source_->value("doubleSided", false) ? gpu::material_two_sided : 0);
        const std::string alpha_mode = source_->value("alphaMode", "OPAQUE");
        if (alpha_mode != "OPAQUE" && alpha_mode != "BLEND" && alpha_mode != "MASK")
            omissions_->add("reading these alpha modes as OPAQUE", in_quotes(alpha_mode));
        if (alpha_mode == "BLEND") material_.flags |= gpu::material_blended;
        if (alpha_mode == "MASK") material_.opacity_cutoff = number(*source_, "alphaCutoff", 0.5);

        if (has("KHR_materials_pbrSpecularGlossiness")) {
            read_specular_glossiness(part("KHR_materials_pbrSpecularGlossiness"));
        } else {
            read_metallic_roughness(member(*source_, "pbrMetallicRoughness"));
        }
        if (has("KHR_materials_unlit")) return unlit();
        read_details();
        read_layers();
        read_anisotropy(part("KHR_materials_anisotropy"));
        read_transmission();
        clamp_inputs(material_);
        return material_;
    }

private:
    [[nodiscard]] bool has(const char* name) const { return member(*source_, "extensions").contains(name); }
    [[nodiscard]] const json& part(const char* name) const { return extension(*source_, name); }

    // Sets an input to the factor, times a channel of the texture `key` if there is one.
    void scaled(Slot<float> slot, float factor, const json& owner, const char* key, Channel channel,
                bool is_srgb = false) {
        slot.value = factor;
        slot.use.from_texel = glm::mat4x3(0);
        slot.use.from_texel[channel].x = factor;
        if (factor != 0) textures_->read(slot.use, owner, key, is_srgb);
    }

    void scaled(Slot<glm::vec3> slot, const glm::vec3& factor, const json& owner, const char* key,
                bool is_srgb = true) {
        slot.value = factor;
        for (int channel = 0; channel < 3; ++channel) slot.use.from_texel[channel][channel] = factor[channel];
        if (factor != glm::vec3(0)) textures_->read(slot.use, owner, key, is_srgb);
    }

    // Sets an input that goes from `at_zero` to `at_one` as the channel goes from 0 to 1.
    void ranged(Slot<float> slot, float at_zero, float at_one, const json& owner, const char* key, Channel channel,
                bool is_srgb = false) {
        scaled(slot, at_one - at_zero, owner, key, channel, is_srgb);
        slot.use.offset.x = at_zero;
        slot.value = at_one;
    }

    void normal_map(Slot<glm::vec3> slot, const json& owner, const char* key) {
        const glm::vec3 scale(glm::vec2(number(member(owner, key), "scale", 1)), 1);
        scaled(slot, 2.0F * scale, owner, key, false);
        slot.use.offset = -scale;
        slot.value = {0, 0, 1};
    }

    void read_base(const json& pbr, const char* factor_key, const char* texture_key) {
        const glm::vec4 base = clamp(vector(pbr, factor_key, glm::dvec4(1)), 0.0, 1.0);
        scaled(FROXEL_SLOT(base_color), base, pbr, texture_key);
        if ((material_.flags & gpu::material_blended) != 0 || material_.opacity_cutoff > 0)
            scaled(FROXEL_SLOT(geometry_opacity), base.a, pbr, texture_key, alpha, true);
    }

    void read_metallic_roughness(const json& pbr) {
        read_base(pbr, "baseColorFactor", "baseColorTexture");
        scaled(FROXEL_SLOT(base_metalness), number(pbr, "metallicFactor", 1), pbr, "metallicRoughnessTexture", blue);
        scaled(FROXEL_SLOT(specular_roughness), number(pbr, "roughnessFactor", 1), pbr, "metallicRoughnessTexture",
               green);
        const json& specular = part("KHR_materials_specular");
        scaled(FROXEL_SLOT(specular_weight), number(specular, "specularFactor", 1), specular, "specularTexture", alpha);
        scaled(FROXEL_SLOT(specular_color), color(specular, "specularColorFactor", 1), specular,
               "specularColorTexture");
        const float ior = number(part("KHR_materials_ior"), "ior", 1.5);
        material_.inputs.specular_ior = ior == 0 ? infinite_ior : std::max(ior, 1.0F);
    }

    // With an infinite index, the specular colour is the reflectance head on.
    void read_specular_glossiness(const json& pbr) {
        read_base(pbr, "diffuseFactor", "diffuseTexture");
        scaled(FROXEL_SLOT(specular_color), color(pbr, "specularFactor", 1), pbr, "specularGlossinessTexture");
        ranged(FROXEL_SLOT(specular_roughness), 1, 1 - number(pbr, "glossinessFactor", 1), pbr,
               "specularGlossinessTexture", alpha, true);
        material_.inputs.specular_ior = infinite_ior;
    }

    // An unlit material is made matte, in case the user lights it after all.
    Material unlit() {
        material_.flags |= gpu::material_unlit;
        material_.inputs.base_metalness = material_.inputs.specular_weight = 0;
        material_.textures.base_metalness.texture = material_.textures.specular_weight.texture = -1;
        clamp_inputs(material_);
        return material_;
    }

    void read_details() {
        normal_map(FROXEL_SLOT(geometry_normal), *source_, "normalTexture");
        const float strength = number(member(*source_, "occlusionTexture"), "strength", 1);
        ranged(FROXEL_SLOT(occlusion), 1 - strength, 1, *source_, "occlusionTexture", red);
        scaled(FROXEL_SLOT(emission_color), color(*source_, "emissiveFactor", 0), *source_, "emissiveTexture");
        material_.inputs.emission_luminance = number(part("KHR_materials_emissive_strength"), "emissiveStrength", 1);
    }

    void read_layers() {
        const json& coat = part("KHR_materials_clearcoat");
        scaled(FROXEL_SLOT(coat_weight), number(coat, "clearcoatFactor", 0), coat, "clearcoatTexture", red);
        scaled(FROXEL_SLOT(coat_roughness), number(coat, "clearcoatRoughnessFactor", 0), coat,
               "clearcoatRoughnessTexture", green);
        normal_map(FROXEL_SLOT(geometry_coat_normal), coat, "clearcoatNormalTexture");
        material_.inputs.coat_ior = 1.5F;
        material_.inputs.coat_darkening = 0;

        const json& sheen = part("KHR_materials_sheen");
        scaled(FROXEL_SLOT(fuzz_color), color(sheen, "sheenColorFactor", 0), sheen, "sheenColorTexture");
        scaled(FROXEL_SLOT(fuzz_roughness), number(sheen, "sheenRoughnessFactor", 0), sheen, "sheenRoughnessTexture",
               alpha);
        material_.inputs.fuzz_weight = material_.inputs.fuzz_color == glm::vec3(0) ? 0 : 1;

        const json& film = part("KHR_materials_iridescence");
        scaled(FROXEL_SLOT(thin_film_weight), number(film, "iridescenceFactor", 0), film, "iridescenceTexture", red);
        ranged(FROXEL_SLOT(thin_film_thickness), number(film, "iridescenceThicknessMinimum", 100) / 1000,
               number(film, "iridescenceThicknessMaximum", 400) / 1000, film, "iridescenceThicknessTexture", green);
        material_.inputs.thin_film_ior = number(film, "iridescenceIor", 1.3);
    }

    // The texture's red and green are a direction, from -1 to 1, which the rotation turns further.
    void read_anisotropy(const json& source) {
        const float strength = number(source, "anisotropyStrength", 0);
        if (strength == 0) return;
        scaled(FROXEL_SLOT(specular_roughness_anisotropy), strength, source, "anisotropyTexture", blue);
        const float angle = number(source, "anisotropyRotation", 0);
        const glm::vec3 along(std::cos(angle), std::sin(angle), 0);
        const glm::vec3 across(-along.y, along.x, 0);
        gpu::TextureUse& use = material_.textures.geometry_tangent;
        // Without a texture of its own, it follows the normal map's tangents.
        use = material_.textures.geometry_normal;
        use.texture = -1;
        textures_->read(use, source, "anisotropyTexture", false);
        use.from_texel = {2.0F * along, 2.0F * across, glm::vec3(0), glm::vec3(0)};
        use.offset = -along - across;
        material_.inputs.geometry_tangent = along;
    }

    void read_transmission() {
        const json& clear = part("KHR_materials_transmission");
        scaled(FROXEL_SLOT(transmission_weight), number(clear, "transmissionFactor", 0), clear, "transmissionTexture",
               red);
        const json& milky = part("KHR_materials_diffuse_transmission");
        scaled(FROXEL_SLOT(subsurface_weight), number(milky, "diffuseTransmissionFactor", 0), milky,
               "diffuseTransmissionTexture", alpha);
        scaled(FROXEL_SLOT(subsurface_color), color(milky, "diffuseTransmissionColorFactor", 1), milky,
               "diffuseTransmissionColorTexture");
        material_.inputs.subsurface_scatter_anisotropy = 1;

        const json& volume = part("KHR_materials_volume");
        scaled(FROXEL_SLOT(thickness), number(volume, "thicknessFactor", 0), volume, "thicknessTexture", green);
        if (material_.inputs.thickness <= 0 || material_.inputs.transmission_weight <= 0) {
            material_.flags |= gpu::material_thin_walled;
            return;
        }
        material_.inputs.transmission_depth = number(volume, "attenuationDistance", 0);
        if (material_.inputs.transmission_depth > 0)
            material_.inputs.transmission_color = color(volume, "attenuationColor", 1);
        // It is 20 over the Abbe number, as OpenPBR's scale is at its default.
        material_.inputs.transmission_dispersion_scale = number(part("KHR_materials_dispersion"), "dispersion", 0);
    }

    Textures* textures_;
    Omissions* omissions_;
    const json* source_;
    Material material_ = default_material();
};

// A mesh has two UV sets, and a material may use any two of a primitive's. Sets 0 and 1 keep their places where they
// can, since a material from --material counts on that.
UvSets choose_uv_sets(Material& material, const std::string& label, Omissions& omissions) {
    std::vector<std::uint32_t> used;
    for (const MaterialInput& input : inputs_of(material)) {
        if (input.texture->texture < 0 || std::ranges::count(used, input.texture->uv_set) != 0) continue;
        if (used.size() < 2) {
            used.push_back(input.texture->uv_set);
            continue;
        }
        input.texture->texture = -1;
        omissions.add("leaving out these textures, as a material can use only two UV sets",
                      std::format("{} of {}", input.name, label));
    }
    std::ranges::sort(used);
    UvSets sets;
    for (const std::uint32_t set : used) sets[set == 0 || sets[1] ? 0 : 1] = set;
    for (const MaterialInput& input : inputs_of(material))
        input.texture->uv_set = input.texture->uv_set == sets[1] ? 1 : 0;
    return sets;
}

}  // namespace

std::vector<UvSets> read_materials(Document& document, Scene& scene) {
    Textures textures(document, scene);
    Omissions& omissions = document.omissions();
    std::vector<UvSets> uv_sets;
    for (std::size_t i = 0; i < member(document.root(), "materials").size(); ++i) {
        scene.materials.push_back(document.with(
            "materials", i, [&](const json& source) { return MaterialReader(textures, omissions, source).read(); }));
        uv_sets.push_back(choose_uv_sets(scene.materials.back(), document.label("materials", i), omissions));
    }
    // glTF's own default is a rough metal, which shows a model's form badly.
    scene.materials.push_back(scan_material(false));
    uv_sets.emplace_back();
    for (const json& variant : member(extension(document.root(), "KHR_materials_variants"), "variants"))
        omissions.add("showing the default materials, and not these variants", in_quotes(variant.value("name", "")));
    textures.decode_images();
    return uv_sets;
}

}  // namespace froxel::gltf
