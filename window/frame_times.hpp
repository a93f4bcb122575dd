#pragma once

#include <deque>

#include "viewer/pass_timer.hpp"

namespace froxel {

/// Keeps the pass times of the latest frames, and knows which of those were drawn with the present settings.
class FrameTimes {
public:
    static constexpr std::size_t most_kept = 150;

    void add(const PassTimes& frame);
    /// The frames so far no longer count, since the method, the scene or another setting has changed.
    void outdate() { current_count_ = 0; }

    [[nodiscard]] const std::deque<PassTimes>& frames() const { return frames_; }
    /// Returns how many of the last frames still count.
    [[nodiscard]] std::size_t current_count() const { return current_count_; }
    /// Returns whether enough count to outvote the first of them, which may have paid for compiling shaders.
    [[nodiscard]] bool is_settled() const;
    /// Returns a median for each pass of the last frame, over the latest frames that count.
    [[nodiscard]] PassTimes medians() const;

private:
    std::deque<PassTimes> frames_;
    std::size_t current_count_ = 0;
};

}  // namespace froxel
