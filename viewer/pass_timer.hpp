#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "interop/vulkan/device.hpp"

namespace froxel {

/// It maps each key of --stats to microseconds, summed over a frame.
using PassTimes = std::map<std::string_view, double>;

/// Times the passes of one frame on the device. Until it is started it does nothing.
class PassTimer {
public:
    /// The frame that was last timed must have ended.
    void start(const vk::Device& device, VkCommandBuffer commands, std::uint32_t most_passes);
    void switch_off() { is_on_ = false; }
    /// Ends a pass, which began where the last one ended. The name must outlive the timer.
    void end(VkCommandBuffer commands, std::string_view pass);
    [[nodiscard]] PassTimes times() const;

private:
    std::optional<vk::Timestamps> timestamps_;
    std::uint32_t most_passes_ = 0;
    std::vector<std::string_view> passes_;
    bool is_on_ = false;
};

}  // namespace froxel
