#include <unistd.h>

#include "cli/options.hpp"

namespace froxel::cli {

int view(const Options& options) {
    const Path program = canonical(Path("/proc/self/exe")).replace_filename("froxel-view");
    execv(program.c_str(), options.arguments);
    throw Error("cannot start " + program.string() + ": " + system_cause());
}

}  // namespace froxel::cli
