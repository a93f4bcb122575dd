// What `render` and `view` share: how the options and the inputs decide a frame.
#pragma once

#include "cli/hardware.hpp"
#include "cli/inputs.hpp"

namespace froxel::cli {

inline constexpr double path_frames_per_second = 30;

/// Null unless --env names a file.
std::shared_ptr<const Environment> read_environment(const LookOptions& options);

/// `environment` is what read_environment gave.
Look look_of(const Options& options, const Inputs& inputs, std::shared_ptr<const Environment> environment,
             const Hardware& hardware, bool for_window);

std::optional<Motion> motion_at(const Options& options, const Inputs& inputs, double seconds);

/// The hardware and, after a fallback, its cause.
std::string describe(const Hardware& hardware, const Method* method);

}  // namespace froxel::cli
