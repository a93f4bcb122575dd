#include "tests/support/window_scenes.hpp"

#include <format>

namespace froxel::test {
namespace {

constexpr int dense_side = 502;  // Just past the triangles at which a mesh is drawn by compute shaders.

// A PLY of side x side vertices over 10 x 10 units.
std::string floor_of(int side, bool has_faces) {
    const int squares = has_faces ? (side - 1) * (side - 1) : 0;
    std::string text = std::format(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float "
        "z\n"
        "element face {}\nproperty list int int vertex_indices\nend_header\n",
        side * side, 2 * squares);
    const auto put = [&](const auto& values) { text.append(reinterpret_cast<const char*>(&values), sizeof(values)); };
    for (int i = 0; i < side * side; ++i) {
        const glm::vec2 place = 10.0F * glm::vec2(glm::ivec2(i % side, i / side)) / float(side - 1) - 5.0F;
        put(std::array{place.x, 0.0F, place.y});
    }
    for (int i = 0; i < squares; ++i) {
        const int corner = i + i / (side - 1);
        put(std::array{3, corner, corner + side, corner + 1, 3, corner + 1, corner + side, corner + side + 1});
    }
    return text;
}

}  // namespace

std::string test_name(const testing::TestParamInfo<SceneKind>& kind) {
    return std::array{"mesh", "dense_mesh", "cloud", "capture", "lights_alone", "empty"}.at(
        static_cast<std::size_t>(kind.param));
}

void WindowOnScene::start_on_scene(glm::ivec2 size) {
    const std::string picture = std::format(" --size {}x{}", size.x, size.y);
    std::string inputs = "floor.ply lights.csv --camera camera.json";
    switch (GetParam()) {
        case SceneKind::mesh:
            folder.write("floor.ply", floor_of(4, true));
            for (const char* name : {"posed.gltf", "pixel.png"})
                copy(fixture_path("formats") / name, folder / name, std::filesystem::copy_options::skip_existing);
            folder.write("still.gltf", [&] {
                nlohmann::json model = nlohmann::json::parse(read_file(folder / "posed.gltf"));
                model.erase("animations");
                model["nodes"][1]["translation"] = model["nodes"][3]["translation"] = {-4, 0, -4};
                model["materials"][0]["extensions"]["KHR_materials_transmission"]["transmissionFactor"] = 0.5;
                return model.dump();
            }());
            inputs += " still.gltf";
            break;
        case SceneKind::dense_mesh: folder.write("floor.ply", floor_of(dense_side, true)); break;
        case SceneKind::cloud: folder.write("floor.ply", floor_of(70, false)); break;
        case SceneKind::capture:
            folder.write("floor.ply", floor_of(4, true));
            folder.write("camera.json", std::format("[{0}, {0}, {0}]", read_file(folder / "camera.json")));
            succeed("build -o capture.npz " + inputs + picture);
            inputs = "capture.npz";
            break;
        case SceneKind::lights_alone: inputs = "lights.csv --camera camera.json"; break;
        case SceneKind::empty:  // A file with nothing at all is refused, so this has a triangle of no size.
            folder.write("empty.obj", "v 0 0 0\nf 1 1 1\n");
            inputs = "empty.obj";
            break;
    }
    start(inputs + picture + " --samples 1 --validate");
}

}  // namespace froxel::test
