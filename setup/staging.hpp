// What `render` and `view` share: how the options and the inputs decide a frame.
#pragma once

#include "setup/hardware.hpp"
#include "setup/inputs.hpp"
#include "viewer/renderer.hpp"

namespace froxel {

/// Null unless --env names a file.
std::shared_ptr<const Environment> read_environment(const LookOptions& options);

class Stage {
public:
    /// `environment` is what read_environment gave.
    Stage(const Settings& options, const Inputs& inputs, std::shared_ptr<const Environment> environment,
          const Hardware& hardware, bool for_window);

    /// `seconds` is what scattered lights and the demo move by. See Inputs::shot_at for `between`.
    [[nodiscard]] FrameRequest request_at(std::size_t frame, double seconds, double between = 0) const;
    /// But for the lighting.
    [[nodiscard]] Look& look() { return look_; }

private:
    const Settings* options_;
    const Inputs* inputs_;
    std::shared_ptr<const Environment> environment_;
    Look look_;
    mutable std::pair<std::size_t, std::shared_ptr<const CapturedFrame>> stored_;  ///< The last frame that was read.
};

/// The hardware and, after a fallback, its cause.
std::string describe(const Hardware& hardware, const Method* method);

}  // namespace froxel
