#pragma once

#include <glm/glm.hpp>
#include <memory>
#include <string>

#include "interop/instance.hpp"
#include "viewer/window/controls.hpp"

struct GLFWwindow;

namespace froxel {

/// A GLFW window with its Vulkan instance and surface. There may be one at a time, on the main thread.
class Window final : public Controls {
public:
    /// Throws Error when there is no display.
    Window(glm::ivec2 size, vk::InstanceOptions options);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window() override;

    [[nodiscard]] const std::shared_ptr<const vk::Instance>& instance() const { return instance_; }
    [[nodiscard]] VkSurfaceKHR surface() const { return surface_; }
    [[nodiscard]] bool can_present(const vk::Adapter& adapter) const;

    [[nodiscard]] glm::ivec2 size() const override;
    [[nodiscard]] bool is_closing() const override;
    void set_title(const std::string& title) override;
    Gestures poll(bool wait) override;

private:
    struct Library {
        Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
        ~Library();
    };

    static Window& of(GLFWwindow* window);
    void move_pointer(glm::dvec2 to);

    Library library_;  ///< It destroys the window too.
    GLFWwindow* window_ = nullptr;
    std::shared_ptr<const vk::Instance> instance_;
    VkSurfaceKHR surface_ = VK_NULL_HANDLE;
    glm::dvec2 pointer_{0};
    Gestures gestures_;
};

}  // namespace froxel
