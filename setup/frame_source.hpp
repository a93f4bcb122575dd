// Turns the settings and the inputs into what the renderer is asked to draw. `render` and `view` share it.
#pragma once

#include "setup/hardware.hpp"
#include "setup/inputs.hpp"
#include "viewer/renderer.hpp"

namespace froxel {

/// Returns null unless --env names a file.
std::shared_ptr<const Environment> read_environment(const LookOptions& options);

class FrameSource {
public:
    /// `environment` is what read_environment returned. The settings and the inputs must outlive this object.
    FrameSource(const Settings& options, const Inputs& inputs, std::shared_ptr<const Environment> environment,
                const Hardware& hardware, bool for_window);

    /// `seconds` is the time for the motion of scattered lights. See Inputs::shot_at for `between`.
    [[nodiscard]] FrameRequest request_at(std::size_t frame, double seconds, double between = 0) const;
    /// Every frame has this look. Its `lighting` is left empty, since that is worked out for each frame.
    [[nodiscard]] Look& look() { return look_; }

private:
    const Settings* options_;
    const Inputs* inputs_;
    std::shared_ptr<const Environment> environment_;
    Look look_;
    /// The last frame that was read from the capture is kept here, with its index.
    mutable std::pair<std::size_t, std::shared_ptr<const CapturedFrame>> stored_;
};

}  // namespace froxel
