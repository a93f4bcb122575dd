#include <unistd.h>

#include <format>

#include "cli/options.hpp"

namespace froxel::cli {

int view(const Options& options) {
    const Path program = canonical(Path("/proc/self/exe")).replace_filename("froxel-view");
    execv(program.c_str(), options.arguments);
    throw Error(std::format("cannot start {}: {}", program.string(), std::generic_category().message(errno)));
}

}  // namespace froxel::cli
