// The forward path against the resolve path, and each against shading with every light.
#include "scene/formats/read_scene.hpp"
#include "scene/framing.hpp"
#include "scene/lights/scatter.hpp"
#include "scene/shapes.hpp"
#include "tests/support/files.hpp"
#include "tests/support/lists.hpp"
#include "tests/support/pictures.hpp"

namespace froxel::test {
namespace {

void expect_paths_agree(const Scene& scene, FrameRequest request) {
    const bool is_software = device()->adapter().type == VK_PHYSICAL_DEVICE_TYPE_CPU;
    const glm::ivec2 size = is_software ? glm::ivec2(320, 180) : glm::ivec2(1920, 1080);
    Renderer renderer = renderer_of(scene, {.size = size});
    std::vector<Nits> pictures;
    for (const Method* method : {&froxel_method(), static_cast<const Method*>(nullptr)}) {
        renderer.set_feed(make_feed(*device(), Route::cpu, method));
        for (const ShadingPath path : {ShadingPath::forward, ShadingPath::resolve}) {
            request.look.path = path;
            pictures.push_back(render(renderer, request));
        }
    }
    EXPECT_TRUE(are_alike(pictures[0], pictures[2])) << "forward";
    EXPECT_TRUE(are_alike(pictures[1], pictures[3])) << "resolve";
    EXPECT_TRUE(are_alike(pictures[1], pictures[0]));
}

// A ball for each lobe, on a floor with a colour map, a normal map and holes.
Scene gallery() {
    Scene scene;
    Image image{.size = {64, 64}};
    for (int i = 0; i < 64 * 64; ++i) {
        const glm::vec2 wave = 128.0F + 60.0F * sin(glm::vec2(i % 64, i / 64) * glm::radians(360.0F / 16));
        image.rgba.insert(image.rgba.end(), {std::uint8_t(wave.x), std::uint8_t(wave.y), 230, 255});
    }
    scene.images = {image};
    scene.textures = {{}};
    Material tiles = default_material();
    tiles.inputs.specular_roughness = 0.5F;
    tiles.textures.base_color.texture = tiles.textures.geometry_normal.texture = 0;
    tiles.textures.geometry_normal.from_texel *= 2;
    tiles.textures.geometry_normal.offset = glm::vec3(-1);
    Mesh floor = make_square();
    floor.uvs[0] = {{0, 0}, {2, 0}, {2, 2}, {0, 2}};
    place(scene, add_mesh(scene, floor, tiles), {0, 0, 0}, glm::dvec3(6));

    using Inputs = gpu::MaterialInputs;
    const std::array weights{&Inputs::base_metalness,     &Inputs::coat_weight,
                             &Inputs::fuzz_weight,        &Inputs::thin_film_weight,
                             &Inputs::subsurface_weight,  &Inputs::specular_roughness_anisotropy,
                             &Inputs::transmission_weight};
    for (std::size_t i = 0; i < weights.size(); ++i) {
        Material material = default_material();
        material.inputs.*weights[i] = 0.7F;
        material.inputs.coat_roughness = 0.3F;
        place(scene, add_mesh(scene, make_sphere(32), material), 3.0 * direction_at(51.0 * double(i), 0, up) + up,
              {i == 1 ? -1 : 1, 1, 1});
    }
    return scene;
}

TEST(ShadingPaths, AgreeOnEveryLobeAndKindOfLight) {
    const Scene scene = gallery();
    Lights lights = scatter_lights(scene, {.count = 600});
    lights.push_back(point_light({0, 3, 0}, 12));
    lights.push_back(spot_light({4, 5, 4}, 15, {-1, -1, -1}, 35));
    lights.push_back(
        {.position = {0, 2, -6}, .range = 14, .direction = {0, 0, 1}, .size = {3, 1}, .type = LightType::rect});
    expect_paths_agree(scene, {.camera = look_at({{2, 7, 8}, {0, 0, 0}}, Lens::perspective(45), 0.1, {}),
                               .lights = shared(lights),
                               .grid = GridSpec::parse("4x3x6"),  // For long lists as well as short ones.
                               .look = {.lighting = default_rig(up), .shadowed_lamps = 16}});
}

TEST(ShadingPaths, AgreeOnTheChessBoardAndInTheApartment) {
    FROXEL_NEED_CORPUS();
    for (const std::string name : {"chess-board", "dream-apartment"}) {
        SCOPED_TRACE(name);
        const Scene scene = read_scene(corpus_file(Path("scenes") / name / (name + ".glb")));
        const Camera camera = name == "chess-board"
                                  ? framing_camera(scene, up, {16, 9})
                                  : look_at({{11, 1.6, -2}, {7, 1, -5}}, Lens::perspective(60), 0.05, {});
        expect_paths_agree(scene, {.camera = camera,
                                   .lights = shared(scatter_lights(scene, {.count = 2000})),
                                   .look = {.lighting = default_rig(up)}});
    }
}

TEST(ShadingPaths, OnlyDataCentreCardsResolveByDefault) {
    for (const char* name :
         {"NVIDIA H100 80GB HBM3", "NVIDIA H200", "NVIDIA A100-SXM4-40GB", "NVIDIA GH200 480GB", "NVIDIA B200"})
        EXPECT_EQ(path_for(name), ShadingPath::resolve) << name;
    for (const char* name :
         {"NVIDIA RTX A1000", "NVIDIA RTX A3000 Laptop GPU", "NVIDIA L40S", "AMD Radeon RX 7900 XTX", "llvmpipe"})
        EXPECT_EQ(path_for(name), ShadingPath::forward) << name;
}

}  // namespace
}  // namespace froxel::test
