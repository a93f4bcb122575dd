#include "window/frame_times.hpp"

#include <algorithm>

namespace froxel {
namespace {

constexpr std::size_t least_in_median = 3;
constexpr std::size_t most_in_median = 20;

}  // namespace

void FrameTimes::add(const PassTimes& frame) {
    frames_.push_back(frame);
    if (frames_.size() > most_kept) frames_.pop_front();
    current_count_ = std::min(current_count_ + 1, frames_.size());
}

bool FrameTimes::is_settled() const { return current_count_ >= least_in_median; }

PassTimes FrameTimes::medians() const {
    if (current_count_ == 0) return {};
    PassTimes medians = frames_.back();
    for (auto& [pass, median] : medians) {
        std::vector<double> recent;
        for (std::size_t i = frames_.size() - std::min(current_count_, most_in_median); i < frames_.size(); ++i) {
            if (frames_[i].contains(pass)) recent.push_back(frames_[i].at(pass));
        }
        std::ranges::sort(recent);
        median = recent[recent.size() / 2];
    }
    return medians;
}

}  // namespace froxel
