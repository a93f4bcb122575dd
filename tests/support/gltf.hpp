#pragma once

#include <format>

#include "base/text/json.hpp"
#include "scene/formats/read_scene.hpp"
#include "tests/support/files.hpp"

namespace froxel::test {

using nlohmann::json;

/// A glTF file with one triangle, which each test alters.
class Gltf : public testing::Test {
protected:
    static constexpr std::array<glm::vec3, 3> corners{{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}};

    Scene read() { return read_scene(folder.write("scene.gltf", root.dump())); }
    std::string refusal() {
        return error_of([this] { read(); });
    }
    void set_buffer(const void* bytes, std::size_t size) {
        folder.write("the data.bin", {static_cast<const char*>(bytes), size});
        root["bufferViews"][0]["byteLength"] = size;
    }
    /// Adds an accessor of floats with a buffer of its own, and returns its number.
    std::size_t add(const std::string& type, const std::vector<float>& numbers) {
        const std::string name = std::format("{}.bin", root["buffers"].size());
        const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
        folder.write(name, {reinterpret_cast<const char*>(numbers.data()), 4 * numbers.size()});
        root["accessors"].push_back({{"bufferView", root["bufferViews"].size()},
                                     {"componentType", 5126},
                                     {"type", type},
                                     {"count", numbers.size() / width}});
        root["bufferViews"].push_back({{"buffer", root["buffers"].size()}, {"byteLength", 4 * numbers.size()}});
        root["buffers"].push_back({{"uri", name}});
        return root["accessors"].size() - 1;
    }
    json& primitive() { return root["meshes"][0]["primitives"][0]; }
    void SetUp() override { set_buffer(corners.data(), sizeof(corners)); }

    const Folder folder;
    json root = json::parse(R"({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "the%20data.bin"}],
        "bufferViews": [{"buffer": 0}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"translation": [10, 0, 0], "children": [1]}, {"mesh": 0, "scale": [2, 2, 2]}],
        "scenes": [{"nodes": [0]}]})");
};

}  // namespace froxel::test
