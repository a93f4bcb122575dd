// The BSDF that ships, against Adobe's implementation and against the conservation of energy.
#include <fstream>
#include <numbers>
#include <regex>

#include "base/text/json.hpp"
#include "scene/formats/materialx/materialx.hpp"
#include "scene/shapes.hpp"
#include "tests/support/files.hpp"
#include "tests/support/lists.hpp"
#include "tests/support/pictures.hpp"

namespace froxel::test {
namespace {

using Angles = std::array<double, 3>;  // Of the view, of the light, and the light's azimuth.

// Shows each material in one pixel, as a square of a row along Z.
class Swatches {
public:
    explicit Swatches(const std::vector<Material>& materials)
        : count_(static_cast<int>(materials.size())),
          renderer_(renderer_of(row_of(materials), {.size = {1, count_}})) {}

    Nits seen(double view_degrees, const Lighting& lighting, const Lights& lights = {}) {
        const Camera camera = look_at({5.0 * direction_at(0, 90 - view_degrees, up), {0, 0, 0}, {0, 0, -1}},
                                      Lens::parallel(count_), 0, {});
        return render(
            renderer_,
            {.camera = camera, .lights = shared(lights), .look = {.lighting = lighting, .occlusion = Occlusion::off}});
    }

    // The BSDF times the cosine, and any emission.
    const Nits& at(const Angles& angles) {
        if (!known_.contains(angles)) {
            known_[angles] = seen(
                angles[0], {.sun_diameter_degrees = 0, .unshadowed = {{direction_at(angles[2], 90 - angles[1], up)}}});
        }
        return known_[angles];
    }

private:
    static Scene row_of(const std::vector<Material>& materials) {
        Scene scene;
        for (std::size_t i = 0; i < materials.size(); ++i)
            place(scene, add_mesh(scene, make_square(), materials[i]),
                  {0, 0, double(i) + 0.5 - double(materials.size()) / 2}, glm::dvec3(0.5));
        return scene;
    }

    int count_;
    Renderer renderer_;
    std::map<Angles, Nits> known_;
};

double error_of(const glm::dvec3& got, const glm::dvec3& wanted) {
    return dot(abs(got - wanted) / (wanted + 0.01), glm::dvec3(1.0 / 3));
}

Material with_inputs(const nlohmann::json& given) {
    Material material = default_material();
    std::size_t found = 0;
    for (const MaterialInput& input : inputs_of(material)) {
        if (!given.contains(input.name)) continue;
        const nlohmann::json& value = given[input.name];
        for (std::size_t i = 0; i < input.value.size(); ++i) input.value[i] = value.is_array() ? value[i] : value;
        ++found;
    }
    EXPECT_EQ(found, given.size()) << given;
    return material;
}

TEST(OpenPbr, HasAllFortyOneInputs) {
    Material material = default_material();
    const auto inputs = inputs_of(material);
    const auto is_openpbr = [](const MaterialInput& input) {
        return input.name != "occlusion" && input.name != "thickness";
    };
    EXPECT_EQ(std::ranges::count_if(inputs, is_openpbr), 40) << "and geometry_thin_walled";
}

TEST(OpenPbr, EachLobeMatchesTheReference) {
    FROXEL_NEED_CORPUS();
    const auto lobes = nlohmann::json::parse(read_file(corpus_file("openpbr/lobe-values.json")));
    ASSERT_EQ(lobes.size(), 10);
    std::vector<Material> materials;
    for (const auto& lobe : lobes) materials.push_back(with_inputs(lobe["inputs"]));
    Swatches swatches(materials);
    int place = 0;
    for (const auto& [name, lobe] : lobes.items()) {
        double error = 0;
        for (const std::array<double, 6> row : lobe["values"])
            error += error_of(swatches.at({row[0], row[1], row[2]}).at(0, place), {row[3], row[4], row[5]});
        error /= double(lobe["values"].size());
        EXPECT_LE(error, lobe["tolerance"].get<double>()) << name;
        RecordProperty(name, std::to_string(error));
        ++place;
    }
}

// The reference took the files' numbers as they stand, and has no emission.
Material unconverted_example(const std::string& name) {
    const Folder folder;
    const std::string text = read_file(corpus_file("openpbr/examples/open_pbr_" + name + ".mtlx"));
    Material material =
        read_materialx(folder.write("raw.mtlx", std::regex_replace(text, std::regex("acescg"), "raw"))).materials.at(0);
    material.inputs.emission_luminance = 0;
    return material;
}

TEST(OpenPbr, OpaqueExamplesMatchTheReference) {
    FROXEL_NEED_CORPUS();
    std::map<std::string, std::vector<std::pair<Angles, glm::dvec3>>> table;
    std::istringstream rows(
        std::regex_replace(read_file(corpus_file("openpbr/reference-values.csv")), std::regex(","), " "));
    std::string name;
    std::getline(rows, name);
    Angles angles{};
    for (glm::dvec3 wanted; rows >> name >> angles[0] >> angles[1] >> angles[2] >> wanted.r >> wanted.g >> wanted.b;)
        table[name].emplace_back(angles, wanted);
    ASSERT_EQ(table.size(), 83);

    std::vector<Material> materials;
    for (const auto& entry : table) {
        Material material = unconverted_example(entry.first);
        material.name = entry.first;
        if ((lobes_of(material) & (gpu::lobe_transmission | gpu::lobe_subsurface)) == 0) materials.push_back(material);
    }
    ASSERT_GT(materials.size(), 40);
    Swatches swatches(materials);
    for (std::size_t i = 0; i < materials.size(); ++i) {
        double error = 0;
        for (const auto& [at, wanted] : table[materials[i].name])
            error += error_of(swatches.at(at).at(0, int(i)), wanted);
        error /= double(table[materials[i].name].size());
        const bool is_layered = (lobes_of(materials[i]) & (gpu::lobe_coat | gpu::lobe_fuzz | gpu::lobe_thin_film)) != 0;
        EXPECT_LE(error, is_layered ? 0.12 : 0.03) << materials[i].name;
        RecordProperty(materials[i].name, std::to_string(error));
    }
}

std::vector<Material> white_materials(std::initializer_list<float> roughnesses) {
    const auto kinds =
        nlohmann::json::parse(R"([{}, {"base_metalness": 1}, {"base_metalness": 0.5, "specular_ior": 2.5},
        {"coat_weight": 1}, {"coat_weight": 0.5, "base_metalness": 1}, {"fuzz_weight": 1}, {"thin_film_weight": 1},
        {"subsurface_weight": 1, "subsurface_color": 1}, {"base_metalness": 1, "specular_roughness_anisotropy": 0.5}])");
    std::vector<Material> materials;
    for (nlohmann::json inputs : kinds) {
        for (const float roughness : roughnesses) {
            inputs["base_color"] = 1;
            for (const char* key : {"specular_roughness", "base_diffuse_roughness", "coat_roughness"})
                inputs[key] = roughness;
            inputs["fuzz_roughness"] = std::max(roughness, 0.01F);
            materials.push_back(with_inputs(inputs));
            materials.back().name = inputs.dump();
        }
    }
    return materials;
}

void expect_white(const std::vector<Material>& materials, const Lighting& lighting, const Lights& lights,
                  float most_if_anisotropic) {
    Swatches swatches(materials);
    for (const double view_degrees : {5.0, 40.0, 70.0}) {
        const Nits picture = swatches.seen(view_degrees, lighting, lights);
        for (std::size_t i = 0; i < materials.size(); ++i) {
            const glm::vec3 albedo = picture.at(0, int(i));
            const float most = materials[i].inputs.specular_roughness_anisotropy > 0 ? most_if_anisotropic : 1.01F;
            EXPECT_TRUE(all(greaterThan(albedo, glm::vec3(0.98))) && all(lessThan(albedo, glm::vec3(most))))
                << albedo.r << " " << albedo.g << " " << albedo.b << " at " << view_degrees
                << " degrees: " << materials[i].name;
        }
    }
}

TEST(OpenPbr, WhiteMaterialsReflectAllOfAUniformEnvironment) {
    expect_white(white_materials({0, 0.1F, 0.25F, 0.5F, 0.75F, 1}), uniform_lighting(), {}, 1.01F);
}

// This sums the BSDF itself, so it checks the lobes against the tables that scale them. Those are isotropic, as
// the reference's are, and give a very rough anisotropic lobe a little too much back.
TEST(OpenPbr, WhiteMaterialsReflectAllOfADomeOfLights) {
    constexpr int count = 16000;
    Lights dome;
    for (int i = 0; i < count; ++i) {
        const double height = 2 * (i + 0.5) / count - 1;
        dome.push_back(point_light(1e5 * direction_at(137.507764 * i, glm::degrees(std::asin(height)), up), HUGE_VAL));
        dome.back().intensity_candela = static_cast<float>(1e10 * 4 * std::numbers::pi / count);
    }
    expect_white(white_materials({0.35F, 0.6F, 1}), {}, dome, 1.05F);
}

TEST(OpenPbr, ThinSubsurfaceIsLitFromBehindAndEmissionIsTintedByTheCoat) {
    Material leaf = with_inputs({{"subsurface_weight", 1},
                                 {"subsurface_color", 0.5},
                                 {"specular_weight", 0},
                                 {"subsurface_scatter_anisotropy", 0.5}});
    leaf.flags |= gpu::material_thin_walled;
    const Material lamp =
        with_inputs({{"emission_luminance", 100}, {"coat_weight", 1}, {"coat_ior", 1}, {"coat_color", {1, 0.25, 0}}});
    const Nits picture = Swatches({leaf, lamp}).at({0, 180, 0});
    EXPECT_NEAR(picture.at(0, 0).r, 0.5 * 0.75 / std::numbers::pi, 1e-4);
    EXPECT_NEAR(picture.at(0, 1).r, 100, 0.5);
    EXPECT_NEAR(picture.at(0, 1).g, 50, 0.5);
}

}  // namespace
}  // namespace froxel::test
