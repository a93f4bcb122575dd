#include "scene/demo.hpp"

#include <numbers>

#include "builder/random.hpp"
#include "scene/scatter.hpp"
#include "scene/shapes.hpp"

namespace froxel {
namespace {

constexpr double turn = 2 * std::numbers::pi;
constexpr int column_count = 14;
constexpr double column_ring = 7;
constexpr double floor_height = 0.6;
constexpr int ball_count = 7;
constexpr int lamp_count = 1000;

Material surface(const glm::vec3& color, float roughness, float metalness = 0) {
    Material material = default_material();
    material.inputs.base_color = color;
    material.inputs.specular_roughness = roughness;
    material.inputs.base_metalness = metalness;
    return material;
}

glm::dvec3 on_ring(double radius, double share, double height) {
    return {radius * std::sin(turn * share), height, radius * std::cos(turn * share)};
}

double column_share(int column) { return (column + 0.5) / column_count; }

void add_paving(Scene& scene) {
    const std::array slabs{add_mesh(scene, make_cube(), surface({0.20F, 0.20F, 0.22F}, 0.28F)),
                           add_mesh(scene, make_cube(), surface({0.26F, 0.25F, 0.24F}, 0.42F))};
    Random random(3);
    for (int x = -15; x <= 15; ++x) {
        for (int z = -15; z <= 15; ++z) {
            if (std::hypot(x, z) > 15.5) continue;
            const std::uint32_t slab = slabs[random.below(2)];
            place(scene, slab, {2 * x, random.between(-0.12, -0.1), 2 * z}, {0.98, 0.1, 0.98});
        }
    }
    place(scene, add_mesh(scene, make_square(), surface(glm::vec3(0.02F), 1)), {0, -0.08, 0}, glm::dvec3(31));
}

void add_temple(Scene& scene) {
    Material stone = surface({0.62F, 0.58F, 0.52F}, 0.6F);
    stone.inputs.base_diffuse_roughness = 0.6F;
    const std::vector<glm::vec2> steps{{9.4, -0.1}, {9.4, 0.2},          {8.8, 0.2},       {8.8, 0.4},
                                       {8.2, 0.4},  {8.2, floor_height}, {6, floor_height}};
    const std::vector<glm::vec2> inlay{{6, floor_height}, {0, floor_height}};
    const std::vector<glm::vec2> column{{0.62, 0},    {0.62, 0.18}, {0.5, 0.18},  {0.55, 0.26}, {0.5, 0.34},
                                        {0.41, 0.4},  {0.41, 1.8},  {0.34, 4.55}, {0.4, 4.58},  {0.36, 4.66},
                                        {0.56, 4.86}, {0.56, 5.02}, {0, 5.02}};
    const std::vector<glm::vec2> lintel{{6.5, 0},    {7.5, 0},    {7.5, 0.45}, {7.6, 0.45},
                                        {7.75, 0.7}, {7.75, 0.8}, {6.5, 0.8},  {6.5, 0}};
    place(scene, add_mesh(scene, make_lathe(steps, 96), stone), glm::dvec3(0), glm::dvec3(1));
    place(scene, add_mesh(scene, make_lathe(inlay, 96), surface({0.05F, 0.06F, 0.07F}, 0.2F)), glm::dvec3(0),
          glm::dvec3(1));
    place(scene, add_mesh(scene, make_lathe(lintel, 96), stone), {0, floor_height + 5, 0}, glm::dvec3(1));
    const std::uint32_t shaft = add_mesh(scene, make_lathe(column, 32), stone);
    for (int i = 0; i < column_count; ++i)
        place(scene, shaft, on_ring(column_ring, column_share(i), floor_height), glm::dvec3(1));

    const std::uint32_t block = add_mesh(scene, make_cube(), stone);
    Random random(5);
    for (int i = 0; i < 28; ++i) {
        const double height = random.between(1.2, 3.6);
        if (i > 5 && i < 26) place(scene, block, on_ring(22, i / 28.0, height), {0.9, height, 0.45}, turn * i / 28);
    }
    const std::vector<glm::vec2> plinth{{0.5, 0}, {0.5, 0.1}, {0.3, 0.2}, {0.26, 0.7}, {0.4, 0.8}, {0, 0.8}};
    const std::uint32_t stand = add_mesh(scene, make_lathe(plinth, 32), stone);
    const std::array<Material, ball_count> finishes{
        surface({0.93F, 0.62F, 0.52F}, 0.3F, 1), surface({0.6F, 0.03F, 0.02F}, 0.15F),
        surface({0.95F, 0.93F, 0.9F}, 0.2F, 1),  surface({0.03F, 0.3F, 0.2F}, 0.2F),
        surface({0.8F, 0.8F, 0.8F}, 0.9F),       surface({0.56F, 0.57F, 0.58F}, 0.45F, 1),
        surface({0.04F, 0.1F, 0.55F}, 0.25F)};
    for (int i = 0; i < ball_count; ++i) {
        const glm::dvec3 foot = on_ring(4.2, (i + 0.2) / ball_count, floor_height);
        place(scene, stand, foot, glm::dvec3(1));
        place(scene, add_mesh(scene, make_sphere(48), finishes[i]), foot + glm::dvec3(0, 1.33, 0), glm::dvec3(0.55));
    }
    place(scene, stand, {0, floor_height, 0}, {3, 1.2, 3});
    place(scene, add_mesh(scene, make_sphere(96), surface({1.0F, 0.77F, 0.34F}, 0.24F, 1)), {0, floor_height + 2.4, 0},
          glm::dvec3(1.5));
}

}  // namespace

Scene make_demo_scene() {
    Scene scene;
    add_paving(scene);
    add_temple(scene);
    scene.distant_lights.push_back({normalize(glm::dvec3(-0.85, 0.55, 0.35)), {0.3F, 0.42F, 0.75F}});
    scene.cameras.push_back(look_at({{9.6, 7.6, 19.9}, {0, 1.5, 0}}, Lens::perspective(38), 0.1, {}));
    return scene;
}

Lights demo_lights(double seconds) {
    Lights lights;
    for (int i = 0; i < column_count; ++i) {
        const glm::dvec3 foot = on_ring(column_ring + 1.1, column_share(i), floor_height + 0.05);
        lights.push_back({.position = foot,
                          .range = 8,
                          .color = {1.0F, 0.62F, 0.3F},
                          .intensity_candela = 45,
                          .direction = on_ring(column_ring, column_share(i), 5) - foot,
                          .inner_degrees = 8,
                          .outer_degrees = 32,
                          .type = LightType::spot});
        lights.push_back({.position = on_ring(5.6, column_share(i), 5.4),
                          .range = 9,
                          .color = {1.0F, 0.85F, 0.7F},
                          .intensity_candela = 12,
                          .direction = glm::dvec3(0, 2, 0) - on_ring(4.2, column_share(i), 5.4),
                          .inner_degrees = 15,
                          .outer_degrees = 40,
                          .type = LightType::spot});
    }
    Random random(7);
    while (lights.size() < lamp_count) {
        const double radius = std::sqrt(random.between(9.6 * 9.6, 30 * 30));
        const double speed = random.between(0.3, 0.9) / (turn * radius);
        const double share = random.unit() + speed * seconds;
        const double height = 0.45 + 0.2 * std::sin(seconds + turn * random.unit());
        const double hue = share + radius / 25 + random.between(0, 0.12);
        lights.push_back({.position = on_ring(radius, share, height),
                          .range = 2.4,
                          .color = lamp_color(hue),
                          .intensity_candela = 1.1F,
                          .shadow = false});
    }
    return lights;
}

}  // namespace froxel
