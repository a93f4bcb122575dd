// Skins and morph targets, against poses that can be worked out by hand.
#include "tests/support/gltf.hpp"

namespace froxel::test {
namespace {

using testing::ElementsAre;

auto is_near(const glm::dvec3& wanted) {
    return testing::Truly([wanted](const glm::dvec3& got) { return distance(got, wanted) < 1e-5; });
}

Facet triangle_of(const Scene& scene, std::size_t instance = 0) {
    return std::get<Mesh>(scene.geometries.at(scene.instances.at(instance).geometry))
        .facet(0, scene.instances[instance].world_from_mesh);
}

// The first corner follows a hip, the last a head 2 above it, and the second both alike.
class GltfSkin : public Gltf {
protected:
    void SetUp() override {
        Gltf::SetUp();
        root["nodes"] = json::parse(R"([{"children": [1, 2]}, {"mesh": 0, "skin": 0, "name": "body"}, {"children": [3]},
                                        {"translation": [0, 2, 0]}])");
        root["skins"][0]["joints"] = {2, 3};
        root["skins"][0]["inverseBindMatrices"] = add("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,  //
                                                               1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1});
        primitive()["attributes"]["JOINTS_0"] = add("VEC4", {0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0});
        primitive()["attributes"]["WEIGHTS_0"] = add("VEC4", {1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0});
    }
    void animate(int node) {
        root["animations"][0]["samplers"][0] = {{"input", add("SCALAR", {0, 1})},
                                                {"output", add("VEC3", {0, 0, 0, 8, 0, 0})}};
        root["animations"][0]["channels"][0] = {{"sampler", 0}, {"target", {{"node", node}, {"path", "translation"}}}};
    }
};

TEST_F(GltfSkin, FollowsItsJointsAndNotItsNode) {
    root["nodes"][1].update({{"scale", {0.01, 0.01, 0.01}}, {"rotation", {0.6, 0, 0, 0.8}}});
    root["nodes"][2]["translation"] = {5'000'000.125, 0, 0};
    root["nodes"][3]["translation"] = {0, 2, 4};
    const Scene scene = read();
    EXPECT_THAT(triangle_of(scene).corners, ElementsAre(is_near({5'000'000.125, 0, 0}), is_near({5'000'001.125, 0, 2}),
                                                        is_near({5'000'000.125, 2, 4})));
    EXPECT_THAT(scene.warnings, ElementsAre());
}

TEST_F(GltfSkin, TurnsNormalsAndTangents) {
    primitive()["attributes"]["NORMAL"] = add("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1});
    primitive()["attributes"]["TANGENT"] = add("VEC4", {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, -1});
    root["nodes"][3]["rotation"] = {0, std::sqrt(0.5), 0, std::sqrt(0.5)};
    const Mesh mesh = std::get<Mesh>(read().geometries.at(0));
    EXPECT_THAT(mesh.normals,
                ElementsAre(is_near({0, 0, 1}), is_near({std::sqrt(0.5), 0, std::sqrt(0.5)}), is_near({1, 0, 0})));
    EXPECT_LT(distance(mesh.tangents.at(2), glm::vec4(0, 0, -1, -1)), 1e-6);
}

TEST_F(GltfSkin, TakesEverySetOfWeightsAndScalesThemToOne) {
    primitive()["attributes"]["JOINTS_1"] = add("VEC4", {1, 99, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
    primitive()["attributes"]["WEIGHTS_1"] = add("VEC4", {3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
    root["nodes"][3]["translation"] = {0, 2, 4};
    EXPECT_THAT(triangle_of(read()).corners[0], is_near({0, 0, 3}));
}

TEST_F(GltfSkin, CopesWithOddSkeletons) {
    root["nodes"][2]["scale"] = {-1, 1, 1};
    EXPECT_THAT(triangle_of(read()).area_normal, is_near({0, 0, 1})) << "mirrored, and still facing forwards";
    root["nodes"][2]["scale"] = {0, 1, 1};
    EXPECT_THAT(triangle_of(read()).corners, ElementsAre(is_near({0, 0, 0}), is_near({0, 0, 0}), is_near({0, 2, 0})));
    root["nodes"][2]["scale"] = {3, 3, 3};
    root["nodes"][0]["children"] = {1};
    EXPECT_THAT(triangle_of(read()).corners[2], is_near({0, 6, 0})) << "joints outside the scene";
    root["skins"][0].erase("inverseBindMatrices");
    EXPECT_THAT(triangle_of(read()).corners[2], is_near({0, 12, 0}));
}

TEST_F(GltfSkin, LeavesAPrimitiveWithoutJointsOnItsNode) {
    root["meshes"][0]["primitives"].push_back({{"attributes", {{"POSITION", 0}}}});
    root["nodes"][1]["translation"] = {7, 0, 0};
    const Scene scene = read();
    EXPECT_THAT(triangle_of(scene, 0).corners[0], is_near({0, 0, 0}));
    EXPECT_THAT(triangle_of(scene, 1).corners[0], is_near({7, 0, 0}));
}

TEST_F(GltfSkin, MovesAsAWholeButSaysThatItDoesNotBend) {
    animate(0);
    const Scene carried = read();
    EXPECT_THAT(glm::dvec3(moment_of(carried, 0.5).instances.at(0).second[3]), is_near({4, 0, 0}));
    EXPECT_THAT(carried.warnings, ElementsAre());
    animate(3);
    const Scene bent = read();
    EXPECT_THAT(moment_of(bent, 0.5).instances, ElementsAre());
    EXPECT_THAT(bent.warnings, ElementsAre(HasSubstr("keep their still pose, and do not move: 'body'")));
}

TEST_F(GltfSkin, IsRefusedWhereItsPartsDisagree) {
    root["skins"][0]["joints"] = {2};
    EXPECT_THAT(refusal(), HasSubstr("a vertex names joint 1, but its skin has 1"));
    root["skins"][0]["joints"] = {2, 3, 0};
    EXPECT_THAT(refusal(), HasSubstr("skins[0]: it has fewer inverse bind matrices"));
    root["skins"][0]["joints"] = {2, 3};
    primitive()["attributes"].erase("WEIGHTS_0");
    EXPECT_THAT(refusal(), HasSubstr("joints and weights for every vertex"));
}

TEST_F(GltfSkin, MorphsBeforeItSkins) {
    primitive()["targets"][0]["POSITION"] = add("VEC3", {0, 0, 0, 0, 0, 0, 0, 0, 1});
    root["meshes"][0]["weights"] = {1};
    root["nodes"][3]["scale"] = {5, 5, 5};
    EXPECT_THAT(triangle_of(read()).corners[2], is_near({0, 2, 5}));
}

TEST_F(Gltf, ANodesMorphWeightsReplaceItsMeshs) {
    primitive()["targets"] = {{{"POSITION", add("VEC3", {0, 0, 0, 0, 0, 0, 0, 10, 0})}},
                              {{"POSITION", add("VEC3", {0, 0, 0, 0, 0, 0, 0, 0, 1})}}};
    root["nodes"] = json::parse(R"([{"mesh": 0}, {"mesh": 0, "weights": [-0.1, 2]}, {"mesh": 0}])");
    root["scenes"][0]["nodes"] = {0, 1, 2};
    EXPECT_THAT(triangle_of(read()).corners[2], is_near({0, 2, 0})) << "no weights are weights of 0";
    root["meshes"][0]["weights"] = {1, 0.5};
    const Scene scene = read();
    EXPECT_THAT(triangle_of(scene, 0).corners[2], is_near({0, 12, 0.5}));
    EXPECT_THAT(triangle_of(scene, 1).corners[2], is_near({0, 1, 2}));
    EXPECT_EQ(scene.instances.at(2).geometry, scene.instances[0].geometry);
}

TEST_F(Gltf, MorphsEveryAttribute) {
    const std::size_t ones = add("VEC3", std::vector<float>(9, 1));
    const std::size_t pairs = add("VEC2", std::vector<float>(6, 1));
    primitive()["attributes"].update(
        {{"NORMAL", 0}, {"COLOR_0", 0}, {"TEXCOORD_0", pairs}, {"TANGENT", add("VEC4", std::vector<float>(12, -1))}});
    primitive()["targets"][0] = {{"NORMAL", ones}, {"TANGENT", ones}, {"COLOR_0", ones}, {"TEXCOORD_0", pairs}};
    root["meshes"][0]["weights"] = {-0.5};
    const Mesh mesh = std::get<Mesh>(read().geometries.at(0));
    EXPECT_EQ(mesh.normals.at(1), glm::vec3(0.5, -0.5, -0.5));
    EXPECT_EQ(mesh.tangents.at(1), glm::vec4(-1.5, -1.5, -1.5, -1));
    EXPECT_EQ(mesh.colors.at(1), glm::vec4(0.5, 0, 0, 1));
    EXPECT_EQ(mesh.uvs[0].at(1), glm::vec2(0.5));
    primitive()["targets"][0]["POSITION"] = add("VEC3", {0, 0, 0});
    EXPECT_THAT(refusal(), HasSubstr("targets[0]: POSITION: it differs in count"));
}

TEST_F(Gltf, AnAnimatedNodeKeepsTheRestOfItsMatrix) {
    root["nodes"][0] = {{"mesh", 0}, {"matrix", {0, 2, 0, 0, 2, 0, 0, 0, 0, 0, 2, 0, 9, 9, 9, 1}}};
    root["animations"][0]["samplers"][0] = {{"input", add("SCALAR", {0})}, {"output", add("VEC3", {0, 0, 1})}};
    root["animations"][0]["channels"][0] = {{"sampler", 0}, {"target", {{"node", 0}, {"path", "translation"}}}};
    EXPECT_THAT(glm::dvec3(moment_of(read(), 0).instances.at(0).second * glm::dvec4(1, 2, 3, 1)), is_near({4, 2, 7}));
}

}  // namespace
}  // namespace froxel::test
