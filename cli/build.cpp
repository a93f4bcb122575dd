#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <format>
#include <future>
#include <iostream>

#include "base/parallel.hpp"
#include "builder/device_binner.hpp"
#include "builder/rivals/registry.hpp"
#include "cli/options.hpp"
#include "setup/capture_builder.hpp"
#include "setup/hardware.hpp"
#include "setup/loading.hpp"
#include "setup/messages.hpp"
#include "setup/provenance.hpp"

namespace froxel::cli {
namespace {

void check_usage(const Options& options) {
    const InputOptions& input = options.input;
    const Method* const method = options.binning.method;
    if (input.paths.empty() && !input.light_table && !input.scatter_count && !input.lamp_count &&
        input.edits.lights.empty())
        throw UsageError("build needs an INPUT or --lights");
    check_capture_name(options.output);
    check_writable(options.output);
    if (method == nullptr || method->traits.layout == ListLayout::zbin)
        throw UsageError(std::format("the method {} makes no lists, so it cannot be saved",
                                     method == nullptr ? "none" : method->name));
}

}  // namespace

void check_capture_name(const Path& path) {
    if (!has_extension_for(path, Content::capture))
        throw UsageError(path.string() + ": a capture's name must end in .npz");
}

int build(const Options& options) {
    check_usage(options);
    // Each frame frees arrays of the sizes that the next one needs, and fresh pages cost more than binning does.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    const Method& method = *options.binning.method;
    auto loading = std::async(std::launch::async, load_inputs, options.input, Purpose::lists, Progress());
    const Hardware hardware = hardware_for_building(options.binning);
    std::vector<std::unique_ptr<Binner>> binners;
    const auto add_binner = [&] {
        const auto accelerator = make_accelerator(hardware.route, hardware.gpu, hardware.device);
        binners.push_back(accelerator ? std::make_unique<DeviceBinner>(accelerator, method) : make_cpu_binner(method));
    };
    add_binner();
    const Inputs inputs = loading.get();
    const std::size_t frames = inputs.frames.size();
    const bool shares_a_queue = hardware.device != nullptr;
    while (!shares_a_queue && binners.size() < std::min({most_frames_at_once, thread_count() + 1, frames}))
        add_binner();

    CaptureInfo info = provenance_of(options, inputs, options.output);
    info.scene_fingerprints = inputs.scene_fingerprints();
    info.method = method.name;
    info.backend = name_of(hardware.route);
    info.device = binners.front()->device_name();
    info.aabbs = options.aabbs;
    info.is_compressed = options.compresses;
    const auto frame_at = [&](std::size_t i) {
        const Shot shot = inputs.shot_at(inputs.frames.first + i);
        return FrameToBin{shot.camera, options.binning.grid, shot.lights,
                          inputs.scene_end(shot.camera, inputs.frames.first + i)};
    };
    const auto start = std::chrono::steady_clock::now();
    const BuildSummary summary = build_capture(options.output, info, frames, frame_at, binners,
                                               [&](std::size_t done) { show_progress("frame", done, frames); });
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    inputs.print_warnings();
    std::cout << std::format("{}: {}, {} on {}, {} listed, {:.1f} MB in {:.3f} s; {}\n", options.output.string(),
                             counted(frames, "frame"), counted(summary.last_light_count, "light"), summary.last_grid,
                             counted(summary.pairs, "pair"), double(summary.bytes) / 1e6, taken.count(),
                             hardware.description());
    return 0;
}

}  // namespace froxel::cli
