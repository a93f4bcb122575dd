#include "setup/hardware.hpp"

#include <algorithm>
#include <atomic>
#include <format>
#include <iostream>

namespace froxel {
namespace {

std::atomic<bool> has_messages{false};

// Returns the routes to try, in order.
std::vector<Route> candidates(const BinningOptions& options) {
    if (options.in_queue && options.backend.value_or(Route::cuda) != Route::cuda)
        throw UsageError("--handover in-queue is for --backend cuda");
    if (options.cap > 0 && (options.method == nullptr || options.method->traits.layout != ListLayout::strided)) {
        throw UsageError("--cap is for the methods with a fixed stride, such as gather-view and bitmask");
    }
    std::vector routes{Route::cuda, Route::vulkan, Route::cpu};
    if (options.backend) routes = {*options.backend};
    if (options.in_queue) routes = {Route::cuda_in_queue};
    const Route first = routes.front();
    std::erase_if(routes,
                  [&](Route route) { return options.method != nullptr && !is_written_for(*options.method, route); });
    if (routes.empty())
        throw Error(std::format("the method {} is not written for {}", options.method->name, name_of(first)));
    return routes;
}

std::vector<Gpu> matching(const std::vector<Gpu>& gpus, const std::string& device) {
    const bool is_index = device.size() <= 2 &&
                          std::ranges::all_of(device, [](unsigned char letter) { return std::isdigit(letter) != 0; });
    std::vector<Gpu> found;
    for (std::size_t i = 0; i < gpus.size(); ++i) {
        if (device.empty() || (is_index ? std::stoul(device) == i
                                        : lower_case(gpus[i].name()).find(lower_case(device)) != std::string::npos)) {
            found.push_back(gpus[i]);
        }
    }
    return found;
}

Hardware open(Hardware hardware, const Machine& machine, bool presents) {
    hardware.device = std::make_shared<vk::Device>(
        machine.instance, hardware.gpu.adapter.value(),
        vk::DeviceOptions{
            .presents = presents,
            .launches_cuda_kernels = hardware.route == Route::cuda_in_queue ||
                                     (presents && hardware.gpu.obstacle(Route::cuda_in_queue, true).empty())});
    return hardware;
}

std::string obstacle_on(const Gpu& gpu, Route route, bool to_shade, const CanPresent& can_present) {
    std::string obstacle = gpu.obstacle(route, to_shade);
    return obstacle.empty() && can_present && !can_present(gpu.adapter.value())
               ? gpu.name() + " cannot draw on this display"
               : obstacle;
}

Hardware choose(const BinningOptions& options, const Machine& machine, bool to_shade, const CanPresent& can_present) {
    const std::vector<Route> routes = candidates(options);
    const std::vector<Gpu> gpus = machine.named(options.device);
    std::string first_obstacle;
    if (routes.front() <= Route::cuda_in_queue) first_obstacle = cuda::cards().why_none;
    for (const Route route : routes) {
        if (route == Route::cpu && !to_shade) return {.why_not_cuda = first_obstacle};
        for (const Gpu& gpu : gpus) {
            // A software driver runs compute shaders on the CPU too, only more slowly.
            if (route == Route::vulkan && gpu.is_software() && routes.back() == Route::cpu) continue;
            const std::string obstacle = obstacle_on(gpu, route, to_shade, can_present);
            if (obstacle.empty())
                return {.route = route, .gpu = gpu, .why_not_cuda = route > Route::cuda_in_queue ? first_obstacle : ""};
            if (first_obstacle.empty()) first_obstacle = obstacle;
        }
    }
    if (gpus.empty() && (routes.size() > 1 || first_obstacle.empty())) throw Error(machine.why_no_vulkan);
    throw Error(std::format("cannot use {}: {}", name_of(routes.front()), first_obstacle));
}

}  // namespace

vk::InstanceOptions instance_options(const BinningOptions& options) {
    if (!options.validates) return {};
    return {.on_validation_message = [](const char* message) {
        has_messages = true;
        std::cerr << "froxel: Vulkan validation: " << message << '\n';
    }};
}

bool has_validation_messages() { return has_messages; }

Machine Machine::survey(const BinningOptions& options) {
    Machine machine{.why_no_vulkan = vk::no_driver};
    try {
        machine.instance = std::make_shared<vk::Instance>(instance_options(options));
    } catch (const Error& error) {
        if (options.validates) throw;
        machine.why_no_vulkan = error.what();
    }
    machine.gpus = list_gpus(machine.instance.get());
    return machine;
}

std::vector<Gpu> Machine::named(const std::string& device) const {
    std::vector<Gpu> found = matching(gpus, device);
    if (found.empty() && !device.empty())
        throw Error(std::format("no GPU matches --device {}; `froxel devices` lists them", in_quotes(device)));
    return found;
}

std::string Hardware::description() const {
    if (device == nullptr && route == Route::cpu) return "cpu";
    return std::format("{}{} {}", name_of(route), route == Route::cpu ? ", shaded on" : " on", gpu.name());
}

std::string Hardware::description(const Method* method) const {
    if (method == nullptr) return "every light at every pixel, on " + gpu.name();
    return description() + (why_not_cuda.empty() ? "" : "; not cuda, as " + why_not_cuda);
}

Hardware hardware_for_building(const BinningOptions& options) {
    const Route first = candidates(options).front();
    if (first == Route::cpu) return {};
    if (first == Route::cuda) {
        if (const auto cards = matching(list_gpus(nullptr), options.device); !cards.empty())
            return {.route = Route::cuda, .gpu = cards.front()};
    }
    const Machine machine = Machine::survey(options);
    Hardware hardware = choose(options, machine, false, {});
    return hardware.route == Route::cpu ? hardware : open(std::move(hardware), machine, false);
}

Hardware hardware_for_shading(const BinningOptions& options, const Machine& machine, const CanPresent& can_present) {
    return open(choose(options, machine, true, can_present), machine, static_cast<bool>(can_present));
}

Hardware rerouted(const Hardware& hardware, BinningOptions options) {
    options.device.clear();
    Hardware chosen = choose(options, {.gpus = {hardware.gpu}}, true, {});
    chosen.device = hardware.device;
    return chosen;
}

}  // namespace froxel
