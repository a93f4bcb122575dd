#pragma once

#include "window/swapchain.hpp"
#include "window/window.hpp"

namespace froxel {

/// Runs Dear ImGui on a window. It also gathers the keys and the pointer for the scene.
class Gui {
public:
    Gui(const Window& window, vk::Device& device, VkFormat format);
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;
    ~Gui();

    /// Events may have to wait, since a frame takes only those that do not undo each other.
    [[nodiscard]] static bool has_waiting_input();
    /// Returns the ImGuiKeyChords that were pressed since the last frame, in order.
    [[nodiscard]] std::vector<int> begin_frame() const;
    static void record(VkCommandBuffer commands);

private:
    const Window* window_;
    vk::Device* device_;
};

}  // namespace froxel
