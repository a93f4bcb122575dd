#include "window/window_renderer.hpp"

#include <format>

#include "scene/formats/images/write.hpp"

namespace froxel {
namespace {

// Each of these takes about a tenth of a second on a workstation's card.
constexpr double most_light_pixels = 1e10;
constexpr double most_pair_tests = 5e10;
constexpr double software_slowness = 20;

std::string slowness_of(const FrameRequest& request, const Method* method, const Hardware& hardware, glm::ivec2 size) {
    const auto lights = double(request.lights->size());
    const GridSpec grid = request.grid.resolved(size, request.lights->size());
    const glm::dvec2 tiles =
        grid.tile_pixels > 0 ? ceil(glm::dvec2(size) / double(grid.tile_pixels)) : glm::dvec2(grid.tiles);
    const bool takes_all = method == nullptr || request.look.debug_view == gpu::debug_difference;
    const auto refusal = [](const std::string& what) {
        return what + " is too slow for a window; `froxel render` can do it";
    };
    const double light_pixels = lights * size.x * size.y / (takes_all ? 1 : tiles.x * tiles.y);
    if ((takes_all || !request.grid.is_auto()) &&
        light_pixels * (hardware.gpu.is_software() ? software_slowness : 1) > most_light_pixels)
        return refusal(std::format("shading {}x{} pixels with {} {} lights", size.x, size.y,
                                   takes_all ? "all" : "so few tiles for", request.lights->size()));
    const bool is_on_cpu = hardware.route == Route::cpu || hardware.gpu.is_software();
    if (method != nullptr && method->traits.tests_every_pair &&
        lights * tiles.x * tiles.y * grid.slices * (is_on_cpu ? software_slowness : 1) > most_pair_tests) {
        return refusal(std::format("{} with {} lights", method->name, request.lights->size()));
    }
    return "";
}

auto feed_options_of(const BinningOptions& binning) {
    return std::tuple(binning.backend, binning.in_queue, binning.method, binning.cap);
}

}  // namespace

WindowRenderer::WindowRenderer(Hardware hardware, BinningOptions binning, const Scene& scene)
    : hardware_(std::move(hardware)), binning_(std::move(binning)) {
    set_scene(scene);
}

std::unique_ptr<LightFeed> WindowRenderer::new_feed() const {
    return make_feed(*hardware_.device, hardware_.route, binning_.method, {.slots = 1, .cap = binning_.cap});
}

void WindowRenderer::set_format(const PictureFormat& format) {
    picture_.reset();
    format_ = format;
    auto renderer = std::move(renderer_);
    if (renderer) renderer->set_format(format);
    renderer_ = std::move(renderer);
}

void WindowRenderer::set_scene(const Scene& scene) {
    renderer_ = std::make_unique<Renderer>(*hardware_.device, scene, new_feed(), format_);
    picture_.reset();
    is_warm_ = false;
}

void WindowRenderer::update_materials(const Scene& scene) {
    if (renderer_) renderer_->update_materials(scene);
}

std::string WindowRenderer::why_too_slow(const FrameRequest& request, const Method* method) const {
    return slowness_of(request, method, hardware_, format_.size);
}

// Puts the binner's shaders in the driver's cache, so that a switch from CUDA does not wait a second for the compiler.
void WindowRenderer::warm_compute_shaders(const gpu::BinJob& job) {
    const bool is_busy = warming_.valid() && warming_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
    const bool is_on_cuda = hardware_.route == Route::cuda || hardware_.route == Route::cuda_in_queue;
    if (is_busy || !is_on_cuda || std::exchange(warmed_lights_, job.light_count) == job.light_count) return;
    warming_ = std::async(std::launch::async, [device = hardware_.device.get(), job] {
        vk::PlanRecorder recorder(*device, vk::KernelForm::compute_shader, 1);
        recorder.compile(std::array{froxel_method().plan(job, recorder.target())});
    });
}

void WindowRenderer::draw(const FrameRequest& request, const BinningOptions& binning, const Scene& scene) {
    const bool has_new_feed = feed_options_of(binning) != feed_options_of(binning_);
    Hardware hardware = has_new_feed ? rerouted(hardware_, binning) : hardware_;
    if (const std::string why = slowness_of(request, binning.method, hardware, format_.size); !why.empty())
        throw Error(why);
    hardware_ = std::move(hardware);
    binning_ = binning;
    picture_.reset();
    if (!renderer_) set_scene(scene);
    auto renderer = std::move(renderer_);
    if (has_new_feed) renderer->set_feed(new_feed());
    renderer->submit({&request, 1});
    picture_ = renderer->take();
    // A software driver compiles when it first draws.
    if (!std::exchange(is_warm_, true) && !hardware_.gpu.is_software()) renderer->warm_up();
    warm_compute_shaders(renderer->job(0));
    renderer_ = std::move(renderer);
}

void WindowRenderer::save_png(const Path& path) const {
    std::vector<std::uint32_t> pixels(picture_.value().pixel_count());
    vk::download(*hardware_.device, *picture_->pixels, std::as_writable_bytes(std::span(pixels)));
    for (std::uint32_t& pixel : pixels) {
        if (format_.output == gpu::output_bgra)
            pixel = (pixel & 0xff00ff00U) | (pixel >> 16U & 0xffU) | (pixel & 0xffU) << 16U;
    }
    write_png(path, picture_->size, pixels);
}

}  // namespace froxel
