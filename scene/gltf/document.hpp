// A glTF file's JSON and the bytes that it refers to. Every index and range is checked.
#pragma once

#include <deque>
#include <format>
#include <map>

#include "scene/input_file.hpp"
#include "scene/json.hpp"
#include "scene/scene.hpp"

namespace froxel::gltf {

using nlohmann::json;

/// The member `key`, or an empty object if there is none.
const json& member(const json& object, const char* key);
const json& extension(const json& object, const char* name);
/// The member `key` as a count, offset or index; `absent` if there is none and it is given.
std::size_t whole(const json& object, const char* key, std::optional<std::size_t> absent = {});
std::size_t whole(const json& value);

template <int size>
glm::vec<size, double> vector(const json& object, const char* key, glm::vec<size, double> absent) {
    if (!object.contains(key)) return absent;
    for (int i = 0; i < size; ++i) absent[i] = within(key, [&] { return object[key].at(i).template get<double>(); });
    return absent;
}

class Document {
public:
    /// The file must outlive it.
    explicit Document(const InputFile& file);

    [[nodiscard]] const json& root() const { return root_; }
    /// Element `index` of a top-level array, such as "meshes".
    [[nodiscard]] const json& item(const char* array, std::size_t index) const;

    /// Runs `work` on that element, and names it in any error.
    template <class Work>
    decltype(auto) with(const char* array, std::size_t index, const Work& work) const {
        const json& element = item(array, index);
        return within(std::format("{}[{}]", array, index), [&] { return work(element); });
    }

    /// The views stay valid as long as the document does.
    std::string_view resource(const std::string& uri);
    std::string_view buffer_view(std::size_t index);

    /// An accessor's elements as `width` floats each. Components that it lacks are 1.
    std::vector<float> floats(std::size_t accessor, std::size_t width);
    std::vector<std::uint32_t> indices(std::size_t accessor);

private:
    std::string_view buffer_range(const json& range);
    std::string_view decompress(const json& meshopt);
    template <class Number>
    std::vector<Number> read_accessor(const json& accessor, std::size_t width);

    Path folder_;
    json root_;
    std::string_view glb_chunk_;
    std::deque<std::string> storage_;
    std::map<std::size_t, std::string_view> buffers_;
    std::map<std::size_t, std::string_view> views_;
};

/// The nodes that have keyframes, by their number, as joints with no parents yet.
std::map<std::size_t, Joint> read_keyframes(Document& document, Scene& scene);

/// Points become a raw cloud, and lines thin tubes.
Mesh read_primitive(Document& document, const json& primitive);

/// Adds all materials to the scene, and after them the default one, with their textures and images.
void read_materials(Document& document, Scene& scene);

}  // namespace froxel::gltf
