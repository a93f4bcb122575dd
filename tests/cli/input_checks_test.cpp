// Input that could give a wrong answer in silence gets a warning or an error, whichever command it is given to.
#include <format>
#include <glm/gtc/type_ptr.hpp>

#include "base/npy.hpp"
#include "scene/captures/capture.hpp"
#include "scene/lights/light_table.hpp"
#include "tests/cli/program.hpp"
#include "tests/support/las.hpp"
#include "tests/support/lists.hpp"

namespace froxel::test {
namespace {

class Doubts : public Program {
protected:
    // Saves correct lists as another engine would, after `spoil` has changed their description.
    void write_engine_frame(const std::function<void(glm::dmat4& view, GridEdges& edges)>& spoil) const {
        const Lights lights{point_light({30, 1, 0}, 2), point_light({32, 3, -4}, 1)};
        const FroxelGrid grid = grid_of(look_at({{30, 2, 12}, {31, 0, 0}}, Lens::perspective(60), 0.5, 50), "8x8x8");
        const LightLists lists = bin(*make_cpu_binner(), grid, lights);
        EngineMatrices matrices = matrices_of(grid.camera(), grid.picture());
        GridEdges edges = grid.edges();
        spoil(matrices.view_from_world, edges);
        remove(folder / "engine.npz");
        ZipWriter zip(folder / "engine.npz");
        const auto add = [&](const std::string& name, std::string_view type, const auto& values) {
            zip.add(zip_member(name + ".npy",
                               format_npy(type, std::array{values.size()}, std::as_bytes(std::span(values)))));
        };
        zip.add(zip_member("lights.npy", format_light_npy(lights)));
        add("view", "'<f8'", std::span(value_ptr(matrices.view_from_world), 16));
        add("projection", "'<f8'", std::span(value_ptr(matrices.clip_from_view), 16));
        add("x_edges", "'<f8'", edges.x);
        add("y_edges", "'<f8'", edges.y);
        add("depths", "'<f8'", edges.depths);
        add("offsets", "'<u4'", lists.offsets);
        add("indices", "'<u4'", lists.indices);
        zip.finish();
    }
};

TEST_F(Doubts, VerifyFailsWhereNothingTouchesTheGridAndSaysWhy) {
    write_engine_frame([](glm::dmat4& /*view*/, GridEdges& /*edges*/) {});
    succeed("verify engine.npz");
    write_engine_frame([](glm::dmat4& /*view*/, GridEdges& edges) {
        edges.depths.front() = 0;
        edges.depths.back() = HUGE_VAL;
    });
    succeed("verify engine.npz");
    write_engine_frame([](glm::dmat4& /*view*/, GridEdges& edges) { edges.x.back() = 1920; });
    expect_failure("verify engine.npz", 1, "not pixels");
    write_engine_frame([](glm::dmat4& view, GridEdges& /*edges*/) { view = inverse(view); });
    expect_failure("verify engine.npz", 1, "the inverse of its 'view'");
    for (const double first : {0.0, 0.01}) {
        write_engine_frame([&](glm::dmat4& /*view*/, GridEdges& edges) {
            for (std::size_t i = 0; i < edges.depths.size(); ++i) edges.depths[i] = std::max(first, double(i) / 8);
        });
        expect_failure("verify engine.npz", 1, "run from 0 to 1");
    }
    folder.write("away.json", R"({"position": [0, 4, 9], "target": [0, 4, 20]})");
    succeed("build lights.csv away.json -o away.npz");
    expect_failure("verify away.npz", 1, "no light touches the grid in any frame");
}

TEST_F(Doubts, VerifysFiguresAgreeWhereALightGrazesACell) {
    // It reaches into the far cell by less than the reference holds a binner to.
    const Lights lights{point_light({0, 0, -6}, 4.0001)};
    const FroxelGrid grid = grid_of(look_at({}, Lens::perspective(60), 1, 100), "1x1x2");
    CaptureWriter writer(folder / "graze.npz", {.picture = grid.picture()});
    writer.add(writer.pack(0, grid.camera(), grid, lights, {.offsets = {0, 1, 1}, .indices = {0}}));
    writer.finish();
    EXPECT_THAT(succeed("verify graze.npz"), HasSubstr("missed 0, surplus 0, out of order 0, listed/touching 1.0000"));
}

TEST_F(Doubts, ACaptureFarFromTheOriginKeepsItsCamerasExactPosition) {
    const glm::dvec3 eye(89999999999.89697, 90000000001.30173, 90000000000.13904);
    folder.write("far.json", std::format(R"({{"position": [{}, {}, {}], "target": [9.001e10, 9.009e10, 9.003e10],
                                             "near": 0.0002, "far": 100}})",
                                         eye.x, eye.y, eye.z));
    std::string table = "x,y,z,range\n";
    for (int i = 0; i < 200; ++i)
        table += std::format("{},{},{},2e-5\n", eye.x + 2e-5 * (i % 20), eye.y + 3e-4, eye.z + 3e-5 * (i % 11));
    folder.write("far.csv", table);
    succeed("build far.csv far.json --grid 16x9x24 -o far.npz");
    EXPECT_EQ(CaptureReader(folder / "far.npz").cameras().front().position, eye);
    EXPECT_THAT(succeed("verify far.npz"), HasSubstr("missed 0"));
}

TEST_F(Doubts, UnboundedLightsWithNoSceneNeedAFar) {
    folder.write("endless.csv", "x,y,z,range\n0,0,0,inf\n");
    folder.write("open.json", R"({"position": [0, 0, 5], "target": [0, 0, 0]})");
    folder.write("wall.obj", "v 0 0 -20\nv 1 0 -20\nv 0 1 -20\nf 1 2 3\n");
    expect_failure("build endless.csv open.json -o out.npz", 1, "needs a 'far'");
    succeed("build endless.csv camera.json -o out.npz");
    succeed("build endless.csv open.json wall.obj -o out.npz");
    succeed("build out.npz -o again.npz");
    EXPECT_EQ(CaptureReader(folder / "again.npz").cameras().front().far, 25);
}

TEST_F(Doubts, ATableInMetresIsBroughtToAScanInFeet) {
    folder.write("scan.las", LasFile::tile({1000, 2000, 10}, {{3076, 9002}}).bytes());
    folder.write("metres.csv", "x (m),y (m),z (m),range\n304.8,609.6,3.048,0.6096\n");
    succeed("build metres.csv scan.las -o out.npz");
    const Light light = CaptureReader(folder / "out.npz").lights(0)->at(0);
    EXPECT_LT(distance(glm::dvec4(light.position, light.range), glm::dvec4(1000, 2000, 10, 2)), 1e-9);
    succeed("verify out.npz");
    folder.write("floor.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 3 2\n");
    folder.write("mm.csv", "x (mm),y,z,range\n0,1000,0,2000\n");
    succeed("build floor.obj mm.csv -o out.npz");
    EXPECT_EQ(CaptureReader(folder / "out.npz").lights(0)->at(0).position.y, 1) << "a model with no unit is in metres";
}

TEST_F(Doubts, EveryCommandGivesTheSameWarnings) {
    folder.write("odd.csv", "x,y,z,range,outer_angle_deg\n0,0,0,1,30\n");
    folder.write("away.json", R"({"position": [0, 4, 9], "target": [0, 4, 20], "upp": [0, 0, 1]})");
    for (const std::string command : {"build -o out.npz", "render --size 8x8 -o out.png",
                                      "bench --quick --backend cpu --method froxel --no-shading --samples 1"}) {
        const Outcome outcome = run(command + " odd.csv camera.json away.json");
        EXPECT_EQ(outcome.status, 0) << command;
        for (const char* warning : {"'outer_angle_deg'", "camera.json: not used", "'upp'", "the camera sees no light"})
            EXPECT_THAT(outcome.err, HasSubstr(warning)) << command;
    }
    folder.write("mesh.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    EXPECT_THAT(run("build mesh.obj lights.csv --clip :,:,:0 -o out.npz").err,
                HasSubstr("mesh.obj: --clip cuts only points"));
    EXPECT_THAT(run("build lights.csv --color height -o out.npz").err, HasSubstr("for point clouds"));
    folder.write("bare.csv", "0,1,0,3\n2,1,-1,2\n");
    expect_failure("build bare.csv camera.json -o bare.npz", 1, "no header row names the columns x, y, z and range");
}

TEST_F(Doubts, LightsAreScatteredOverTheFloorOfLightsAlone) {
    EXPECT_THAT(succeed("render lights.csv --lights 20 --size 8x8 -o out.png"), HasSubstr("23 lights"));
}

TEST_F(Doubts, TextThatIsNotUtf8IsCalledThat) {
    folder.write("a.csv", "x,y,z,range,outer_angle (\xb0)\n0,0,0,1,\n");
    folder.write("b.csv", "x,y,z,range,name\n0,0,0,1,caf\xe9\n");
    folder.write("c.xyz",
                 "1 2 3\n4\xa0"
                 "5 6\n");
    folder.write("d.json",
                 "{\"position\": [0, 0, 1], \"target\": [0, 0, 0], \"name\": \"S\xfc"
                 "d\"}");
    folder.write("e.json",
                 "{\"format\": \"froxel-setup\", \"files\": [\"S\xfc"
                 "d.obj\"]}");
    folder.write("f.json", std::string("\xff\xfe{\0}\0", 6));
    folder.write("g.txt", std::string("\xff\xfe"
                                      "1\0 \0",
                                      6));
    for (const std::string name : {"a.csv", "b.csv", "c.xyz", "d.json", "e.json", "f.json", "g.txt"})
        expect_failure("inspect " + name, 1, "this is not UTF-8 text");
}

}  // namespace
}  // namespace froxel::test
