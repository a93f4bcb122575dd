#include <format>
#include <iostream>

#include "cli/messages.hpp"
#include "cli/staging.hpp"
#include "scene/demo.hpp"
#include "viewer/window/viewer.hpp"
#include "viewer/window/window.hpp"

namespace froxel::cli {

int view(const Options& options) {
    const Inputs inputs = load_inputs(options.input, true);
    Window window(inputs.size, instance_options(options.binning));
    const Machine machine{.instance = window.instance(),
                          .why_no_vulkan = "no Vulkan device was found",
                          .gpus = list_gpus(window.instance().get())};
    const Hardware hardware = hardware_for_shading(
        options.binning, machine, [&](const vk::Adapter& adapter) { return window.can_present(adapter); });
    const Look look = look_of(options, inputs, read_environment(options.look), hardware, true);
    const std::size_t frames = inputs.end_frame - inputs.first_frame;

    const Show show{
        .title = std::format("Froxel - {} - {}", counted(inputs.lights_at(inputs.first_frame)->size(), "light"),
                             describe(hardware, options.binning.method)),
        .frame_at =
            [&](double seconds) {
                const std::size_t frame =
                    inputs.first_frame + static_cast<std::size_t>(seconds * path_frames_per_second) % frames;
                const auto lights = inputs.has_demo_lights ? std::make_shared<const Lights>(demo_lights(seconds))
                                                           : inputs.lights_at(frame);
                return FrameRequest{inputs.camera_at(frame), lights, options.binning.grid, look,
                                    motion_at(options, inputs, seconds)};
            },
        .moves = inputs.has_demo_lights || frames > 1 || options.look.moves_lights};
    inputs.print_warnings();
    std::cout << show.title << '\n' << std::flush;
    run_viewer(window, window.surface(), *hardware.device, inputs.scene,
               make_feed(*hardware.device, hardware.route, options.binning.method, {.cap = options.binning.cap}), show);
    return 0;
}

}  // namespace froxel::cli
