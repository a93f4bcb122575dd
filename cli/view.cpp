#include "cli/options.hpp"
#include "window/viewer.hpp"

namespace froxel::cli {

int view(const Options& options) {
    run_viewer(options);
    return 0;
}

}  // namespace froxel::cli
