#include "viewer/window/window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cstdlib>
#include <format>

#include "builder/error.hpp"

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
    glfwInitVulkanLoader(vkGetInstanceProcAddr);  // Or GLFW would load a second loader.
    // libwayland would print a complaint of its own about a display that nobody named.
    const char* wayland = std::getenv("WAYLAND_DISPLAY");
    if (wayland == nullptr || *wayland == '\0') glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    if (glfwInit() == GLFW_FALSE) fail("open a display");
}

Window::Library::~Library() { glfwTerminate(); }

Window& Window::of(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

Window::Window(glm::ivec2 size, vk::InstanceOptions options) {
    std::uint32_t count = 0;
    const char** extensions = glfwGetRequiredInstanceExtensions(&count);
    if (extensions == nullptr) fail("show Vulkan in a window");
    options.extensions.insert(options.extensions.end(), extensions, extensions + count);
    instance_ = std::make_shared<vk::Instance>(std::move(options));

    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    window_ = glfwCreateWindow(size.x, size.y, "Froxel", nullptr, nullptr);
    if (window_ == nullptr) fail("open a window");
    glfwSetWindowUserPointer(window_, this);
    glfwGetCursorPos(window_, &pointer_.x, &pointer_.y);
    glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) { of(window).move_pointer({x, y}); });
    glfwSetScrollCallback(window_, [](GLFWwindow* window, double /*x*/, double y) { of(window).gestures_.zoom += y; });
    glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { of(window).gestures_.needs_redraw = true; });
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int /*scancode*/, int action, int /*modifiers*/) {
        if (action == GLFW_PRESS) of(window).gestures_.keys.push_back(key);
        if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(window, GLFW_TRUE);
    });
    vk::check(glfwCreateWindowSurface(*instance_, window_, nullptr, &surface_), "opening the window's surface");
}

Window::~Window() { vkDestroySurfaceKHR(*instance_, surface_, nullptr); }

bool Window::can_present(const vk::Adapter& adapter) const {
    VkBool32 can = VK_FALSE;
    return vkGetPhysicalDeviceSurfaceSupportKHR(adapter.handle, adapter.queue_family, surface_, &can) == VK_SUCCESS &&
           can == VK_TRUE;
}

glm::ivec2 Window::size() const {
    glm::ivec2 size(0);
    if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_FALSE) glfwGetFramebufferSize(window_, &size.x, &size.y);
    return size;
}

bool Window::is_closing() const { return glfwWindowShouldClose(window_) == GLFW_TRUE; }

void Window::set_title(const std::string& title) { glfwSetWindowTitle(window_, title.c_str()); }

Gestures Window::poll(bool wait) {
    (wait ? glfwWaitEvents : glfwPollEvents)();
    return std::exchange(gestures_, {});
}

void Window::move_pointer(glm::dvec2 to) {
    int height = 0;
    glfwGetWindowSize(window_, nullptr, &height);
    const glm::dvec2 drag = (to - pointer_) / double(std::max(height, 1));
    pointer_ = to;
    const auto is_down = [this](int button) { return glfwGetMouseButton(window_, button) == GLFW_PRESS; };
    if (is_down(GLFW_MOUSE_BUTTON_LEFT)) gestures_.turn += drag;
    if (is_down(GLFW_MOUSE_BUTTON_RIGHT) || is_down(GLFW_MOUSE_BUTTON_MIDDLE)) gestures_.pan += drag;
}

}  // namespace froxel
