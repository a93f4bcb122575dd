#include "tests/cli/program.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <format>

namespace froxel::test {

std::string with_fault(const std::string& kind, const Path& trigger) {
    // AddressSanitizer would otherwise insist on being loaded first.
    return std::format(
        "ASAN_OPTIONS=\"$ASAN_OPTIONS:verify_asan_link_order=0\" LD_PRELOAD={} FROXEL_FAULT={} FROXEL_FAULT_FILE={} ",
        shell_word(program_path().parent_path() / "libfaults.so"), kind, shell_word(trigger));
}

void Program::SetUp() {
    folder.write("lights.csv", "x,y,z,range,dx,dy,dz,outer_angle\n0,1,0,3\n2,1,-1,2\n-2,2,0,5,0,-1,0,40\n");
    folder.write("camera.json", R"({"position": [0, 4, 9], "target": [0, 0, 0], "fov_y": 50, "near": 0.1, "far": 40})");
}

Outcome Program::run(const std::string& arguments, const std::string& before) const {
    const Folder logs;
    const std::string command =
        std::format("cd {} && {} {} {} > {} 2> {}", shell_word(folder.path()), before, shell_word(program_path()),
                    arguments, shell_word(logs / "out"), shell_word(logs / "err"));
    const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor): as a user runs it
    return {WEXITSTATUS(status), read_file(logs / "out"), read_file(logs / "err")};
}

std::string Program::succeed(const std::string& arguments, const std::string& before) const {
    const Outcome outcome = run(arguments, before);
    EXPECT_EQ(outcome.status, 0) << arguments << '\n' << outcome.err;
    return outcome.out;
}

void Program::expect_failure(const std::string& arguments, int status, const std::string& cause,
                             const std::string& before) const {
    SCOPED_TRACE(arguments);
    const auto names = folder.names();
    const Outcome outcome = run(arguments, before);
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    EXPECT_EQ(folder.names(), names);
}

}  // namespace froxel::test
