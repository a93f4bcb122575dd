#include <algorithm>
#include <format>
#include <iostream>

#include "cli/messages.hpp"
#include "cli/staging.hpp"
#include "scene/image_file.hpp"

namespace froxel::cli {
namespace {

constexpr int default_samples = 4;
constexpr std::size_t metered_frames = 5;
constexpr std::size_t most_batched_frames = 8;
constexpr std::size_t batch_bytes = std::size_t{256} << 20;

// A hand-over from CUDA costs more than binning does, so a path shares each among as many frames as fit in memory.
std::uint32_t slots_for(const Inputs& inputs, Route route) {
    const std::size_t frames = inputs.end_frame - inputs.first_frame;
    if (frames == 1) return 1;
    const std::size_t frame_bytes =
        16 * std::size_t(inputs.size.x) * inputs.size.y + 256 * inputs.lights.front()->size();
    const std::size_t batch =
        route == Route::cuda ? std::min({batch_bytes / frame_bytes, most_batched_frames, (frames + 1) / 2}) : 1;
    return static_cast<std::uint32_t>(2 * std::max<std::size_t>(batch, 1));
}

// One exposure for the whole path, whichever of its frames are asked for.
float meter_path(Renderer& renderer, std::size_t frames, const std::function<FrameRequest(std::size_t)>& request_at) {
    const std::size_t count = std::min(frames, metered_frames);
    double sum = 0;
    int lit = 0;
    const auto quick_request = [&](std::size_t i) {
        FrameRequest request = request_at(i * (frames - 1) / (count - 1));
        request.look.samples = 1;
        return request;
    };
    renderer.stream(count, quick_request, [&](std::size_t /*frame*/, const Picture& picture) {
        if (picture.metered_exposure == 0) return;
        sum += std::log(picture.metered_exposure);
        ++lit;
    });
    return static_cast<float>(std::exp(sum / std::max(lit, 1)));
}

void save(const Path& path, const Picture& picture) {
    const std::string extension = extension_of(path);
    if (extension == ".png") return write_png(path, picture.size, picture.bytes());
    (extension == ".exr" ? write_exr : write_npy)(path, picture.size, picture.nits());
}

}  // namespace

int render(const Options& options) {
    const std::string extension = extension_of(options.output);
    if (extension != ".png" && extension != ".exr" && extension != ".npy")
        throw UsageError(options.output.string() + ": a picture's name must end in .png, .exr or .npy");
    std::vector<Path> read = options.input.paths;
    read.push_back(options.input.light_table.value_or(Path()));
    if (std::error_code ignored;
        std::ranges::any_of(read, [&](const Path& path) { return equivalent(path, options.output, ignored); })) {
        throw UsageError(options.output.string() + " is an input too, and would be lost");
    }
    static_cast<void>(PendingFile(options.output));  // Fails now, not after the work.

    auto loading = start_loading(options.input, true);
    const Hardware hardware = hardware_for_shading(options.binning, Machine::survey(options.binning));
    const Inputs inputs = loading.get();
    const FeedOptions feed{.slots = slots_for(inputs, hardware.route), .cap = options.binning.cap};
    Renderer renderer(*hardware.device, inputs.scene,
                      make_feed(*hardware.device, hardware.route, options.binning.method, feed),
                      {.size = inputs.size, .output = extension == ".png" ? gpu::output_rgba : gpu::output_nits});
    Look look = look_of(options, inputs, default_samples);
    const auto request_at = [&](std::size_t frame) {
        return FrameRequest{inputs.camera_at(frame), inputs.lights_at(frame), options.binning.grid, look};
    };
    if (extension == ".png" && !look.exposure && inputs.frame_count() > 1)
        look.exposure = meter_path(renderer, inputs.frame_count(), request_at);

    const std::size_t frames = inputs.end_frame - inputs.first_frame;
    const auto path_of = [&](std::size_t i) {
        const std::string numbered = std::format("{}_{:05}{}", options.output.stem().string(), inputs.first_frame + i,
                                                 options.output.extension().string());
        return frames == 1 ? options.output : options.output.parent_path() / numbered;
    };
    renderer.stream(
        frames, [&](std::size_t i) { return request_at(inputs.first_frame + i); },
        [&](std::size_t i, const Picture& picture) {
            save(path_of(i), picture);
            show_progress("frame", i + 1, frames);
        });
    inputs.print_warnings();
    std::cout << std::format("{}{}: {}x{}, {}; {}\n", path_of(0).string(),
                             frames == 1 ? "" : " to " + path_of(frames - 1).string(), inputs.size.x, inputs.size.y,
                             counted(inputs.lights_at(inputs.first_frame)->size(), "light"),
                             describe(hardware, options.binning.method));
    return 0;
}

}  // namespace froxel::cli
