#pragma once

#include "tests/support/files.hpp"

namespace froxel::test {

struct Outcome {
    int status = -1;
    std::string out;
    std::string err;
};

/// Runs the real program in a folder of its own, which holds lights.csv and camera.json.
class Program : public testing::Test {
protected:
    void SetUp() override;

    /// `before` is shell text, such as a variable to set.
    [[nodiscard]] Outcome run(const std::string& arguments, const std::string& before = "") const;
    /// Expects success, and returns standard output.
    std::string succeed(const std::string& arguments, const std::string& before = "") const;
    /// Expects the status, one line on standard error that holds `cause`, and no new file.
    void expect_failure(const std::string& arguments, int status, const std::string& cause,
                        const std::string& before = "") const;

    const Folder folder;
};

/// Shell text under which the device breaks once a file exists; see tests/support/faults.cpp.
std::string with_fault(const std::string& kind, const Path& trigger);

inline constexpr const char* without_gpus = "CUDA_VISIBLE_DEVICES= VK_DRIVER_FILES=/nowhere DISPLAY= WAYLAND_DISPLAY=";

}  // namespace froxel::test
