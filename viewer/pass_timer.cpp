#include "viewer/pass_timer.hpp"

namespace froxel {

void PassTimer::start(const vk::Device& device, VkCommandBuffer commands, std::uint32_t most_passes) {
    if (most_passes > most_passes_) {
        timestamps_.emplace(device, most_passes + 1);
        most_passes_ = most_passes;
    }
    is_on_ = true;
    passes_.clear();
    timestamps_.value().reset(commands);
    timestamps_.value().mark(commands, 0);
}

void PassTimer::end(VkCommandBuffer commands, std::string_view pass) {
    if (!is_on_) return;
    passes_.push_back(pass);
    timestamps_.value().mark(commands, static_cast<std::uint32_t>(passes_.size()));
}

PassTimes PassTimer::times() const {
    PassTimes times;
    for (std::uint32_t i = 0; is_on_ && i < passes_.size(); ++i)
        times[passes_[i]] += timestamps_.value().microseconds_between(i, i + 1);
    return times;
}

}  // namespace froxel
