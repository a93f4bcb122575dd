#include <format>
#include <iostream>

#include "cli/options.hpp"
#include "setup/hardware.hpp"

namespace froxel::cli {

int devices(const Options& options) {
    const Machine machine = Machine::survey(options.binning);
    for (std::size_t index = 0; index < machine.gpus.size(); ++index) {
        const Gpu& gpu = machine.gpus[index];
        std::cout << std::format("{}: {}{}\n", index, gpu.name(), gpu.adapter ? ", driver " + gpu.adapter->driver : "");
        const auto line = [&](std::string_view what, Route route, bool to_shade) {
            const std::string obstacle = gpu.obstacle(route, to_shade);
            std::cout << std::format("   {:<28}{}\n", what, obstacle.empty() ? "yes" : "no: " + obstacle);
        };
        line("view and render", Route::cpu, true);
        line("--backend cuda", Route::cuda, false);
        line("  with --handover external", Route::cuda, true);
        line("  with --handover in-queue", Route::cuda_in_queue, true);
        line("--backend vulkan", Route::vulkan, true);
    }
    if (machine.gpus.empty())
        std::cout << std::format("No GPU: {}; {}\n", cuda::cards().why_none, machine.why_no_vulkan);
    std::cout << std::format("{}\n   {:<28}yes\n", make_cpu_binner()->device_name(), "--backend cpu");
    return 0;
}

}  // namespace froxel::cli
