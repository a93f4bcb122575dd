// Each failure gives one message and leaves no file.
#include "tests/cli/program.hpp"

namespace froxel::test {
namespace {

TEST_F(Program, MissingFile) {
    expect_failure("build gone.csv -o out.npz", 1, "gone.csv: cannot read: No such file");
    expect_failure("render gone.glb -o out.png", 1, "gone.glb: cannot read: No such file");
    expect_failure("build lights.csv --camera gone.json -o out.npz", 1, "gone.json: cannot read");
    expect_failure("verify gone.npz", 1, "gone.npz: cannot open");
    expect_failure("build lights.csv -o gone/out.npz", 1, "gone/out.npz: cannot write");
    expect_failure("render -o gone/out.png", 1, "gone/out.png: cannot write");
}

TEST_F(Program, MalformedInput) {
    folder.write("bad.csv", "x,y,z,range\n0,0,0,1\n0,0,zero,1\n");
    folder.write("bad.glb", "glTF");
    folder.write("model.fbx", "");
    expect_failure("build bad.csv -o out.npz", 1, "bad.csv: row 3: column 'z'");
    expect_failure("render --lights bad.csv -o out.png", 1, "bad.csv: row 3: column 'z'");
    expect_failure("inspect bad.glb", 1, "bad.glb: ");
    expect_failure("inspect model.fbx", 1, "model.fbx: .fbx files are not read; convert it to glTF");
    expect_failure("build lights.csv --frames 3:9 -o out.npz", 1, "the input has 1 frame");
}

TEST_F(Program, AbsentGpu) {
    expect_failure("build lights.csv --backend cuda -o out.npz", 1, "cannot use cuda", without_gpus);
    expect_failure("render --backend cuda -o out.png", 1, "cannot use cuda", without_gpus);
    expect_failure("render --backend cuda -o out.png", 1, "cannot use cuda", "CUDA_VISIBLE_DEVICES=");
    expect_failure("build lights.csv --backend vulkan -o out.npz", 1, "Vulkan", without_gpus);
    expect_failure("render -o out.png", 1, "Vulkan", without_gpus);
    expect_failure("render --device 'no such card' -o out.png", 1, "no GPU matches");
    expect_failure("view", 1, "cannot open a display", without_gpus);
}

TEST_F(Program, ImpossibleGrid) {
    expect_failure("build lights.csv --grid 0x9x24 -o out.npz", 2, "has no cells");
    expect_failure("build lights.csv --grid 16x9 -o out.npz", 2, "is not a grid");
    expect_failure("render --grid 4096x4096x4096 -o out.png", 2, "past the limit");
    expect_failure("build lights.csv --grid 1px,64 -o out.npz", 1, "past the limit");
}

TEST_F(Program, WrongUsage) {
    expect_failure("", 2, "name a command");
    expect_failure("build lights.csv", 2, "--output is required");
    expect_failure("build lights.csv -o lights.csv", 2, ".npz");
    expect_failure("build lights.csv --method zbin -o out.npz", 2, "cannot be saved");
    expect_failure("render -o out.jpg", 2, ".png, .exr or .npy");
    expect_failure("render --size 0x0 -o out.png", 2, "no pixels");
    expect_failure("render --lights 10.000 -o out.png", 2, "whole number");
    expect_failure("render --cap 8 -o out.png", 2, "fixed stride");
    expect_failure("render --backend metal -o out.png", 2, "auto, cuda, vulkan, cpu");
}

TEST_F(Program, FailedWriteKeepsTheOlderFile) {
    folder.write("out.npz", "older");
    folder.write("out.npy", "older");
    expect_failure("build lights.csv --backend cpu --grid 60x34x64 -o out.npz", 1, "out.npz: cannot write",
                   "ulimit -f 64;");
    EXPECT_EQ(read_file(folder / "out.npz"), "older");
    expect_failure("render out.npy -o out.npy", 2, "is an input too");
}

}  // namespace
}  // namespace froxel::test
