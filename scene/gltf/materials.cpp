// Maps glTF's materials onto OpenPBR's base, specular and metal layers.
#include <algorithm>

#include "builder/parallel.hpp"
#include "scene/gltf/document.hpp"
#include "scene/image_file.hpp"

namespace froxel::gltf {
namespace {

float factor(const json& object, const char* key, double absent, double most = 1) {
    return static_cast<float>(std::clamp(within(key, [&] { return object.value(key, absent); }), 0.0, most));
}

Wrap wrap_of(const json& sampler, const char* key) {
    const std::size_t mode = whole(sampler, key, 0);
    if (mode == 33071) return Wrap::clamp;
    return mode == 33648 ? Wrap::mirror : Wrap::repeat;
}

class MaterialReader {
public:
    MaterialReader(Document& document, Scene& scene) : document_(&document), scene_(&scene) {}

    Material read(const json& source) {
        const json& pbr = member(source, "pbrMetallicRoughness");
        const json& specular = extension(source, "KHR_materials_specular");
        const glm::vec4 base = vector(pbr, "baseColorFactor", glm::dvec4(1));
        const std::string alpha_mode = source.value("alphaMode", "OPAQUE");
        const bool is_unlit = member(source, "extensions").contains("KHR_materials_unlit");
        const float ior = factor(extension(source, "KHR_materials_ior"), "ior", 1.5, 1000);

        Material material = default_material();
        material.base_color = base;
        material.geometry_opacity = base.a;
        material.base_metalness = is_unlit ? 0 : factor(pbr, "metallicFactor", 1);
        material.specular_roughness = factor(pbr, "roughnessFactor", 1);
        material.specular_ior = ior == 0 ? 1000 : std::max(ior, 1.0F);  // glTF's 0 stands for infinity.
        material.specular_weight = is_unlit ? 0 : factor(specular, "specularFactor", 1);
        material.specular_color = vector(specular, "specularColorFactor", glm::dvec3(1));
        material.emission_nits =
            glm::vec3(vector(source, "emissiveFactor", glm::dvec3(0))) *
            factor(extension(source, "KHR_materials_emissive_strength"), "emissiveStrength", 1, 1e12);
        material.opacity_cutoff = alpha_mode == "MASK" ? factor(source, "alphaCutoff", 0.5, 2) : 0;
        material.normal_scale = member(source, "normalTexture").value("scale", 1.0F);
        material.occlusion_strength = factor(member(source, "occlusionTexture"), "strength", 1);
        material.flags = gpu::material_plain_metal |
                         (source.value("doubleSided", false) ? gpu::material_two_sided : 0) |
                         (alpha_mode == "BLEND" ? gpu::material_blended : 0) | (is_unlit ? gpu::material_unlit : 0);

        use(material.textures[gpu::base_color_texture], pbr, "baseColorTexture", true);
        use(material.textures[gpu::metal_rough_texture], pbr, "metallicRoughnessTexture", false);
        use(material.textures[gpu::normal_texture], source, "normalTexture", false);
        use(material.textures[gpu::occlusion_texture], source, "occlusionTexture", false);
        use(material.textures[gpu::emission_texture], source, "emissiveTexture", true);
        use(material.textures[gpu::specular_weight_texture], specular, "specularTexture", false);
        use(material.textures[gpu::specular_color_texture], specular, "specularColorTexture", true);
        return material;
    }

    // An image that cannot be read is a warning, and its materials do without it.
    void decode_images() {
        std::vector<std::string_view> files(image_sources_.size());
        std::vector<std::string> problems(files.size());
        const auto attempt = [&](std::size_t i, const auto& work) {
            try {
                if (problems[i].empty()) document_->with("images", image_sources_[i], work);
            } catch (const Error& error) {
                problems[i] = error.what();
            }
        };
        for (std::size_t i = 0; i < files.size(); ++i) {
            attempt(i, [&](const json& image) {
                files[i] = image.contains("uri") ? document_->resource(image["uri"])
                                                 : document_->buffer_view(whole(image, "bufferView"));
            });
        }
        scene_->images.resize(files.size(), {.size = {1, 1}, .rgba = {255, 255, 255, 255}});
        parallel_for(files.size(), 1, [&](std::size_t i) {
            attempt(i, [&](const json&) { scene_->images[i] = decode_image(files[i]); });
        });

        for (const std::string& problem : problems) {
            if (!problem.empty()) scene_->warnings.push_back("leaving out a texture: " + problem);
        }
        for (Material& material : scene_->materials) {
            for (gpu::TextureUse& each : material.textures) {
                if (each.texture >= 0 && !problems[scene_->textures[each.texture].image].empty()) each.texture = -1;
            }
        }
    }

private:
    void use(gpu::TextureUse& use, const json& owner, const char* key, bool is_srgb) {
        if (!owner.contains(key)) return;
        within(key, [&] {
            const json& info = owner[key];
            use.texture = document_->with("textures", whole(info, "index"),
                                          [&](const json& texture) { return add_texture(texture, is_srgb); });
            const json& transform = extension(info, "KHR_texture_transform");
            const glm::dvec2 offset = vector(transform, "offset", glm::dvec2(0));
            const glm::dvec2 scale = vector(transform, "scale", glm::dvec2(1));
            const double angle = transform.value("rotation", 0.0);
            use.uv_set = whole(transform, "texCoord", whole(info, "texCoord", 0)) == 0 ? 0 : 1;
            use.to_u = {scale.x * std::cos(angle), scale.y * std::sin(angle), offset.x};
            use.to_v = {-scale.x * std::sin(angle), scale.y * std::cos(angle), offset.y};
        });
    }

    int add_texture(const json& source, bool is_srgb) {
        const json& webp = extension(source, "EXT_texture_webp");
        if (!source.contains("source") && webp.empty()) return -1;
        const std::size_t image = whole(webp.empty() ? source : webp, "source");
        const auto [known_image, is_new_image] = image_numbers_.emplace(image, image_sources_.size());
        if (is_new_image) image_sources_.push_back(image);

        const json& sampler = source.contains("sampler") ? document_->item("samplers", whole(source, "sampler"))
                                                         : member(source, "sampler");
        const Texture texture{.image = known_image->second,
                              .is_srgb = is_srgb,
                              .is_pixelated = whole(sampler, "magFilter", 0) == 9728,
                              .wrap = {wrap_of(sampler, "wrapS"), wrap_of(sampler, "wrapT")}};
        const auto [known, is_new] = texture_numbers_.emplace(texture, scene_->textures.size());
        if (is_new) scene_->textures.push_back(texture);
        return known->second;
    }

    Document* document_;
    Scene* scene_;
    std::vector<std::size_t> image_sources_;
    std::map<std::size_t, std::uint32_t> image_numbers_;
    std::map<Texture, int> texture_numbers_;
};

}  // namespace

void read_materials(Document& document, Scene& scene) {
    MaterialReader reader(document, scene);
    for (std::size_t i = 0; i < member(document.root(), "materials").size(); ++i) {
        scene.materials.push_back(
            document.with("materials", i, [&](const json& material) { return reader.read(material); }));
    }
    // glTF's own default is a rough metal, which shows a model's form badly.
    scene.materials.push_back(default_material());
    scene.materials.back().specular_roughness = 0.5F;
    scene.materials.back().flags = gpu::material_two_sided;
    reader.decode_images();
}

}  // namespace froxel::gltf
