#include "scene/shapes.hpp"
#include "tests/support/lists.hpp"
#include "tests/support/pictures.hpp"

namespace froxel::test {
namespace {

constexpr glm::ivec2 size{65, 65};

Material glowing(const glm::vec3& nits, float opacity = 1) {
    Material material = matte(0);
    material.inputs.emission_luminance = 1;
    material.inputs.emission_color = nits;
    material.inputs.geometry_opacity = opacity;
    material.flags = opacity < 1 ? gpu::material_blended : 0;
    return material;
}

// It reflects nothing.
Material glass(const glm::vec3& color, bool is_thin) {
    Material material = matte(0);
    material.inputs.transmission_weight = 1;
    material.inputs.transmission_color = color;
    material.inputs.specular_roughness = 0;
    material.flags = is_thin ? gpu::material_thin_walled : 0;
    return material;
}

void add_pane(Scene& scene, const Material& material, double height) {
    place(scene, add_mesh(scene, make_square(), material), height * up, glm::dvec3(5));
}

void expect_centre(const Scene& scene, const glm::vec3& wanted) {
    const glm::vec3 got = render(scene, unlit_request(from_above(4), {}), size).centre();
    EXPECT_LT(distance(got, wanted), 2e-3) << got.r << " " << got.g << " " << got.b;
}

TEST(Transparent, BlendsFromFarToNearWhateverTheFilesOrder) {
    Scene scene = floor_scene(glowing({0, 0, 1}));
    add_pane(scene, glowing({1, 0, 0}, 0.5F), 2);
    add_pane(scene, glowing({0, 1, 0}, 0.5F), 1);
    add_pane(scene, glowing({9, 9, 9}, 0.5F), -1);
    expect_centre(scene, {0.5, 0.25, 0.25});
}

TEST(Transparent, LayersOfGlassTintEachOtherAndWhatIsBlended) {
    for (const bool is_thin : {true, false}) {
        Scene scene = floor_scene(glowing({1, 1, 0}));
        add_pane(scene, glass({1, 0.5, 1}, is_thin), 3);
        add_pane(scene, glowing({0, 0, 1}, 0.5F), 2);
        add_pane(scene, glass({0.5, 0.5, 1}, is_thin), 1);
        expect_centre(scene, {0.25, 0.125, 0.5});
    }
}

TEST(Transparent, AbsorbsByBeersLawOverTheThickness) {
    Material tinted = glass({1, 0.5, 0.25}, false);
    tinted.inputs.transmission_depth = 0.1F;
    Scene scene = floor_scene(glowing({1, 1, 1}));
    Mesh slab = make_cube();
    for (glm::vec3& position : slab.positions) position *= glm::vec3(1000, 0.05F, 1000);  // Its mean chord is 0.2.
    place(scene, add_mesh(scene, slab, tinted), up, glm::dvec3(1));
    expect_centre(scene, {1, 0.25, 0.0625});
}

// Where, in scene units, the edge of a lit half of the floor appears in each channel, through a slab seen at 45
// degrees.
glm::dvec3 apparent_edge(Material material) {
    material.flags |= gpu::material_from_gltf;  // For a thickness of just 1.
    material.inputs.base_color = glm::vec3(1);
    Scene scene;
    place(scene, add_mesh(scene, make_square(), glowing({1, 1, 1})), {5, 0, 0}, glm::dvec3(5));
    Mesh pane = make_square();
    for (glm::vec3& position : pane.positions) position *= 10;
    place(scene, add_mesh(scene, pane, material), up, glm::dvec3(1));
    const Camera camera = look_at({{5, 5, 0}, {0, 0, 0}, {0, 0, -1}}, Lens::parallel(0.04), 0, {});
    const Nits picture = render(scene, unlit_request(camera, {.samples = 8}), {400, 4});
    glm::dvec3 dark(0);
    for (int x = 0; x < 300; ++x) dark += 1.0F - picture.at(x, 1);
    return (dark - 200.0) * 0.01;
}

TEST(Transparent, BendsBySnellsLawAndBlueMoreThanRed) {
    const auto shift = [](double ior) { return -std::sin(glm::radians(45.0) - std::asin(std::sqrt(0.5) / ior)); };
    Material flint = glass(glm::vec3(1), false);
    EXPECT_NEAR(apparent_edge(flint).g, shift(1.5), 0.005);
    flint.inputs.transmission_dispersion_scale = 1;
    flint.inputs.transmission_dispersion_abbe_number = 2;
    const glm::dvec3 edge = apparent_edge(flint);
    EXPECT_NEAR(edge.b - edge.r, shift(1.675) - shift(1.425), 0.005);
}

TEST(Transparent, RoughGlassBlursAndKeepsTheLight) {
    const auto picture_through = [](float roughness) {
        Material frosted = glass(glm::vec3(1), true);
        frosted.inputs.specular_roughness = roughness;
        Scene scene = floor_scene(glowing({1, 1, 1}), 0.2);
        add_pane(scene, frosted, 1);
        return render(scene, unlit_request(from_above(4), {}), {128, 128});
    };
    const Nits sharp = picture_through(0);
    const Nits blurred = picture_through(0.7F);
    EXPECT_LT(blurred.centre().r, 0.8 * sharp.centre().r);
    EXPECT_NEAR(blurred.mean() / sharp.mean(), 1, 0.02);
}

TEST(Transparent, GlassCastsNoShadowAndHolesLetTheSunThrough) {
    Material holed = matte(1);
    holed.opacity_cutoff = 0.5F;
    holed.inputs.geometry_opacity = 0.4F;
    for (const auto& [material, lit] :
         {std::pair(glass(glm::vec3(1), true), 1), std::pair(holed, 1), std::pair(glowing({}, 0.9F), 0)}) {
        Scene scene = floor_scene(matte(1));
        add_pane(scene, material, 60);
        const Look look{.lighting = {.sun = DistantLight{up}}, .debug_view = gpu::debug_shadow};
        EXPECT_EQ(render(scene, unlit_request(from_above(4), look), size).centre().r, lit);
    }
}

TEST(Transparent, ATransparentBackgroundGivesCoverage) {
    Scene scene = floor_scene(glowing({1, 1, 1}), 0.5);
    place(scene, add_mesh(scene, make_square(), glowing({1, 0, 0}, 0.25F)), {1.5, 1, 0}, glm::dvec3(0.4));
    const Nits picture = render(
        scene, unlit_request(from_above(4), {.lighting = uniform_lighting(), .samples = 4, .has_background = false}),
        size);
    EXPECT_EQ(picture.pixels[0], glm::vec4(0));
    EXPECT_EQ(picture.pixels[32 * 65 + 32].a, 1);
    EXPECT_LT(distance(picture.pixels[32 * 65 + 56], glm::vec4(0.25, 0, 0, 0.25)), 1e-3);
}

}  // namespace
}  // namespace froxel::test
