#include <format>
#include <iostream>

#include "cli/loading.hpp"
#include "cli/messages.hpp"
#include "cli/staging.hpp"
#include "viewer/window/viewer.hpp"
#include "viewer/window/window.hpp"

namespace froxel::cli {

int view(const Options& options) {
    const Inputs inputs = load_inputs(options.input, Purpose::window);
    Window window(inputs.size, instance_options(options.binning));
    const Machine machine{.instance = window.instance(),
                          .why_no_vulkan = "no Vulkan device was found",
                          .gpus = list_gpus(window.instance().get())};
    const Hardware hardware = hardware_for_shading(
        options.binning, machine, [&](const vk::Adapter& adapter) { return window.can_present(adapter); });
    const Stage stage(options, inputs, read_environment(options.look), hardware, true);
    const std::size_t frames = inputs.end_frame - inputs.first_frame;

    const Show show{
        .title = std::format("Froxel - {} - {}", counted(inputs.shot_at(inputs.first_frame).lights->size(), "light"),
                             describe(hardware, options.binning.method)),
        .frame_at =
            [&](double seconds, const std::optional<glm::dvec3>& up) {
                const double played = seconds * frames_per_second;
                return stage.request_at(inputs.first_frame + static_cast<std::size_t>(played) % frames, seconds,
                                        played - std::floor(played), up);
            },
        .moves = inputs.has_demo_lights || frames > 1 || options.look.moves_lights};
    inputs.print_warnings();
    std::cout << show.title << '\n' << std::flush;
    run_viewer(window, window.surface(), *hardware.device, inputs.scene,
               make_feed(*hardware.device, hardware.route, options.binning.method, {.cap = options.binning.cap}), show);
    return 0;
}

}  // namespace froxel::cli
