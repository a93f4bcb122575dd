#include "scene/formats/read_scene.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "scene/formats/images/decode.hpp"
#include "scene/formats/images/write.hpp"
#include "tests/support/gltf.hpp"

namespace froxel::test {
namespace {

using testing::ElementsAre;

auto is_at(const glm::vec3& position) { return testing::Field(&CloudPoint::position, position); }

TEST_F(Gltf, PlacesMeshesThroughTheirParents) {
    const Scene scene = read();
    EXPECT_EQ(scene.triangle_count(), 1);
    EXPECT_EQ(scene.bounds().high, glm::dvec3(12, 4, 0));
}

TEST_F(Gltf, ReadsLightsAndCameras) {
    root["extensions"]["KHR_lights_punctual"]["lights"] = json::parse(R"([
        {"type": "point", "intensity": 5}, {"type": "spot", "range": 3, "spot": {"outerConeAngle": 0.5}}, {"type": "directional", "color": [1, 0, 0]}])");
    root["cameras"] = json::parse(R"([{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.5}}])");
    for (const int light : {0, 1, 1, 2}) {
        root["nodes"][0]["children"].push_back(root["nodes"].size());
        root["nodes"].push_back(
            {{"rotation", {0, 1, 0, 0}}, {"extensions", {{"KHR_lights_punctual", {{"light", light}}}}}});
    }
    root["nodes"].back()["camera"] = 0;
    const Scene scene = read();
    ASSERT_EQ(scene.lights.size(), 3) << "two nodes that share a light are two lights";
    EXPECT_EQ(scene.lights[0], (Light{.position = {10, 0, 0}, .range = HUGE_VAL, .intensity_candela = 5}));
    EXPECT_EQ(scene.lights[1].direction, glm::vec3(0, 0, 1));
    EXPECT_NEAR(scene.lights[1].outer_degrees, 28.648, 1e-3);
    EXPECT_EQ(scene.distant_lights.at(0).toward, glm::dvec3(0, 0, -1));
    EXPECT_EQ(scene.cameras.at(0).forward(), glm::dvec3(0, 0, 1));
    EXPECT_DOUBLE_EQ(scene.cameras[0].lens.half_height, std::tan(0.5));
}

TEST_F(Gltf, ReadsTexturesAndDoesWithoutMissingOnes) {
    write_png(folder / "red.png", {1, 1}, std::array{0x800000ffU});
    root["images"] = json::parse(R"([{"uri": ".\\red.png"}, {"uri": "gone.png"}])");
    root["textures"] = json::parse(R"([{"source": 0}, {"source": 1}])");
    root["materials"] =
        json::parse(R"([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "normalTexture": {"index": 1}}])");
    const Scene scene = read();
    const Texture& texture = scene.textures.at(scene.materials[0].textures.base_color.texture);
    EXPECT_TRUE(texture.is_srgb);
    EXPECT_THAT(scene.images.at(texture.image).rgba, ElementsAre(255, 0, 0, 128));
    EXPECT_EQ(scene.materials[0].textures.geometry_normal.texture, -1);
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("gone.png")));
}

TEST_F(Gltf, MapsMaterialExtensionsOntoOpenPbr) {
    write_png(folder / "map.png", {1, 1}, std::array{0xffffffffU});
    root["images"] = json::parse(R"([{"uri": "map.png"}])");
    root["textures"] = json::parse(R"([{"source": 0}])");
    root["materials"] = json::parse(R"([{"name": "all", "extensions": {
        "KHR_materials_clearcoat": {"clearcoatFactor": 0.5, "clearcoatRoughnessTexture": {"index": 0, "texCoord": 1},
                                    "clearcoatRoughnessFactor": 0.25},
        "KHR_materials_sheen": {"sheenColorFactor": [0, 0.5, 0]},
        "KHR_materials_anisotropy": {"anisotropyStrength": 0.5, "anisotropyRotation": 1.5707963},
        "KHR_materials_iridescence": {"iridescenceFactor": 1, "iridescenceThicknessTexture": {"index": 0}},
        "KHR_materials_transmission": {"transmissionFactor": 1},
        "KHR_materials_volume": {"thicknessFactor": 2, "attenuationDistance": 3, "attenuationColor": [1, 0.5, 0]},
        "KHR_materials_dispersion": {"dispersion": 0.4}}},
      {"extensions": {"KHR_materials_pbrSpecularGlossiness": {"glossinessFactor": 0.75, "diffuseFactor": [0, 0, 1, 1]},
                      "KHR_materials_transmission": {"transmissionFactor": 1}}}])");
    const Scene scene = read();
    const Material& all = scene.materials[0];
    EXPECT_EQ(all.name, "all");
    EXPECT_EQ(lobes_of(all), gpu::lobe_metal | gpu::lobe_coat | gpu::lobe_fuzz | gpu::lobe_anisotropy |
                                 gpu::lobe_thin_film | gpu::lobe_transmission);
    const auto from = [](const gpu::TextureUse& use, const glm::vec4& texel) {
        return (use.from_texel * texel + use.offset).x;
    };
    EXPECT_EQ(all.textures.coat_roughness.uv_set, 1);
    EXPECT_FLOAT_EQ(from(all.textures.coat_roughness, {9, 1, 9, 9}), 0.25);
    EXPECT_FLOAT_EQ(from(all.textures.thin_film_thickness, {9, 0.5, 9, 9}), 0.25) << "micrometres";
    EXPECT_NEAR(all.inputs.geometry_tangent.y, 1, 1e-6);
    EXPECT_EQ(all.inputs.transmission_color, glm::vec3(1, 0.5, 0));
    EXPECT_FLOAT_EQ(all.inputs.transmission_dispersion_abbe_number / all.inputs.transmission_dispersion_scale, 50);
    EXPECT_EQ(all.flags & gpu::material_thin_walled, 0);

    const Material& glossy = scene.materials[1];
    EXPECT_EQ(glossy.inputs.specular_roughness, 0.25);
    EXPECT_EQ(glossy.inputs.base_metalness, 0);
    EXPECT_NE(glossy.flags & gpu::material_thin_walled, 0) << "transmission with no volume";
}

TEST_F(Gltf, DecodesDataUris) {
    root["buffers"][0]["uri"] = "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAEAAAAAA";
    EXPECT_THAT(std::get<Mesh>(read().geometries.at(0)).positions, testing::ElementsAreArray(corners));
}

TEST_F(Gltf, DecodesMeshopt) {
    std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(3, 12));
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), corners.data(), 3, 12));
    set_buffer(packed.data(), packed.size());
    root["bufferViews"][0]["extensions"]["KHR_meshopt_compression"] = {
        {"buffer", 0}, {"byteLength", packed.size()}, {"byteStride", 12}, {"count", 3}, {"mode", "ATTRIBUTES"}};
    EXPECT_THAT(std::get<Mesh>(read().geometries.at(0)).positions, testing::ElementsAreArray(corners));
}

TEST_F(Gltf, DecodesDraco) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int attribute = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(0), corners.data(), &corners[1], &corners[2]);
    draco::EncoderBuffer packed;
    ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
    set_buffer(packed.data(), packed.size());
    root["accessors"][0].erase("bufferView");
    root["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"] = {
        {"bufferView", 0}, {"attributes", {{"POSITION", 0}}}};
    EXPECT_THAT(std::get<Mesh>(read().geometries.at(0)).positions, testing::UnorderedElementsAreArray(corners));
}

TEST_F(Gltf, BadFilesNameThePlace) {
    const auto refusal_with = [this](const char* pointer, const json& value) {
        const json sound = root;
        root[json::json_pointer(pointer)] = value;
        const std::string message = refusal();
        root = sound;
        return message;
    };
    EXPECT_THAT(refusal_with("/accessors/0/count", 4'000'000'000),
                HasSubstr("accessors[0]: it reaches past its buffer view"));
    EXPECT_THAT(refusal_with("/bufferViews/0/byteOffset", 4), HasSubstr("bufferViews[0]: it reaches past"));
    EXPECT_THAT(refusal_with("/nodes/1/children", json::array({0})), HasSubstr("nodes[0]: it is its own ancestor"));
    EXPECT_THAT(refusal_with("/nodes/1/mesh", 5), HasSubstr("there is no meshes[5]"));
    EXPECT_THAT(refusal_with("/buffers/0/uri", "https://example.invalid/a.bin"), HasSubstr("only files are read"));
    EXPECT_THAT(refusal_with("/buffers/0/uri", "gone.bin"), HasSubstr("gone.bin"));
    EXPECT_THAT(refusal_with("/extensionsRequired", json::array({"KHR_texture_basisu"})),
                HasSubstr("KHR_texture_basisu"));
}

TEST_F(Gltf, AnyOneWrongValueIsReadOrRefused) {
    root = json::parse(read_file(fixture_path("formats/posed.gltf")));
    const json sound = root;
    const json flat = sound.flatten();
    int refused = 0;
    for (const auto& [pointer, value] : flat.items()) {
        for (const json& wrong : {json(-1), json(1e30), json(7), json("text"), json(), json::array(), json::object()}) {
            root = sound;
            root[json::json_pointer(pointer)] = wrong;
            const std::string message = refusal();
            refused += message == "(no error)" ? 0 : 1;
            EXPECT_TRUE(message == "(no error)" || message.starts_with((folder / "scene.gltf").string())) << message;
        }
    }
    EXPECT_GT(refused, 50);
}

TEST_F(Gltf, ReadsSparseAccessorsPointsLinesAndKeyframes) {
    const Scene scene = read_scene(fixture_path("formats/moving.glb"));
    EXPECT_EQ(scene.triangle_count(), 1);
    EXPECT_THAT(std::get<PointCloud>(scene.geometries.at(1)).points,
                testing::UnorderedElementsAre(is_at({0, 0, 0}), is_at({1, 0, 0}), is_at({0, 1, 0})));
    EXPECT_TRUE(std::get<Mesh>(scene.geometries.at(2)).stands_for_lines);
    EXPECT_EQ(scene.animation.duration_seconds(), 1);
    const Moment moment = moment_of(scene, 0.5);
    EXPECT_EQ(moment.lights.at(0).position, glm::dvec3(1.5, 0, 1));
    EXPECT_EQ(moment.instances.at(0).second[3], glm::dvec4(1.5, 0, 0, 1));
    EXPECT_EQ(moment.cameras.at(0).position, scene.cameras.at(0).position);
}

TEST_F(Gltf, AddsAnRtcCentreInDoublesAndHidesInvisibleNodes) {
    root["extensions"]["CESIUM_RTC"]["center"] = {5648349.125, 0, 0};
    EXPECT_EQ(read().bounds().low.x, 5648359.125);
    root["nodes"][0]["extensions"]["KHR_node_visibility"]["visible"] = false;
    EXPECT_EQ(read().triangle_count(), 0);
}

}  // namespace
}  // namespace froxel::test
