#include "window/window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cstdlib>
#include <format>

namespace froxel {
namespace {

[[noreturn]] void fail(std::string_view doing) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    throw Error(std::format("cannot {}: {}. `froxel render` needs no display", doing,
                            cause != nullptr ? cause : "unknown cause"));
}

}  // namespace

Window::Library::Library() {
    glfwInitVulkanLoader(vkGetInstanceProcAddr);  // Otherwise GLFW would load a second loader.
    // libwayland would print a complaint of its own about a display that nobody named.
    const char* wayland = std::getenv("WAYLAND_DISPLAY");
    if (wayland == nullptr || *wayland == '\0') glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    if (glfwInit() == GLFW_FALSE) fail("open a display");
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(vk::InstanceOptions options) {
    std::uint32_t count = 0;
    const char** extensions = glfwGetRequiredInstanceExtensions(&count);
    if (extensions == nullptr) {
        if (vk::Instance({}).adapters().empty()) throw Error(vk::no_driver);
        fail("show Vulkan in a window");
    }
    options.extensions.insert(options.extensions.end(), extensions, extensions + count);
    instance_ = std::make_shared<vk::Instance>(std::move(options));

    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    window_ = glfwCreateWindow(640, 360, "Froxel", nullptr, nullptr);
    if (window_ == nullptr) fail("open a window");
    glfwSetWindowUserPointer(window_, this);
    glfwSetDropCallback(window_, [](GLFWwindow* window, int dropped, const char** paths) {
        static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_.assign(paths, paths + dropped);
    });
    vk::check(glfwCreateWindowSurface(*instance_, window_, nullptr, &surface_), "opening the window's surface");
}

Window::~Window() { vkDestroySurfaceKHR(*instance_, surface_, nullptr); }

bool Window::can_present(const vk::Adapter& adapter) const {
    VkBool32 can = VK_FALSE;
    return vkGetPhysicalDeviceSurfaceSupportKHR(adapter.handle, adapter.queue_family, surface_, &can) == VK_SUCCESS &&
           can == VK_TRUE;
}

bool Window::is_closing() const { return is_closing_ || glfwWindowShouldClose(window_) == GLFW_TRUE; }

glm::ivec2 Window::work_area() {
    glm::ivec2 size(1920, 1080);
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor())
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &size.x, &size.y);
    return size;
}

bool Window::is_full_screen() const { return glfwGetWindowMonitor(window_) != nullptr; }

void Window::show(glm::ivec2 size) {
    glfwSetWindowSize(window_, size.x, size.y);
    glfwShowWindow(window_);
}

void Window::close() {
    is_closing_ = true;
    glfwPostEmptyEvent();
}

void Window::set_full_screen(bool is_full) {
    GLFWmonitor* const monitor = glfwGetPrimaryMonitor();
    if (is_full == is_full_screen() || monitor == nullptr) return;
    if (!is_full)
        return glfwSetWindowMonitor(window_, nullptr, windowed_corner_.x, windowed_corner_.y, windowed_size_.x,
                                    windowed_size_.y, GLFW_DONT_CARE);
    glfwGetWindowPos(window_, &windowed_corner_.x, &windowed_corner_.y);
    glfwGetWindowSize(window_, &windowed_size_.x, &windowed_size_.y);
    const GLFWvidmode* const mode = glfwGetVideoMode(monitor);
    glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

void Window::poll(double seconds) {
    if (seconds == 0) {
        glfwPollEvents();
    } else if (std::isinf(seconds)) {
        glfwWaitEvents();
    } else {
        glfwWaitEventsTimeout(seconds);
    }
    is_minimised_ = glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE;
    if (!is_minimised_) glfwGetFramebufferSize(window_, &size_.x, &size_.y);
}

}  // namespace froxel
