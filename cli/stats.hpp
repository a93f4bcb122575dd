#pragma once

#include <chrono>

#include "setup/hardware.hpp"
#include "viewer/renderer.hpp"

namespace froxel::cli {

/// The figures of `render --stats`, which docs/performance.md describes.
class Stats {
public:
    /// Frames are taken in batches, so wall time is only even over as many as there are slots.
    Stats(std::size_t slots, std::size_t first_frame) : slots_(slots), first_frame_(first_frame) {}

    /// Call it as each frame ends.
    void add(const Picture& picture);
    [[nodiscard]] std::string json(const Hardware& hardware, const Look& look, glm::ivec2 size,
                                   std::size_t lights) const;

private:
    struct Frame {
        std::chrono::steady_clock::time_point end;
        PassTimes pass_us;
        gpu::Feedback feedback;
        std::uint32_t shadowed_lamps;
        int attempts;
        bool has_visible_cells;
    };

    std::size_t slots_;
    std::size_t first_frame_;
    std::vector<Frame> frames_;
};

}  // namespace froxel::cli
