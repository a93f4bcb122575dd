// Each limit of docs/limits.md. The program runs with a second of processor time and a gigabyte, past which the kernel
// stops it, so a busy machine changes nothing.
#include <format>
#include <fstream>

#include "base/npy.hpp"
#include "base/text/json.hpp"
#include "tests/cli/program.hpp"
#include "tests/support/las.hpp"

namespace froxel::test {
namespace {

using nlohmann::json;

#ifdef __SANITIZE_ADDRESS__
constexpr const char* budget = "";
#else
// It runs on one core, so that the spinning of idle threads does not count.
constexpr const char* budget = "ulimit -t 1; ulimit -d 1000000; taskset -c \"$(taskset -cp $$ | grep -o '[0-9]*$')\"";
#endif

class StatedLimits : public Program {
protected:
    void expect_refused(const std::string& arguments, int status, const std::string& limit) const {
        expect_failure(arguments, status, limit, std::string("export ") + without_gpus + "; " + budget);
    }
    void expect_not_built(const std::string& arguments, int status, const std::string& limit) const {
        expect_refused("build --backend cpu -o out.npz " + arguments, status, limit);
    }

    // The rest of the file is a hole, which takes no room.
    void write_sparse(const Path& name, const std::string& start, std::uint64_t bytes) const {
        resize_file(folder.write(name, start), bytes);
    }

    void write_repeated(const Path& name, const std::string& head, const std::string& each, std::size_t count,
                        const std::string& tail = "") const {
        constexpr std::size_t block = 4096;
        std::string text;
        for (std::size_t i = 0; i < block; ++i) text += each;
        std::ofstream file(folder / name);
        file << head;
        for (std::size_t done = 0; done < count; done += block)
            file << std::string_view(text).substr(0, each.size() * std::min(block, count - done));
        file << tail;
    }

    // A triangle of zeros, and whatever `patch` adds.
    void write_gltf(const json& patch) const {
        json root = json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "buffers": [{"uri": "zeros.bin"}],
            "bufferViews": [{"buffer": 0, "byteLength": 60000000}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
                          {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4194305}]})");
        root.merge_patch(patch);
        write_sparse("zeros.bin", "", 60'000'000);
        folder.write("a.gltf", root.dump());
    }
};

TEST_F(StatedLimits, Lights) {
    expect_not_built("--lights 67108864", 2, "from 0 to 67108863");
    write_sparse("many.npy", npy_header("'<f4'", std::array<std::size_t, 2>{1 << 26, 4}),
                 (std::uint64_t{16} << 26) + 128);
    expect_not_built("many.npy", 1, "past the limit of 67108863");
    write_repeated("many.csv", "x,y,z,range\n", "0,0,0,1\n", 1 << 26);
    expect_not_built("many.csv", 1, "past the limit of 67108863");
}

TEST_F(StatedLimits, Pairs) {
    for (const std::string row : {"0,0,0,inf,,,,\n", "0,0,0,20,,,,\n", "0,4,9,inf,0,-4,-9,25\n"}) {
        write_repeated("wide.csv", "x,y,z,range,dx,dy,dz,outer_angle\n", row, 200'000);
        expect_not_built("wide.csv camera.json", 1, "past the limit of 2147483648");
    }
}

TEST_F(StatedLimits, GridsAndPictures) {
    expect_not_built("lights.csv --grid 4097x1x1", 2, "past the limit of 4096");
    expect_not_built("lights.csv --grid 1x513x512", 2, "past the limit of 262144");
    expect_not_built("lights.csv --grid 257x512x512", 2, "past the limit of 67108864");
    expect_not_built("lights.csv --size 16385x16", 2, "from 0 to 16384");
}

TEST_F(StatedLimits, Coordinates) {
    folder.write("far.csv", "x,y,z,range\n1.1e11,0,0,1\n");
    folder.write("far.json", R"({"position": [0, 0, 1.1e11], "target": [0, 0, 0]})");
    folder.write("far.xyz", "1.1e11 0 0\n1.2e11 0 0\n");
    for (const char* name : {"far.csv", "far.json", "far.xyz"}) expect_not_built(name, 1, "1e+11");
}

TEST_F(StatedLimits, Frames) {
    expect_not_built("lights.csv --frames 0:1000001", 2, "from 0 to 1000000");
    folder.write("long.csv", "frame,x,y,z,range\n1000000,0,0,0,1\n");
    expect_not_built("long.csv", 1, "from 0 to 999999");
    const std::string camera = R"({"position": [0, 4, 9], "target": [0, 0, 0]})";
    write_repeated("long.json", "[", camera + ",\n", 1'000'000, camera + "]");
    expect_not_built("lights.csv long.json", 1, "its 1000001 cameras are past the limit of 1000000");
}

TEST_F(StatedLimits, FilesAndTheirPoints) {
    write_sparse("huge.ply", "ply\n", (std::uint64_t{64} << 30) + 1);
    expect_not_built("huge.ply", 1, "past the limit of 64 GiB");
    std::string las = LasFile::tile({0, 0, 0}).bytes();
    las[110] = '\x80';
    write_sparse("many.las", las, std::uint64_t{41} << 30);
    expect_not_built("many.las", 1, "past the limit of 2147483648");
    folder.write("many.ply", "ply\nformat ascii 1.0\nelement vertex 2147483649\nproperty float x\nend_header\n");
    expect_not_built("many.ply", 1, "0 to 2147483648");
}

TEST_F(StatedLimits, Text) {
    write_repeated("wide.csv", "x,y,z,range\n0,0,0,1", ",", 16384);
    expect_not_built("wide.csv", 1, "past the limit of 16384");
    write_repeated("deep.json", R"({"format": "froxel-setup", "views": )", "[", 1'000'000);
    expect_not_built("deep.json", 1, "past the limit of 200");
}

TEST_F(StatedLimits, Meshes) {
    write_repeated("round.obj", "v 0 0 0\nf", " 1", 4097);
    expect_not_built("round.obj", 1, "past the limit of 4096 corners");
    std::string text = "v 0 0 0\n";
    for (int i = 0; i <= 65536; ++i) text += std::format("usemtl {}\nf 1 1 1\n", i);
    folder.write("gaudy.obj", text);
    expect_not_built("gaudy.obj", 1, "past the limit of 65536");
    write_gltf(json::parse(
        R"({"nodes": [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}}]})"));
    expect_not_built("a.gltf", 1, "past the limit of 4194304 instances");
    write_gltf(json::parse(
        R"({"nodes": [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 300000},
                      {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 50000}]})"));
    expect_refused("render a.gltf -o out.png", 1, "triangles or points, past the limit of");
}

TEST_F(StatedLimits, Images) {
    folder.write("wide.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 32769\n");
    expect_refused("render lights.csv --env wide.hdr -o out.png", 1, "past the limit of 32768");
}

TEST_F(StatedLimits, DirectionalLightsAndShadows) {
    json patch{{"extensions", {{"KHR_lights_punctual", {{"lights", {{{"type", "directional"}}}}}}}},
               {"nodes", {{{"mesh", 0}}}}};
    for (int i = 1; i <= 31; ++i) {
        patch["nodes"].push_back({{"extensions", {{"KHR_lights_punctual", {{"light", 0}}}}}});
        patch["nodes"][0]["children"].push_back(i);
    }
    write_gltf(patch);
    expect_refused("render a.gltf -o out.png", 1, "31 directional lights are past the limit of 30");
    expect_refused("render --shadows 61 -o out.png", 2, "from 0 to 60");
    write_repeated("marked.csv", "x,y,z,range,shadow\n", "0,1,0,3,1\n", 61);
    const Outcome outcome = run("render marked.csv --size 8x8 --shadows 0 -o out.png");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("61 lights are marked to cast shadows, past the limit of 60"));
}

}  // namespace
}  // namespace froxel::test
