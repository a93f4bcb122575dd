#include "setup/setup_file.hpp"

#include "setup/loading.hpp"
#include "tests/support/files.hpp"
#include "tests/support/lists.hpp"

namespace froxel::test {
namespace {

Settings reopened(const Path& path, const OptionTexts& options = {}) {
    Settings settings{.input = {.paths = {path}}};
    settings.apply(options);
    expand_setups(settings);
    return settings;
}

TEST(SetupFile, KeepsEverythingAndMovesWithItsFolder) {
    const Folder folder;
    create_directories(folder / "first/maps");
    copy(fixture_path("formats/mesh-binary.ply"), folder / "first/a scan.ply");
    Settings saved{.input = {.paths = {folder / "first/a scan.ply"}}};
    saved.apply({{"sun", "10,20,5"},
                 {"env", (folder / "first/maps/sky.hdr").string()},
                 {"exposure", "3"},
                 {"backend", "cuda"},
                 {"moving", ""}});
    Edits& edits = saved.input.edits;
    edits.lights = {point_light({5648349.1, 2, 3}, HUGE_VAL), point_light({1, 2, 3}, 4)};
    edits.lights[1].type = LightType::rect;
    edits.lights[1].direction = {0, -1, 0};
    edits.lights[1].size = {0.1F, 2};
    edits.materials[0]["base_color"] = {0.1F, 0.2F, 0.3F};
    edits.camera = edits.views["from \"above\""] = look_at({{1, 9, 3}, {0, 0, 0}}, Lens::parallel(4), 0.5, 30);
    write_setup(folder / "first/setup.json", saved, {64, 48});
    rename(folder / "first", folder / "second");

    const Settings opened = reopened(folder / "second/setup.json", {{"exposure", "7"}});
    EXPECT_EQ(opened.look.sun.value().lux, 5);
    EXPECT_EQ(absolute(Path(opened.look.environment.value())), folder / "second/maps/sky.hdr");
    EXPECT_EQ(opened.look.ev100, 7) << "the command line comes first";
    EXPECT_TRUE(opened.look.moves_lights);
    EXPECT_FALSE(opened.binning.backend) << "another machine may lack it";
    EXPECT_EQ(opened.input.edits.views.at("from \"above\"").far, 30);
    const Inputs inputs = load_inputs(opened.input, Purpose::picture);
    const Shot shot = inputs.shot_at(0);
    EXPECT_EQ(*shot.lights, edits.lights);
    EXPECT_EQ(inputs.scene.materials.at(0).inputs.base_color, glm::vec3(0.1F, 0.2F, 0.3F));
    EXPECT_EQ(shot.camera.lens.half_height, 2);
    EXPECT_NEAR(distance(shot.camera.forward(), edits.camera->forward()), 0, 1e-12);
}

TEST(Settings, ATypedValueIsUsedExactlyAndSavedAsText) {
    const Folder folder;
    Settings settings;
    settings.apply({{"exposure", "2.50"}, {"bloom", "0.5"}, {"cap", "8"}});
    settings.set(&LookOptions::bloom, 1.0 / 3);
    settings.set(&LookOptions::sun, SunOption{true, -12.5, 40, 1e5});
    settings.set(&InputOptions::lamp_count, 1'234'567);
    settings.set(&InputOptions::up, glm::dvec3(0, 0, 1));
    settings.set(&BinningOptions::method, nullptr);
    settings.choose(&LookOptions::occlusion, "screen");
    settings.reset(&BinningOptions::cap);
    EXPECT_EQ(settings.look.bloom, 1.0 / 3);
    EXPECT_EQ(settings.binning.cap, 0);

    write_setup(folder / "a.json", settings, {64, 48});
    const OptionTexts saved{{"ao", "screen"},   {"bloom", "0.333333"},      {"exposure", "2.50"}, {"lamps", "1234567"},
                            {"method", "none"}, {"sun", "-12.5,40,100000"}, {"up", "z"}};
    EXPECT_EQ(reopened(folder / "a.json").given, saved);
}

TEST(Settings, ATypedValueIsRefusedAsItsTextWouldBe) {
    EXPECT_EQ(error_of([] { Settings().set(&LookOptions::glow, 1.5); }), "--glow: '1.5' is not a number from 0 to 1");
    EXPECT_EQ(error_of([] { Settings().set(&LookOptions::shadowed_lamps, 61); }),
              error_of([] { Settings().apply({{"shadows", "61"}}); }));
    EXPECT_EQ(error_of([] { Settings().set(&LookOptions::sun, SunOption{true, 0, 91}); }),
              error_of([] { Settings().apply({{"sun", "0,91"}}); }));
}

TEST(Settings, EveryWordOfAChoiceComesBackFromItsValue) {
    for (const Option& option : all_options()) {
        for (const std::string& word : option.words) {
            Settings settings;
            option.parse(settings, word);
            EXPECT_EQ(option.format(settings), word) << option.name;
        }
    }
}

// Stored files depend on these lists, so a change to one is a change of format.
TEST(Settings, EachOptionAffectsWhatItShould) {
    const auto names = [](Affects what) {
        std::string text;
        for (const Option& option : all_options()) text += option_affects(option.name, what) ? " " + option.name : "";
        return text;
    };
    EXPECT_EQ(names(affects_machine), " backend handover device validate cells");
    EXPECT_EQ(names(affects_lists), " grid backend method handover");
    EXPECT_EQ(names(affects_frames), " lights lamps columns camera size frames moving");
    EXPECT_EQ(names(affects_look),
              " convert color clip sun sun-angle env env-rotation env-strength shadows lamp-radius glow material ao "
              "exposure tonemap bloom");
}

TEST(Settings, OnlyTheNameOfAFileIsRenamed) {
    const auto renamed = [](const char* option, const char* text) {
        return with_file_renamed(option, text, [](const std::string& file) { return "../" + file; });
    };
    EXPECT_EQ(renamed("material", "Floor=a.mtlx"), "Floor=../a.mtlx");
    EXPECT_EQ(renamed("lights", "a.csv"), "../a.csv");
    EXPECT_EQ(renamed("lights", "100"), "100");
    EXPECT_EQ(renamed("env", "sky"), "sky");
    EXPECT_EQ(renamed("of-a-later-release", "a.csv"), "a.csv");
}

TEST(SetupFile, AMistakeIsNamed) {
    const Folder folder;
    const auto refusal = [&](const std::string& members) {
        return error_of([&] {
            load_inputs(reopened(folder.write("a.json", R"({"format": "froxel-setup", )" + members + "}")).input,
                        Purpose::picture);
        });
    };
    EXPECT_EQ(refusal(R"("options": {"lamps": 10, "bloom": 0.5})"), "(no error)");
    EXPECT_THAT(refusal(R"("version": 3)"), HasSubstr("a.json: the setup has version 3"));
    EXPECT_THAT(refusal(R"("option": {})"), HasSubstr("'option' is not one of"));
    EXPECT_THAT(refusal(R"("options": {"sunn": "off"})"), HasSubstr("there is no option 'sunn'"));
    EXPECT_THAT(refusal(R"("options": {"ao": "high"})"), HasSubstr("--ao: 'high' is not one of"));
    EXPECT_THAT(refusal(R"("materials": [{"index": 0, "inputs": {"base_color": [1]}}])"), HasSubstr("'base_color'"));
}

}  // namespace
}  // namespace froxel::test
