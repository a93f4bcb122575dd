#include "scene/formats/gltf/textures.hpp"

#include <mutex>

#include "scene/formats/images/decode.hpp"

namespace froxel::gltf {
namespace {

Wrap wrap_of(const json& sampler, const char* key) {
    const std::size_t mode = whole(sampler, key, 0);
    if (mode == 33071) return Wrap::clamp;
    return mode == 33648 ? Wrap::mirror : Wrap::repeat;
}

}  // namespace

void Textures::read(gpu::TextureUse& use, const json& owner, const char* key, bool is_srgb) {
    if (!owner.contains(key)) return;
    within(key, [&] {
        const json& info = owner[key];
        use.texture = document_->with("textures", whole(info, "index"),
                                      [&](const json& texture) { return add(texture, is_srgb); });
        if (use.texture < 0) {
            document_->omissions().add("leaving out these textures, which have no PNG, JPEG or WebP image",
                                       document_->label("textures", whole(info, "index")));
        }
        const json& transform = extension(info, "KHR_texture_transform");
        const glm::dvec2 offset = vector(transform, "offset", glm::dvec2(0));
        const glm::dvec2 scale = vector(transform, "scale", glm::dvec2(1));
        const double angle = transform.value("rotation", 0.0);
        use.uv_set = transform.value("texCoord", info.value("texCoord", 0U));
        use.to_u = {scale.x * std::cos(angle), scale.y * std::sin(angle), offset.x};
        use.to_v = {-scale.x * std::sin(angle), scale.y * std::cos(angle), offset.y};
    });
}

int Textures::add(const json& source, bool is_srgb) {
    const json& webp = extension(source, "EXT_texture_webp");
    if (!source.contains("source") && webp.empty()) return -1;
    const std::size_t image = whole(webp.empty() ? source : webp, "source");
    const auto [known_image, is_new_image] = image_numbers_.emplace(image, image_sources_.size());
    if (is_new_image) image_sources_.push_back(image);

    const json& sampler =
        source.contains("sampler") ? document_->item("samplers", whole(source, "sampler")) : member(source, "sampler");
    const Texture texture{.image = known_image->second,
                          .is_srgb = is_srgb,
                          .is_pixelated = whole(sampler, "magFilter", 0) == 9728,
                          .wrap = {wrap_of(sampler, "wrapS"), wrap_of(sampler, "wrapT")}};
    const auto [known, is_new] = texture_numbers_.emplace(texture, scene_->textures.size());
    if (is_new) scene_->textures.push_back(texture);
    return known->second;
}

void Textures::decode_images() {
    std::mutex reading;  // The document keeps what it reads.
    froxel::decode_images(*scene_, image_sources_.size(), [&](std::size_t i) {
        return document_->with("images", image_sources_[i], [&](const json& image) {
            std::unique_lock lock(reading);
            const std::string_view file = image.contains("uri") ? document_->resource(image["uri"], Resource::image)
                                                                : document_->buffer_view(whole(image, "bufferView"));
            lock.unlock();
            return decode_image(file);
        });
    });
}

}  // namespace froxel::gltf
