// What `render` and `view` share: how the options and the inputs decide a frame.
#pragma once

#include "cli/hardware.hpp"
#include "cli/inputs.hpp"

namespace froxel::cli {

Look look_of(const Options& options, const Inputs& inputs, int default_samples);

/// The hardware and, after a fallback, its cause.
std::string describe(const Hardware& hardware, const Method* method);

}  // namespace froxel::cli
