#include "scene/formats/materialx/materialx.hpp"

#include "scene/formats/images/write.hpp"
#include "tests/support/files.hpp"

namespace froxel::test {
namespace {

using testing::ElementsAre;

class MaterialX : public testing::Test {
protected:
    void SetUp() override { write_png(folder / "my map.png", {1, 1}, std::array{0xff4080ffU}); }

    Path file_of(const std::string& inputs, const std::string& nodes = "", const std::string& root_attributes = "") {
        return folder.write("look.mtlx", "<?xml version=\"1.0\"?>\n<materialx version=\"1.39\" " + root_attributes +
                                             ">\n" + nodes +
                                             R"(<open_pbr_surface name="shader" type="surfaceshader">)" + inputs +
                                             R"(</open_pbr_surface><surfacematerial name="Paint" type="material">
                    <input name="surfaceshader" type="surfaceshader" nodename="shader"/></surfacematerial></materialx>)");
    }
    std::string refusal(const std::string& inputs, const std::string& nodes = "") {
        return error_of([&] { read_materialx(file_of(inputs, nodes)); });
    }

    const Folder folder;
};

TEST_F(MaterialX, ConvertsColoursFromTheNearestColourSpace) {
    const Material material = read_materialx(file_of(R"(
        <input name="base_color" type="color3" value="0.5, 0.4,0.3"/>
        <input name="coat_color" type="color3" value="0.5 0.5 0.5" colorspace="srgb_texture"/>
        <input name="coat_weight" type="float" value=" 7 "/>
        <input name="geometry_opacity" type="float" value="5e-1"/>
        <input name="geometry_thin_walled" type="boolean" value="true"/>)",
                                                     "", R"(colorspace="acescg")"))
                                  .materials.at(0);
    EXPECT_EQ(material.name, "Paint");
    EXPECT_LT(distance(material.inputs.base_color, glm::vec3(0.5788, 0.3880, 0.2823)), 1e-3);
    EXPECT_NEAR(material.inputs.coat_color.g, 0.21404, 1e-5);
    EXPECT_EQ(material.inputs.coat_weight, 1);
    EXPECT_EQ(material.inputs.specular_ior, 1.5);
    EXPECT_NE(material.flags & gpu::material_blended, 0);
    EXPECT_NE(material.flags & gpu::material_thin_walled, 0);
}

TEST_F(MaterialX, FoldsAGraphOfImagesIntoItsInputs) {
    const Scene scene = read_materialx(file_of(R"(
        <input name="base_color" type="color3" nodegraph="graph" output="color"/>
        <input name="specular_roughness" type="float" nodegraph="graph" output="rough"/>
        <input name="geometry_normal" type="vector3" nodegraph="graph" output="normal"/>)",
                                               R"(
        <nodegraph name="graph" fileprefix=".\">
          <input name="picture" type="filename" value="my map.png" colorspace="srgb_texture"/>
          <tiledimage name="tiles" type="color3">
            <input name="file" type="filename" interfacename="picture"/>
            <input name="uvtiling" type="vector2" value="2, 4"/></tiledimage>
          <multiply name="darker" type="color3">
            <input name="in1" type="color3" nodename="tiles"/><input name="in2" type="float" value="0.5"/></multiply>
          <image name="data" type="vector3">
            <input name="file" type="filename" interfacename="picture"/>
            <input name="uaddressmode" type="string" value="mirror"/></image>
          <extract name="green" type="float">
            <input name="in" type="vector3" nodename="data"/><input name="index" type="integer" value="1"/></extract>
          <invert name="inverted" type="float"><input name="in" type="float" nodename="green"/></invert>
          <normalmap name="bumps" type="vector3"><input name="in" type="vector3" nodename="data"/></normalmap>
          <output name="color" type="color3" nodename="darker"/>
          <output name="rough" type="float" nodename="inverted"/>
          <output name="normal" type="vector3" nodename="bumps"/>
        </nodegraph>)"));
    const gpu::MaterialTextures& uses = scene.materials.at(0).textures;
    const auto from = [](const gpu::TextureUse& use) {
        return use.from_texel * glm::vec4(1, 0.25, 0.5, 1) + use.offset;
    };
    EXPECT_EQ(from(uses.base_color), glm::vec3(0.5, 0.125, 0.25));
    EXPECT_EQ(from(uses.specular_roughness).x, 0.75);
    EXPECT_EQ(from(uses.geometry_normal), glm::vec3(1, -0.5, 0));
    EXPECT_EQ(uses.base_color.to_v, glm::vec3(0, 4, -3)) << "the tiles start from the image's bottom";
    EXPECT_TRUE(scene.textures.at(uses.base_color.texture).is_srgb);
    EXPECT_FALSE(scene.textures.at(uses.geometry_normal.texture).is_srgb) << "only colours have a colour space";
    EXPECT_EQ(scene.textures.at(uses.geometry_normal.texture).wrap[0], Wrap::mirror);
}

TEST_F(MaterialX, UndoesOtherCurvesAndDoesWithoutAMissingImage) {
    const Scene scene = read_materialx(file_of(R"(
        <input name="base_color" type="color3" nodename="there"/><input name="coat_color" type="color3" nodename="gone"/>)",
                                               R"(
        <image name="there" type="color3"><input name="file" type="filename" value="my map.png" colorspace="g22_rec709"/></image>
        <image name="gone" type="color3"><input name="file" type="filename" value="gone.png"/></image>)"));
    EXPECT_NEAR(scene.images.at(0).floats.at(0).g, std::pow(128.0 / 255, 2.2), 1e-6);
    EXPECT_EQ(scene.materials[0].textures.coat_color.texture, -1);
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("gone.png")));
}

TEST_F(MaterialX, NamesWhatIsWrong) {
    const std::string connected = R"(<input name="base_weight" type="float" nodename="n"/>)";
    EXPECT_THAT(
        refusal(connected, R"(<noise3d name="n" type="float"/>)"),
        HasSubstr(
            "look.mtlx: <surfacematerial> 'Paint': input 'base_weight': the node <noise3d> 'n' is not supported"));
    EXPECT_THAT(refusal(connected), HasSubstr("there is no nodename 'n'"));
    EXPECT_THAT(refusal(connected, R"(<dot name="n"><input name="in" nodename="n"/></dot>)"), HasSubstr("cycle"));
    EXPECT_THAT(refusal(R"(<input name="base_colour" type="color3" value="1,1,1"/>)"),
                HasSubstr("'base_colour': OpenPBR 1.1 has no such"));
    EXPECT_THAT(refusal(R"(<input name="base_weight" type="float" value="0,5"/>)"), HasSubstr("'0,5' has 2 numbers"));
    EXPECT_THAT(refusal(R"(<input name="base_weight" type="float" value="nan"/>)"), HasSubstr("finite"));
    EXPECT_THAT(refusal("<!-- gr\xfcn -->"), HasSubstr("line 3: this is not UTF-8"));
    EXPECT_THAT(refusal("<input"), HasSubstr("line 3: not XML"));
    const Path other =
        folder.write("other.mtlx", R"(<materialx><standard_surface name="s" type="surfaceshader"/></materialx>)");
    EXPECT_THAT(error_of([&] { read_materialx(other); }), HasSubstr("<standard_surface> 's' is not supported"));
}

TEST_F(MaterialX, ReplacesAllMaterialsOrThoseOfAName) {
    Scene scene{.materials = {default_material(), default_material()}};
    scene.materials[0].name = "Wall paint";
    scene.materials[1].name = "Floor";
    const auto coats = [&] {
        return std::pair(scene.materials.at(0).inputs.coat_weight, scene.materials.at(1).inputs.coat_weight);
    };
    assign_materials(scene, file_of(R"(<input name="coat_weight" type="float" value="0.5"/>)"), std::nullopt);
    EXPECT_EQ(coats(), std::pair(0.5F, 0.5F));
    assign_materials(scene, file_of(""), "Floor");
    EXPECT_EQ(coats(), std::pair(0.5F, 0.0F));
    assign_materials(scene, folder.write("two.mtlx", R"(<materialx><open_pbr_surface name="Other" type="surfaceshader"/>
        <open_pbr_surface name="Wall_paint" type="surfaceshader"><input name="coat_weight" type="float" value="1"/>
        </open_pbr_surface></materialx>)"),
                     std::nullopt);
    EXPECT_EQ(coats(), std::pair(1.0F, 0.0F));
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("none of their names: 'Other'")));
    EXPECT_THAT(error_of([&] { assign_materials(scene, file_of(""), "Roof"); }),
                HasSubstr("no material is named 'Roof'; the scene's have 'Wall paint', 'Floor'"));
}

TEST_F(MaterialX, TilesAnImageByItsSizeInTheWorld) {
    const Scene scene = read_materialx(file_of(R"(<input name="base_color" type="color3" nodename="tiles"/>)", R"(
        <tiledimage name="tiles" type="color3"><input name="file" type="filename" value="my map.png"/>
          <input name="uvoffset" type="vector2" value="0.5, 0"/>
          <input name="realworldimagesize" type="vector2" value="50, 25" unittype="distance" unit="centimeter"/>
          <input name="realworldtilesize" type="vector2" value="5, 5" unittype="distance" unit="meter"/></tiledimage>)"));
    const gpu::TextureUse& use = scene.materials.at(0).textures.base_color;
    EXPECT_LT(distance(use.to_u, glm::vec3(10, 0, -5)), 1e-4);
    EXPECT_LT(distance(use.to_v, glm::vec3(0, 20, -19)), 1e-4);
    EXPECT_THAT(scene.warnings, ElementsAre());
}

TEST_F(MaterialX, HonoursUnitsAndChannels) {
    const gpu::MaterialInputs inputs = read_materialx(file_of(R"(
        <input name="transmission_depth" type="float" value="2" unittype="distance" unit="inch"/>
        <input name="thin_film_thickness" type="float" value="250" unittype="distance" unit="nanometer"/>
        <input name="coat_weight" type="float" nodename="packed" channels="z"/>)",
                                                              R"(
        <constant name="packed" type="vector3"><input name="value" type="vector3" value="0.1, 0.2, 0.3"/></constant>)"))
                                           .materials.at(0)
                                           .inputs;
    EXPECT_FLOAT_EQ(inputs.transmission_depth, 0.0508F);
    EXPECT_FLOAT_EQ(inputs.thin_film_thickness, 0.25F);
    EXPECT_FLOAT_EQ(inputs.coat_weight, 0.3F);
    EXPECT_THAT(refusal(R"(<input name="subsurface_radius" type="float" value="1" unit="cubit"/>)"),
                HasSubstr("no unit 'cubit'"));
}

TEST_F(MaterialX, NamesAllThatItLeavesOut) {
    const Scene scene = read_materialx(folder.write("a.mtlx", R"(<materialx><xi:include href="more.mtlx"/>
        <image name="map" type="color3"><input name="file" type="filename" value="my map.png"/>
          <input name="layer" type="string" value="diffuse"/><input name="framerange" type="string" value=""/>
          <input name="uaddressmode" type="string" value="constant"/></image>
        <displacement name="bumps" type="displacementshader"/>
        <open_pbr_surface name="front" type="surfaceshader"><input name="base_color" type="color3" nodename="map"/></open_pbr_surface>
        <open_pbr_surface name="spare" type="surfaceshader"/>
        <surfacematerial name="Brick" type="material"><input name="surfaceshader" nodename="front"/>
          <input name="displacementshader" nodename="bumps"/></surfacematerial>
        <look name="evening"/></materialx>)"));
    EXPECT_THAT(scene.warnings,
                ElementsAre(testing::EndsWith(
                                "inputs: 'displacementshader' of <surfacematerial> 'Brick', 'layer' of <image> 'map'"),
                            HasSubstr("'constant' as 'clamp' in these nodes: <image> 'map'"),
                            HasSubstr("<look> 'evening', <open_pbr_surface> 'spare', the include of 'more.mtlx'")));
}

}  // namespace
}  // namespace froxel::test
