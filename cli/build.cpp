#include <format>
#include <iostream>

#include "builder/device_binner.hpp"
#include "builder/rivals/registry.hpp"
#include "cli/hardware.hpp"
#include "cli/inputs.hpp"
#include "cli/messages.hpp"
#include "scene/capture.hpp"

namespace froxel::cli {

int build(const Options& options) {
    const Method& method = *options.binning.method;
    if (options.input.paths.empty() && !options.input.light_table && !options.input.scatter_count)
        throw UsageError("build needs an INPUT or --lights");
    if (extension_of(options.output) != ".npz")
        throw UsageError(options.output.string() + ": a capture's name must end in .npz");
    if (method.traits.layout == ListLayout::zbin)
        throw UsageError("the method zbin makes no lists, so it cannot be saved");

    auto loading = start_loading(options.input, false);
    const Hardware hardware = hardware_for_building(options.binning);
    const auto accelerator = make_accelerator(hardware.route, hardware.gpu, hardware.device);
    const auto binner = accelerator ? std::make_unique<DeviceBinner>(accelerator, method) : make_cpu_binner(method);
    const Inputs inputs = loading.get();
    CaptureWriter capture(options.output, {.picture = inputs.size,
                                           .method = std::string(method.name),
                                           .backend = std::string(name_of(hardware.route)),
                                           .device = binner->device_name(),
                                           .scene_files = inputs.scene_files,
                                           .first_frame = inputs.first_frame,
                                           .lights_move = inputs.lights.size() > 1,
                                           .aabbs = options.aabbs});

    const std::size_t frames = inputs.end_frame - inputs.first_frame;
    std::string grid_name;
    std::size_t pairs = 0;
    for (std::size_t frame = inputs.first_frame; frame < inputs.end_frame; ++frame) {
        show_progress("frame", frame - inputs.first_frame, frames);
        const Camera& camera = inputs.camera_at(frame);
        const Lights& lights = *inputs.lights_at(frame);
        const auto scene_end =
            inputs.scene_bounds.is_empty() ? std::nullopt : std::optional(depth_range(camera, inputs.scene_bounds).y);
        const FroxelGrid grid = grid_for_lights(camera, inputs.size, options.binning.grid, lights, scene_end);
        const LightLists lists = binner->bin(grid, pack_geometry(lights, grid.origin()));
        capture.add_frame(grid, lights, lists,
                          options.aabbs ? binner->aabbs(grid, *options.aabbs) : std::vector<gpu::Aabb>());
        grid_name = grid.name();
        pairs += lists.indices.size();
    }
    capture.finish();
    show_progress("frame", frames, frames);
    inputs.print_warnings();
    std::cout << std::format("{}: {}, {} on {}, {} listed; {}\n", options.output.string(), counted(frames, "frame"),
                             counted(inputs.lights_at(inputs.end_frame - 1)->size(), "light"), grid_name,
                             counted(pairs, "pair"), hardware.description());
    return 0;
}

}  // namespace froxel::cli
