#include <algorithm>
#include <format>

#include "builder/rivals/registry.hpp"
#include "window/panels/panels.hpp"
#include "window/panels/widgets.hpp"

namespace froxel {
namespace {

void choose_route(ViewState& state) {
    const Hardware& hardware = state.renderer.hardware();
    const Method* const method = state.workspace.settings().binning.method;
    const std::vector<std::string> routes{"cuda, external memory", "cuda, in queue", "vulkan compute", "cpu"};
    const auto route_of = [&](const std::string& word) {
        return all_routes[std::ranges::find(routes, word) - routes.begin()];
    };
    const auto word =
        choose_word("back end", routes[static_cast<std::size_t>(hardware.route)], routes, [&](const std::string& each) {
            const bool is_written = method == nullptr || is_written_for(*method, route_of(each));
            return is_written ? hardware.gpu.obstacle(route_of(each), true) : "the method is not written for it";
        });
    if (!word) return;
    const bool is_in_queue = route_of(*word) == Route::cuda_in_queue;
    state.change([&](Settings& to) {
        to.set(&BinningOptions::backend, is_in_queue ? Route::cuda : route_of(*word));
        to.set(&BinningOptions::in_queue, is_in_queue);
    });
}

void choose_method(ViewState& state) {
    const BinningOptions& binning = state.workspace.settings().binning;
    const std::string shown(binning.method == nullptr ? "none" : binning.method->name);
    const auto word =
        choose_word("method", shown, option_for(&BinningOptions::method).words, [&](const std::string& each) {
            const bool is_written =
                each == "none" || is_written_for(find_method(each), state.renderer.hardware().route);
            return is_written ? "" : "it is not written for this back end";
        });
    if (word) state.set_method(word == "none" ? nullptr : &find_method(*word));
    int cap = static_cast<int>(binning.cap);
    if (binning.method != nullptr && binning.method->traits.layout == ListLayout::strided &&
        ImGui::SliderInt("cap", &cap, 0, 4096, cap == 0 ? "none" : "%d",
                         ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp)) {
        state.set(&BinningOptions::cap, cap);
    }
}

// Binning stands out, and the other passes keep their colours from frame to frame.
ImColor color_of(std::string_view pass) {
    return pass == "binning"
               ? ImColor(255, 160, 50)
               : ImColor::HSV(0.3F + 0.62F * float(std::hash<std::string_view>()(pass) % 97) / 97, 0.5F, 0.85F);
}

// Draws a bar for each frame, with binning at its foot. Those from before the last change of settings are dim.
void plot_times(const FrameTimes& history) {
    constexpr float bars = FrameTimes::most_kept;
    const std::deque<PassTimes>& times = history.frames();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(22.5F * ImGui::GetFontSize(), 5 * ImGui::GetFontSize());
    ImGui::Dummy(size);
    std::vector<double> totals;
    for (const PassTimes& frame : times) {
        double& total = totals.emplace_back();
        for (const auto& [pass, microseconds] : frame) total += microseconds;
    }
    std::ranges::sort(totals);
    const double top = 1.25 * totals[totals.size() * 9 / 10] + 1;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, ImGui::GetColorU32(ImGuiCol_FrameBg));
    float left = corner.x + size.x * (1 - float(times.size()) / bars);
    for (std::size_t age = times.size(); const PassTimes& frame : times) {
        const float opacity = age-- > history.current_count() ? 0.45F : 1;
        float foot = corner.y + size.y;
        for (const bool is_binning : {true, false}) {
            for (const auto& [pass, microseconds] : frame) {
                if ((pass == "binning") != is_binning) continue;
                const float head = std::max(foot - size.y * float(microseconds / top), corner.y);
                list.AddRectFilled({left, head}, {left + size.x / bars, std::exchange(foot, head)},
                                   ImGui::GetColorU32(color_of(pass), opacity));
            }
        }
        left += size.x / bars;
    }
}

void list_times(const FrameTimes& times) {
    if (times.current_count() == 0) return;
    double total = 0;
    int column = 0;
    for (const auto& [pass, microseconds] : times.medians()) {
        const double milliseconds = microseconds / 1000;
        total += milliseconds;
        if (column++ % 2 == 1) ImGui::SameLine(12.6F * ImGui::GetFontSize());
        ImGui::TextColored(color_of(pass), "%s",
                           std::format("{:<13}{:6.{}f}", pass, milliseconds, milliseconds < 10 ? 3 : 1).c_str());
    }
    show_text(std::format("{:.2f} ms a frame on the device", total));
}

}  // namespace

void binning_section(ViewState& state) {
    choose_route(state);
    choose_method(state);
    const std::vector<std::string> grids{"auto",       "16x9x24", "32x18x48", "60x34x64",
                                         "120x68x128", "64px,24", "32px,64",  "16px,128"};
    const Picture* const picture = state.renderer.picture();
    const std::string grid = state.workspace.settings().text_of(option_for(&BinningOptions::grid), "auto");
    const std::string shown = picture == nullptr || grid != "auto"
                                  ? grid
                                  : (picture->is_replayed ? "stored: " : "auto: ") + picture->grid->name();
    if (const auto word = choose_word("grid", shown, grids)) state.choose(&BinningOptions::grid, *word);
    option_combo(state, "cells", &LookOptions::has_visible_cells);
    option_combo(state, "shading", &LookOptions::path);
    state.shows_times = true;
    if (state.times.frames().empty()) return;
    plot_times(state.times);
    list_times(state.times);
}

void debug_section(ViewState& state) {
    option_combo(state, "show", &LookOptions::debug_view);
    ImGui::Checkbox("cell under the pointer", &state.shows_cell);
    ImGui::Checkbox("light volumes", &state.shows_volumes);
    ImGui::SetItemTooltip("Of the picked cell, or else of the first lights");
    std::optional<FroxelGrid>& frozen = state.scene.frozen;
    bool is_frozen = frozen.has_value();
    if (ImGui::Checkbox("freeze the froxels", &is_frozen) && state.renderer.picture() != nullptr) {
        frozen = is_frozen ? std::optional(*state.renderer.picture()->grid) : std::nullopt;
        if (is_frozen) {
            state.scene.frozen_slice = 3 * frozen->size().z / 4;
            state.orbit().turn({0.25, 0.1});
            state.orbit().zoom(-6, state.orbit().pivot());
        }
    }
    if (!frozen) return;
    ImGui::SliderInt("slice", &state.scene.frozen_slice, 0, frozen->size().z - 1, "%d", ImGuiSliderFlags_AlwaysClamp);
    show_text("Froxels are blue, and their boxes orange.", ImGuiCol_TextDisabled);
}

}  // namespace froxel
