#include "window/gui.hpp"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_vulkan.h>
#include <imgui_internal.h>

namespace froxel {
namespace {

void set_style(float scale) {
    ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowRounding = 7;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
    style.WindowBorderSize = 0;
    style.WindowPadding = {10, 10};
    style.ItemSpacing = {7, 5};
    style.FontSizeBase = 14;
    const auto paint = [&](std::initializer_list<ImGuiCol> parts, const ImVec4& color) {
        for (const ImGuiCol part : parts) style.Colors[part] = color;
    };
    paint({ImGuiCol_WindowBg, ImGuiCol_PopupBg}, {0.05F, 0.055F, 0.08F, 0.93F});
    paint({ImGuiCol_FrameBg}, {0.13F, 0.14F, 0.19F, 1});
    paint({ImGuiCol_Header, ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive},
          {0.18F, 0.2F, 0.28F, 1});
    paint({ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive,
           ImGuiCol_FrameBgActive},
          {0.27F, 0.3F, 0.42F, 1});
    paint({ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark, ImGuiCol_PlotHistogram},
          {0.85F, 0.52F, 0.2F, 1});
    style.ScaleAllSizes(scale);
    style.FontScaleDpi = scale;
}

}  // namespace

Gui::Gui(const Window& window, vk::Device& device, VkFormat format) : window_(&window), device_(&device) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().Fonts->AddFontDefaultVector();
    set_style(1);
    ImGui_ImplGlfw_InitForVulkan(window.handle(), true);
    ImGui_ImplVulkan_InitInfo info{
        .ApiVersion = VK_API_VERSION_1_3,
        .Instance = device.instance(),
        .PhysicalDevice = device.adapter().handle,
        .Device = device,
        .QueueFamily = device.adapter().queue_family,
        .Queue = device.queue(),
        .DescriptorPoolSize = 16,
        .MinImageCount = 2,
        .ImageCount = Swapchain::most_queued + 1,
        .PipelineInfoMain = {.PipelineRenderingCreateInfo = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                             .colorAttachmentCount = 1,
                                                             .pColorAttachmentFormats = &format}},
        .UseDynamicRendering = true,
        .CheckVkResultFn = [](VkResult result) { vk::check(result, "drawing the panels"); },
        .MinAllocationSize = 1 << 20};
    ImGui_ImplVulkan_Init(&info);
}

Gui::~Gui() {
    device_->drain();
    ImGui_ImplVulkan_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

bool Gui::has_waiting_input() { return !ImGui::GetCurrentContext()->InputEventsQueue.empty(); }

std::vector<int> Gui::begin_frame() const {
    const float scale = ImGui_ImplGlfw_GetContentScaleForWindow(window_->handle());
    if (scale > 0 && scale != ImGui::GetStyle().FontScaleDpi) set_style(scale);
    ImGui_ImplVulkan_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGuiKeyChord held = ImGui::GetIO().KeyMods;
    ImGui::NewFrame();

    // Dear ImGui itself goes by the modifiers at the frame's end, and a slow frame outlasts a quick Ctrl+S.
    std::vector<ImGuiKeyChord> pressed;
    for (const ImGuiInputEvent& event : ImGui::GetCurrentContext()->InputEventsTrail) {
        if (event.Type != ImGuiInputEventType_Key) continue;
        const auto [key, is_down, analog] = event.Key;
        if ((key & ImGuiMod_Mask_) != 0) {
            held = is_down ? held | key : held & ~key;
        } else if (is_down) {
            pressed.push_back(held | key);
        }
    }
    return pressed;
}

void Gui::record(VkCommandBuffer commands) { ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), commands); }

}  // namespace froxel
