#pragma once

#include <chrono>

#include "base/text/json.hpp"
#include "setup/hardware.hpp"
#include "viewer/renderer.hpp"

namespace froxel::cli {

/// Collects the figures of `render --stats`, which docs/performance.md describes.
class Stats {
public:
    Stats(std::size_t slots, const FrameRange& frames);

    /// Call it as each frame ends.
    void add(const Picture& picture);
    [[nodiscard]] std::string json(const Hardware& hardware, const Look& look, glm::ivec2 size,
                                   std::size_t lights) const;

private:
    using Clock = std::chrono::steady_clock;

    std::size_t first_frame_;
    std::size_t warm_up_frames_;
    nlohmann::ordered_json frames_;
    PassTimes total_us_;
    glm::dvec2 total_lights_{0};
    Clock::time_point warmed_up_, last_end_;
};

}  // namespace froxel::cli
