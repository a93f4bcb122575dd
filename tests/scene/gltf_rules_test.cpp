// Rules of the glTF specification that are easy to pass over, what a file may refer to, and what is named as left out.
#include "tests/support/gltf.hpp"

namespace froxel::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;

TEST_F(Gltf, AMaterialMayUseAnyTwoUvSets) {
    copy(fixture_path("formats/pixel.png"), folder / "map.png");
    root["images"][0]["uri"] = "map.png";
    root["textures"][0]["source"] = 0;
    primitive()["material"] = 0;
    for (int set = 0; set < 4; ++set)
        primitive()["attributes"][std::format("TEXCOORD_{}", set)] = add("VEC2", std::vector(6, float(set)));
    json& material = root["materials"][0];
    const auto set_of = [](const Scene& scene, const gpu::TextureUse& use) {
        return std::get<Mesh>(scene.geometries.at(0)).uvs.at(use.uv_set).at(0).x;
    };
    for (int i = 0; i < 16; ++i) {
        material["pbrMetallicRoughness"]["baseColorTexture"] = {{"index", 0}, {"texCoord", i / 4}};
        material["normalTexture"] = {{"index", 0}, {"extensions", {{"KHR_texture_transform", {{"texCoord", i % 4}}}}}};
        const Scene scene = read();
        EXPECT_EQ(set_of(scene, scene.materials[0].textures.base_color), i / 4);
        EXPECT_EQ(set_of(scene, scene.materials[0].textures.geometry_normal), i % 4);
        EXPECT_THAT(scene.warnings, ElementsAre());
    }
    material["normalTexture"] = {{"index", 0}, {"texCoord", 4}};
    material["occlusionTexture"] = {{"index", 0}};
    const Scene scene = read();
    EXPECT_EQ(scene.materials[0].textures.occlusion.texture, -1);
    EXPECT_THAT(scene.warnings,
                ElementsAre(HasSubstr("only two UV sets: occlusion of materials[0]"), HasSubstr("lack the UV set")));
}

TEST_F(Gltf, AScaleOfZeroLeavesALightItsRotation) {
    root["extensions"]["KHR_lights_punctual"]["lights"] = json::parse(R"([{"type": "spot"}, {"type": "directional"}])");
    root["nodes"][0].update({{"scale", {0, 0, 0}}, {"rotation", {0, 1, 0, 0}}, {"children", {1, 2, 3}}});
    for (const int light : {0, 1})
        root["nodes"].push_back({{"extensions", {{"KHR_lights_punctual", {{"light", light}}}}}});
    const Scene scene = read();
    EXPECT_EQ(scene.lights.at(0).position, glm::dvec3(10, 0, 0));
    EXPECT_EQ(scene.lights[0].direction, glm::vec3(0, 0, 1));
    EXPECT_EQ(scene.distant_lights.at(0).toward, glm::dvec3(0, 0, -1));
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("hides only meshes: nodes[2], nodes[3]")));
}

TEST_F(Gltf, ABufferOutsideTheScenesFolderMustBeABin) {
    for (const char* name : {"model/parts", "model-private", "links"}) create_directories(folder / name);
    for (const char* name : {"model/parts/a.dat", "model-private/notes.txt", "model-private/mesh.BIN"})
        copy(folder / "the data.bin", folder / name);
    create_symlink(folder / "model-private/notes.txt", folder / "model/disguised.bin");
    create_directory_symlink(folder / "model-private", folder / "model/door");
    create_symlink(folder / "model/scene.gltf", folder / "links/scene.gltf");
    const auto outcome = [&](const std::string& uri, const char* scene = "model/scene.gltf") {
        root["buffers"][0]["uri"] = uri;
        folder.write("model/scene.gltf", root.dump());
        return error_of([&] { read_scene(folder / scene); });
    };
    for (const std::string& uri : std::vector<std::string>{
             "../model-private/notes.txt", "..%2Fmodel-private%2fnotes.txt", "%2e%2e/model-private/notes.txt",
             R"(..\MODEL-PRIVATE\Notes.txt)", "parts/../../model-private/notes.txt", folder / "model-private/notes.txt",
             "disguised.bin", "door/notes.txt"}) {
        EXPECT_THAT(outcome(uri), HasSubstr("outside the scene's folder must be a .bin")) << uri;
        EXPECT_THAT(outcome(uri, "links/scene.gltf"), HasSubstr("must be a .bin")) << uri;
    }
    EXPECT_THAT(outcome("../model-private/notes.txt%00.bin"), HasSubstr("not a file's name"));
    for (const char* uri : {"parts/a.dat", " parts/a.dat\n", "../model/parts/a.dat", "../model-private/mesh.BIN"}) {
        EXPECT_EQ(outcome(uri), "(no error)") << uri;
        EXPECT_EQ(outcome(uri, "links/scene.gltf"), "(no error)") << uri;
    }
}

TEST_F(Gltf, ReadsADataUriThatIsNotBase64) {
    std::string uri = "DATA:application/octet-stream,";
    for (const unsigned char byte : read_file(folder / "the data.bin")) uri += std::format("%{:02x}", byte);
    root["buffers"][0]["uri"] = uri;
    EXPECT_THAT(std::get<Mesh>(read().geometries.at(0)).positions, testing::ElementsAreArray(corners));
}

TEST_F(Gltf, AGlbsChunksGoByTheirTypes) {
    const auto word = [](std::size_t value) { return std::string(reinterpret_cast<const char*>(&value), 4); };
    const auto chunk = [&](std::string type, const std::string& bytes) {
        return word(bytes.size()) + type.append(4 - type.size(), '\0') + bytes;
    };
    const auto read_glb = [&](const std::string& chunks, const std::string& after = "") {
        return read_scene(folder.write("a.glb", "glTF" + word(2) + word(12 + chunks.size()) + chunks + after));
    };
    const std::string data = chunk("BIN", read_file(folder / "the data.bin"));
    EXPECT_EQ(read_glb(chunk("JSON", root.dump()), "bytes after the end").triangle_count(), 1);
    root["buffers"][0].erase("uri");
    EXPECT_THAT(
        std::get<Mesh>(
            read_glb(chunk("JSON", root.dump() + '\0') + chunk("XMP", std::string(36, 'x')) + data).geometries.at(0))
            .positions,
        testing::ElementsAreArray(corners));
    EXPECT_THAT(error_of([&] { read_glb(data); }), HasSubstr("does not start with its JSON"));
    root["buffers"].push_back(json::object());
    root["bufferViews"][0]["buffer"] = 1;
    EXPECT_THAT(error_of([&] { read_glb(chunk("JSON", root.dump()) + data); }), HasSubstr("buffers[1]: it has no uri"));
}

TEST_F(Gltf, SaysWhenItsTextIsNotUtf8) {
    const Path file = folder.write("a.gltf", "{\"asset\": {\"version\": \"2.0\",\n\"copyright\": \"\xa9\"}}");
    EXPECT_THAT(error_of([&] { read_scene(file); }), HasSubstr("line 2: this is not UTF-8"));
}

TEST_F(Gltf, HeedsTheLeastVersion) {
    root["asset"]["version"] = "2.1";
    EXPECT_EQ(read().triangle_count(), 1);
    root["asset"]["minVersion"] = "2.1";
    EXPECT_THAT(refusal(), HasSubstr("it needs version '2.1'"));
}

TEST_F(Gltf, IgnoresTangentsWithoutNormalsAndKeepsAbsentColoursOpaque) {
    primitive()["attributes"]["TANGENT"] = add("VEC4", std::vector<float>(12, 1));
    primitive()["attributes"]["COLOR_0"] = root["accessors"].size();
    root["accessors"].push_back({{"componentType", 5126}, {"type", "VEC3"}, {"count", 3}});
    const Mesh mesh = std::get<Mesh>(read().geometries.at(0));
    EXPECT_THAT(mesh.tangents, ElementsAre());
    EXPECT_EQ(mesh.colors.at(2), glm::vec4(0, 0, 0, 1));
}

TEST_F(Gltf, InstancesMustAgreeInCount) {
    root["nodes"][1]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {{"TRANSLATION", 0},
                                                                               {"SCALE", add("VEC3", {1, 1, 1})}};
    EXPECT_THAT(refusal(), HasSubstr("instances' attributes differ in count"));
}

TEST_F(Gltf, NamesAllThatItLeavesOut) {
    const std::size_t times = add("SCALAR", {0, 1, 2});
    const std::size_t broken = add("VEC3", std::vector<float>(9, NAN));
    const json sound = root;
    const auto warnings_with = [&](const std::map<std::string, json>& changes) {
        root = sound;
        for (const auto& [pointer, value] : changes) root[json::json_pointer(pointer)] = value;
        return read().warnings;
    };
    const auto names = [](const char* text) { return ElementsAre(EndsWith(text)); };
    EXPECT_THAT(warnings_with({}), ElementsAre());
    EXPECT_THAT(warnings_with({{"/scenes/1/name", "night"}}), names("other scenes: 'night'"));
    EXPECT_THAT(warnings_with({{"/meshes/1", sound["meshes"][0]}}), names("no node of the scene holds: meshes[1]"));
    EXPECT_THAT(warnings_with({{"/meshes/0/primitives/1/mode", 4}}), names("no positions in these meshes: meshes[0]"));
    EXPECT_THAT(warnings_with({{"/meshes/0/primitives/0/mode", 1}}), names("no whole triangle or line: meshes[0]"));
    EXPECT_THAT(warnings_with({{"/meshes/0/primitives/0/attributes/COLOR_1", 0}}), names("attributes: 'COLOR_1'"));
    EXPECT_THAT(warnings_with({{"/meshes/0/primitives/0/attributes/NORMAL", broken}}),
                names("as 0 in these attributes: NORMAL"));
    EXPECT_THAT(warnings_with({{"/materials/0/alphaMode", "blend"}}), names("as OPAQUE: 'blend'"));
    EXPECT_THAT(warnings_with({{"/materials/0/normalTexture/index", 0}, {"/textures/0/name", "basis"}}),
                names("WebP image: 'basis'"));
    EXPECT_THAT(warnings_with({{"/extensions/KHR_materials_variants/variants/0/name", "red"}}),
                names("variants: 'red'"));
    EXPECT_THAT(warnings_with({{"/nodes/1/matrix", {1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}}),
                names("not 0 0 0 1: nodes[1]"));

    const auto animation = [&](const json& target) {
        return json{{"samplers", {{{"input", times}, {"output", 0}}}},
                    {"channels", {{{"sampler", 0}, {"target", target}}}}};
    };
    const json growing = animation({{"node", 1}, {"path", "scale"}});
    EXPECT_THAT(warnings_with({{"/animations", {growing, growing}}}), names("moves the same node: animations[1]"));
    EXPECT_THAT(warnings_with({{"/animations/0", animation({{"node", 1}, {"path", "weights"}})}}),
                names("do not move: nodes[1]"));
    EXPECT_THAT(warnings_with({{"/animations/0", animation({{"path", "pointer"}})},
                               {"/animations/0/channels/0/target/extensions/KHR_animation_pointer/pointer", "/a/b"}}),
                names("do not move: '/a/b'"));
    EXPECT_THAT(warnings_with({{"/animations/0", growing}, {"/animations/0/samplers/0/interpolation", "BEZIER"}}),
                names("no interpolation 'BEZIER'"));
}

}  // namespace
}  // namespace froxel::test
