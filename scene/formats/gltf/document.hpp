// A glTF file's JSON and the bytes that it refers to. Every index and range is checked.
#pragma once

#include <deque>
#include <format>
#include <map>

#include "base/input_file.hpp"
#include "base/text/json.hpp"
#include "scene/formats/omissions.hpp"
#include "scene/scene.hpp"

namespace froxel::gltf {

using nlohmann::json;

/// Returns the member `key`, or an empty object if there is none.
const json& member(const json& object, const char* key);
const json& extension(const json& object, const char* name);
/// Returns the member `key` as a count, offset or index; `absent` if there is none and it is given.
std::size_t whole(const json& object, const char* key, std::optional<std::size_t> absent = {});
std::size_t whole(const json& value);

template <int size>
glm::vec<size, double> vector(const json& object, const char* key, glm::vec<size, double> absent) {
    if (!object.contains(key)) return absent;
    for (int i = 0; i < size; ++i) absent[i] = within(key, [&] { return object[key].at(i).template get<double>(); });
    return absent;
}

enum class Resource : std::uint8_t { image, buffer };

/// Returns the bytes of a data URI, or of a file that the glTF file `scene` names.
///
/// Any bytes pass as a buffer, and so reach pictures and captures. Lest a scene from a stranger copy private files into
/// those, a buffer must lie within the scene's folder or be a .bin, both judged after all links are followed.
std::string read_uri(const Path& scene, std::string uri, Resource kind);

class Document {
public:
    /// The file must outlive it.
    explicit Document(const InputFile& file);

    [[nodiscard]] const json& root() const { return root_; }
    /// Returns element `index` of a top-level array, such as "meshes".
    [[nodiscard]] const json& item(const char* array, std::size_t index) const;

    /// Runs `work` on that element, and names it in any error.
    template <class Work>
    decltype(auto) with(const char* array, std::size_t index, const Work& work) const {
        const json& element = item(array, index);
        return within(std::format("{}[{}]", array, index), [&] { return work(element); });
    }

    /// Returns that element's name in quotes for a message, or else its place.
    [[nodiscard]] std::string label(const char* array, std::size_t index) const;
    [[nodiscard]] Omissions& omissions() { return omissions_; }

    /// The views stay valid as long as the document does.
    std::string_view resource(const std::string& uri, Resource kind);
    std::string_view buffer_view(std::size_t index);

    /// Returns `width` floats for each element. Where 4 are wanted an accessor may have 3, and the last is `absent`.
    std::vector<float> floats(std::size_t accessor, std::size_t width, float absent = 1);
    std::vector<std::uint32_t> indices(std::size_t accessor);

private:
    std::string_view buffer_range(const json& range);
    std::string_view decompress(const json& meshopt);
    template <class Number>
    std::vector<Number> read_accessor(const json& accessor, std::size_t width, float absent);

    Path path_;
    json root_;
    Omissions omissions_;
    std::optional<std::string_view> glb_chunk_;
    std::deque<std::string> storage_;
    std::map<std::size_t, std::string_view> buffers_;
    std::map<std::size_t, std::string_view> views_;
};

/// Returns the nodes that have keyframes, by their number in the file. Their parents are not yet set.
std::map<std::size_t, AnimatedNode> read_keyframes(Document& document, Scene& scene);

/// The numbers of the TEXCOORD attributes that a material wants as a mesh's two UV sets, if it wants them.
using UvSets = std::array<std::optional<std::uint32_t>, 2>;

/// Adds all materials to the scene, and after them the default one, with their textures and images. Returns the UV sets
/// of each.
std::vector<UvSets> read_materials(Document& document, Scene& scene);

}  // namespace froxel::gltf
