#include <glm/gtc/quaternion.hpp>

#include "base/random.hpp"
#include "scene/demo/demo.hpp"
#include "scene/demo/plan.hpp"
#include "scene/shapes.hpp"

namespace froxel {
namespace {

using namespace demo;
using Profile = std::vector<glm::vec2>;

constexpr float pi = std::numbers::pi_v<float>;
constexpr double column_height = 6.2;
constexpr double tour_seconds = 60;

Material surface(const char* name, const glm::vec3& color, float roughness, float metalness = 0) {
    Material material = default_material();
    material.name = name;
    material.inputs.base_color = color;
    material.inputs.specular_roughness = roughness;
    material.inputs.base_metalness = metalness;
    return material;
}

Material coated(Material material, float roughness) {
    material.inputs.coat_weight = 1;
    material.inputs.coat_roughness = roughness;
    return material;
}

std::uint32_t add_lathe(Scene& scene, const Profile& profile, int sides, const Material& material) {
    return add_mesh(scene, make_lathe(profile, sides), material);
}

// Places a mesh with its own +Z pointing away from the centre.
void place_on_ring(Scene& scene, std::uint32_t mesh, double radius, double share, double height,
                   const glm::dvec3& scale = glm::dvec3(1)) {
    place(scene, mesh, on_ring(radius, share, height), scale, turn * share);
}

void add_paving(Scene& scene) {
    const std::array slabs{add_mesh(scene, make_cube(), surface("wet paving", {0.2F, 0.2F, 0.22F}, 0.2F)),
                           add_mesh(scene, make_cube(), surface("damp paving", {0.26F, 0.25F, 0.25F}, 0.32F)),
                           add_mesh(scene, make_cube(), surface("dry paving", {0.31F, 0.29F, 0.27F}, 0.45F))};
    Random random(3);
    for (int ring = 0; ring < 19; ++ring) {
        const double radius = steps_ring + 0.6 + 1.2 * ring;
        const int count = static_cast<int>(turn * radius / 1.9);
        for (int i = 0; i < count; ++i) {
            place_on_ring(scene, slabs[random.below(3)], radius, (i + 0.37 * ring) / count,
                          random.between(-0.115, -0.1), {turn * (radius - 0.6) / count / 2 - 0.004, 0.1, 0.585});
        }
    }
    place(scene, add_lathe(scene, {{44, -0.04}, {0, -0.04}}, 48, surface("water", glm::vec3(0.03F), 0.12F)),
          glm::dvec3(0), glm::dvec3(1));
}

void add_temple(Scene& scene) {
    const Material marble = surface("marble", {0.72F, 0.68F, 0.62F}, 0.42F);
    const Material copper = coated(surface("lacquered copper", {0.93F, 0.55F, 0.4F}, 0.38F, 1), 0.1F);
    const auto centred = [&](std::uint32_t mesh, double height) { place(scene, mesh, {0, height, 0}, glm::dvec3(1)); };
    const Profile steps{{steps_ring, -0.1}, {steps_ring, 0.25},  {8.8, 0.25},        {8.8, 0.5},
                        {8.1, 0.5},         {8.1, floor_height}, {5.7, floor_height}};
    const Profile cornice{{6.1, 0},  {7.1, 0},     {7.1, 0.35}, {7.17, 0.35}, {7.17, 0.8},
                          {7.45, 1}, {7.45, 1.15}, {6.1, 1.15}, {6.1, 0}};
    const auto on_shaft = [](float u, float v) {
        const float radius = (0.43F - 0.07F * v * v) * (1 - 0.06F * std::abs(std::sin(16 * pi * u)));
        return glm::vec3(radius * std::sin(2 * pi * u), 0.4F + 5.35F * v, radius * std::cos(2 * pi * u));
    };
    const auto on_rib = [](float u, float v) {
        const glm::vec3 out(0, std::sin(1.42F * v), std::cos(1.42F * v));
        return out * glm::vec3(0, 5, 6.6) +
               0.13F * (out * std::cos(2 * pi * u) + glm::vec3(std::sin(2 * pi * u), 0, 0));
    };
    centred(add_lathe(scene, steps, 128, marble), 0);
    centred(add_lathe(scene, {{5.7, 0}, {0, 0}}, 128, surface("polished granite", {0.1F, 0.11F, 0.13F}, 0.16F)),
            floor_height);
    centred(add_lathe(scene, cornice, 128, marble), floor_height + column_height);
    const std::uint32_t shaft = add_mesh(scene, make_sheet({96, 4}, on_shaft), marble);
    const std::uint32_t foot =
        add_lathe(scene, {{0.64, 0}, {0.64, 0.18}, {0.52, 0.18}, {0.57, 0.26}, {0.52, 0.34}, {0.44, 0.42}, {0, 0.42}},
                  32, marble);
    const std::uint32_t capital = add_lathe(
        scene,
        {{0, 5.7}, {0.41, 5.7}, {0.37, 5.8}, {0.45, 5.95}, {0.58, 6.05}, {0.58, column_height}, {0, column_height}}, 32,
        copper);
    const std::uint32_t rib = add_mesh(scene, make_sheet({8, 24}, on_rib), copper);
    const double dome_foot = floor_height + column_height + 1.15;
    for (int i = 0; i < column_count; ++i) {
        for (const std::uint32_t part : {shaft, foot, capital})
            place_on_ring(scene, part, column_ring, column_share(i), floor_height);
    }
    for (int i = 0; i < 2 * column_count; ++i) place_on_ring(scene, rib, 0, 0.5 * i / column_count, dome_foot);
    centred(add_lathe(scene, {{0, 0}, {1.15, 0}, {1.25, 0.25}, {0.6, 0.5}, {0.2, 1}, {0.32, 1.3}, {0.08, 1.6}, {0, 3}},
                      32, copper),
            dome_foot + 4.8);
}

void add_exhibits(Scene& scene) {
    Material glass = surface("glass", glm::vec3(1), 0.03F);
    glass.inputs.transmission_weight = 1;
    const std::array finishes{glass,
                              coated(surface("red paint", {0.6F, 0.02F, 0.02F}, 0.4F, 0.6F), 0.05F),
                              surface("silver", {0.95F, 0.93F, 0.9F}, 0.2F, 1),
                              glass,
                              surface("jade", {0.05F, 0.4F, 0.25F}, 0.15F),
                              coated(surface("blue paint", {0.04F, 0.12F, 0.6F}, 0.4F, 0.6F), 0.05F)};
    const std::uint32_t stand = add_lathe(scene, {{0.5, 0}, {0.5, 0.1}, {0.3, 0.2}, {0.26, 0.7}, {0.4, 0.8}, {0, 0.8}},
                                          48, surface("plinths", glm::vec3(0.6F), 0.4F));
    for (std::size_t i = 0; i < finishes.size(); ++i) {
        const double share = (double(i) + 0.55) / finishes.size();
        place_on_ring(scene, stand, 3.9, share, floor_height);
        place_on_ring(scene, add_mesh(scene, make_sphere(48), finishes[i]), 3.9, share, floor_height + 1.3,
                      glm::dvec3(0.52));
    }
    place(scene, stand, {0, floor_height, 0}, {2.8, 1.6, 2.8});
    place(scene, add_mesh(scene, make_sphere(96), coated(surface("gold", {1.0F, 0.77F, 0.34F}, 0.36F, 1), 0.06F)),
          {0, floor_height + 2.75, 0}, glm::dvec3(1.5));

    Material velvet = surface("velvet", {0.42F, 0.02F, 0.04F}, 0.8F);
    velvet.inputs.fuzz_weight = 0.6F;
    velvet.inputs.fuzz_color = {1.0F, 0.3F, 0.3F};
    velvet.flags = gpu::material_two_sided;
    const auto on_curtain = [](float u, float v) {
        const float width =
            0.3F + 1.15F * glm::smoothstep(0.3F, 1.05F, v) + 0.22F * (1 - glm::smoothstep(0.0F, 0.3F, v));
        return glm::vec3(u * width - 1.45F, column_height * v,
                         0.11F * std::sin(33 * u + 2 * v) + 0.03F * std::sin(71 * u));
    };
    const std::uint32_t curtain = add_mesh(scene, make_sheet({64, 24}, on_curtain), velvet);
    for (int bay = 1; bay < column_count; bay += 2) {
        for (const double side : {-1.0, 1.0})
            place_on_ring(scene, curtain, column_ring - 0.3, double(bay) / column_count, floor_height, {side, 1, 1});
    }
}

// The arcades have two storeys, but only one toward the moon.
void add_arcades(Scene& scene) {
    const Material stone = surface("sandstone", {0.55F, 0.46F, 0.36F}, 0.75F);
    const auto on_arch = [](float u) {
        return glm::vec3(1.85F * std::cos(pi * u), 2.7F + 1.85F * std::sin(pi * u), 0);
    };
    const auto on_wall = [&](float u, float v) {
        return mix(on_arch(u), glm::vec3(on_arch(u).x, storey_height, 0), v);
    };
    const auto on_soffit = [&](float u, float v) { return on_arch(u) + glm::vec3(0, 0, 1 - v); };
    const std::array arch{add_mesh(scene, make_sheet({16, 1}, on_wall), stone),
                          add_mesh(scene, make_sheet({16, 1}, on_soffit), stone)};
    const std::uint32_t block = add_mesh(scene, make_cube(), stone);
    for (int bay = 0; bay < bay_count; ++bay) {
        const double share = bay_share(bay);
        const bool is_low = is_low_bay(bay);
        for (int storey = 0; storey < (is_low ? 1 : 2); ++storey) {
            const double base = storey * storey_height;
            for (const std::uint32_t part : arch) place_on_ring(scene, part, arcade_ring, share, base);
            const auto add_pier = [&](double side) {
                place_on_ring(scene, block, arcade_ring + 0.35, share + side / bay_count, base + storey_height / 2,
                              {0.62, storey_height / 2, 0.6});
            };
            add_pier(0.5);
            if (storey > 0 && is_low_bay(bay - 1)) add_pier(-0.5);
            place_on_ring(scene, block, arcade_ring + 1.4, share, base + storey_height, {2.72, 0.2, 1.85});
            if (!is_low)
                place_on_ring(scene, block, arcade_ring + 3.2, share, base + storey_height / 2,
                              {2.75, storey_height / 2, 0.1});
        }
    }
}

void add_towers(Scene& scene) {
    Material lit = surface("windows", glm::vec3(0.02F), 0.3F);
    lit.inputs.emission_luminance = 0.55F;
    lit.inputs.emission_color = {1.0F, 0.5F, 0.16F};
    const std::uint32_t dark_block = add_mesh(scene, make_cube(), surface("towers", {0.3F, 0.29F, 0.3F}, 0.8F));
    const std::uint32_t roof =
        add_lathe(scene, {{0, 0}, {1.6, 0}, {0.5, 0.8}, {0, 2.2}}, 8, surface("slate", {0.1F, 0.12F, 0.15F}, 0.35F));
    const std::uint32_t window = add_mesh(scene, make_cube(), lit);
    Random random(5);
    for (int bay = 0; bay < bay_count; ++bay) {
        if (is_low_bay(bay) || random.unit() < 0.35) continue;
        const double share = bay_share(bay);
        const double height = random.between(14, 26);
        const double half = random.between(2, 2.9);
        place_on_ring(scene, dark_block, 39, share, height / 2, {half, height / 2, half});
        place_on_ring(scene, roof, 39, share, height, glm::dvec3(half));
        for (int row = 0; 12 + 2.6 * row < height - 1.5; ++row) {
            for (const double side : {-0.45, 0.45}) {
                const glm::dvec3 position =
                    on_ring(39 - half, share, 12 + 2.6 * row) + on_ring(side * half, share + 0.25, 0);
                if (random.unit() < 0.5) place(scene, window, position, {0.32, 0.6, 0.03}, turn * share);
            }
        }
    }
}

// The camera goes once round the temple, swooping down to the paving and in between the columns.
void add_tour(Scene& scene) {
    AnimatedNode node{.scale = {.values = {{1, 1, 1, 0}}}};
    constexpr int keys = 600;
    for (int key = 0; key <= keys; ++key) {
        const double share = double(key) / keys;
        const double near = std::pow(std::sin(turn * share / 2), 4);
        const double radius = std::lerp(27.5, 10.5, near);
        const double height = std::lerp(5.6 + 9 * std::pow(std::sin(turn * share), 2), 2.4, std::sqrt(near));
        const Camera camera = look_at({on_ring(radius, share + 0.02, height), {0, std::lerp(4.1, 3.0, near), 0}},
                                      Lens::perspective(46), 0.4, {});
        const glm::dquat rotation = quat_cast(transpose(camera.view_from_world));
        for (Track* track : {&node.translation, &node.rotation})
            track->seconds.push_back(static_cast<float>(tour_seconds * share));
        node.translation.values.emplace_back(camera.position, 0);
        node.rotation.values.emplace_back(rotation.x, rotation.y, rotation.z, rotation.w);
        if (key == 0) scene.cameras.push_back(camera);
    }
    scene.animation.nodes.push_back(std::move(node));
    scene.animation.cameras.emplace_back();
}

}  // namespace

glm::dvec3 demo_moon() { return normalize(on_ring(1, moon_share, 0.25)); }

Scene make_demo_scene() {
    Scene scene;
    for (const auto add : {add_paving, add_temple, add_exhibits, add_arcades, add_towers, add_tour}) add(scene);
    scene.distant_lights.push_back({demo_moon(), {0.2F, 0.28F, 0.48F}});
    return scene;
}

}  // namespace froxel
