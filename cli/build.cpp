#include <format>
#include <iostream>

#include "cli/options.hpp"
#include "builder/device_binner.hpp"
#include "builder/rivals/registry.hpp"
#include "setup/hardware.hpp"
#include "setup/loading.hpp"
#include "setup/messages.hpp"
#include "scene/capture.hpp"

namespace froxel::cli {

int build(const Options& options) {
    if (options.binning.method == nullptr) throw UsageError("the method none makes no lists, so it cannot be saved");
    const Method& method = *options.binning.method;
    if (options.input.paths.empty() && !options.input.light_table && !options.input.scatter_count && !options.input.demo_lamps && options.input.edits.lights.empty())
        throw UsageError("build needs an INPUT or --lights");
    if (extension_of(options.output) != ".npz")
        throw UsageError(options.output.string() + ": a capture's name must end in .npz");
    if (method.traits.layout == ListLayout::zbin)
        throw UsageError("the method zbin makes no lists, so it cannot be saved");

    auto loading = start_loading(options.input, Purpose::lists);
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
                                           .lights_move = !inputs.still_lights,
                                           .aabbs = options.aabbs,
                                           .up = inputs.up,
                                           .metres_per_unit = inputs.metres_per_unit});

    const std::size_t frames = inputs.end_frame - inputs.first_frame;
    std::string grid_name;
    std::size_t pairs = 0;
    std::size_t light_count = 0;
    for (std::size_t frame = inputs.first_frame; frame < inputs.end_frame; ++frame) {
        show_progress("frame", frame - inputs.first_frame, frames);
        const Shot shot = inputs.shot_at(frame);
        const Camera& camera = shot.camera;
        const Lights& lights = *shot.lights;
        const auto scene_end =
            inputs.scene_bounds.is_empty() ? std::nullopt : std::optional(depth_range(camera, inputs.scene_bounds).y);
        const FroxelGrid grid = grid_for_lights(camera, inputs.size, options.binning.grid, lights, scene_end);
        const LightLists lists = binner->bin(grid, pack_geometry(lights, grid.origin()));
        capture.add_frame(camera, grid, lights, lists,
                          options.aabbs ? binner->aabbs(grid, *options.aabbs) : std::vector<gpu::Aabb>());
        light_count = lights.size();
        grid_name = grid.name();
        pairs += lists.indices.size();
    }
    capture.finish();
    show_progress("frame", frames, frames);
    inputs.print_warnings();
    std::cout << std::format("{}: {}, {} on {}, {} listed; {}\n", options.output.string(), counted(frames, "frame"),
                             counted(light_count, "light"), grid_name, counted(pairs, "pair"), hardware.description());
    return 0;
}

}  // namespace froxel::cli
