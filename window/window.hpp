#pragma once

#include <atomic>
#include <glm/glm.hpp>
#include <memory>
#include <string>

#include "base/files.hpp"
#include "interop/vulkan/instance.hpp"

struct GLFWwindow;

namespace froxel {

/// A GLFW window with its Vulkan instance and surface. Only one may exist at a time, on the main thread.
class Window {
public:
    /// It starts hidden. Throws Error when there is no display.
    explicit Window(vk::InstanceOptions options);
    ~Window();

    [[nodiscard]] const std::shared_ptr<const vk::Instance>& instance() const { return instance_; }
    [[nodiscard]] VkSurfaceKHR surface() const { return surface_; }
    [[nodiscard]] bool can_present(const vk::Adapter& adapter) const;

    [[nodiscard]] GLFWwindow* handle() const { return window_; }

    /// Returns the size in pixels at the last poll that found it on the screen, so it is known even with no display.
    [[nodiscard]] glm::ivec2 size() const { return size_; }
    [[nodiscard]] bool is_minimised() const { return is_minimised_; }
    /// Returns the part of the screen that windows may take.
    [[nodiscard]] static glm::ivec2 work_area();
    [[nodiscard]] bool is_closing() const;
    [[nodiscard]] bool is_full_screen() const;
    void show(glm::ivec2 size);
    /// Any thread may call it.
    void close();
    void set_full_screen(bool is_full);
    void set_title(const std::string& title);
    /// Sleeps until something happens, but no longer than `seconds`.
    void poll(double seconds);
    std::vector<Path> take_dropped() { return std::exchange(dropped_, {}); }

private:
    struct Library {
        Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
        ~Library();
    };

    Library library_;  ///< It destroys the window too.
    GLFWwindow* window_ = nullptr;
    std::shared_ptr<const vk::Instance> instance_;
    VkSurfaceKHR surface_ = VK_NULL_HANDLE;
    glm::ivec2 windowed_corner_{0}, windowed_size_{0};
    glm::ivec2 size_{0};
    bool is_minimised_ = false;
    std::atomic<bool> is_closing_ = false;
    std::string title_;
    std::vector<Path> dropped_;
};

}  // namespace froxel
