#pragma once

#include "scene/formats/gltf/document.hpp"

namespace froxel::gltf {

/// Adds to a scene the textures and images that its materials turn out to use.
class Textures {
public:
    Textures(Document& document, Scene& scene) : document_(&document), scene_(&scene) {}

    /// Sets the texture and its coordinates from the textureInfo `key`, if any. Its UV set is a TEXCOORD number.
    void read(gpu::TextureUse& use, const json& owner, const char* key, bool is_srgb);
    /// An image that cannot be read is a warning, and the scene's materials do without it.
    void decode_images();

private:
    int add(const json& source, bool is_srgb);

    Document* document_;
    Scene* scene_;
    std::vector<std::size_t> image_sources_;
    std::map<std::size_t, std::uint32_t> image_numbers_;
    std::map<Texture, int> texture_numbers_;
};

}  // namespace froxel::gltf
