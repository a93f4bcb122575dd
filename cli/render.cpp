#include <algorithm>
#include <format>
#include <future>
#include <iostream>

#include "base/files_read.hpp"
#include "cli/options.hpp"
#include "cli/stats.hpp"
#include "scene/formats/images/write.hpp"
#include "setup/frame_source.hpp"
#include "setup/loading.hpp"
#include "setup/messages.hpp"

namespace froxel::cli {
namespace {

constexpr std::size_t metered_frames = 5;
constexpr std::size_t most_batched_frames = 8;
constexpr std::size_t batch_bytes = std::size_t{256} << 20;
constexpr std::size_t slot_bytes_per_pixel = 16;
constexpr std::size_t slot_bytes_per_light = 256;

// A hand-over from CUDA costs more than binning does, so a path shares each among as many frames as fit in memory.
std::uint32_t slots_for(const Inputs& inputs, Route route) {
    const std::size_t frames = inputs.frames.size();
    if (frames == 1) return 1;
    const std::size_t frame_bytes = slot_bytes_per_pixel * inputs.size.x * inputs.size.y +
                                    slot_bytes_per_light * inputs.shot_at(inputs.frames.first).lights->size();
    const std::size_t batch =
        route == Route::cuda ? std::min({batch_bytes / frame_bytes, most_batched_frames, (frames + 1) / 2}) : 1;
    return static_cast<std::uint32_t>(2 * std::max<std::size_t>(batch, 1));
}

// Finds one exposure for the whole path, whichever of its frames are asked for.
float meter_path(Renderer& renderer, std::span<const std::size_t> frames,
                 const std::function<FrameRequest(std::size_t)>& request_at) {
    double sum = 0;
    int lit = 0;
    const auto quick_request = [&](std::size_t i) {
        FrameRequest request = request_at(frames[i]);
        request.look.samples = 1;
        request.look.is_temporal = false;
        return request;
    };
    renderer.stream(frames.size(), quick_request, [&](std::size_t /*frame*/, const Picture& picture) {
        if (picture.feedback.metered_exposure == 0) return;
        sum += std::log(picture.feedback.metered_exposure);
        ++lit;
    });
    return static_cast<float>(std::exp(sum / std::max(lit, 1)));
}

void save(const Path& path, const Picture& picture, bool has_layers) {
    const std::string extension = extension_of(path);
    if (extension == ".png") return write_png(path, picture.size, picture.bytes());
    if (extension == ".npy") return write_npy(path, picture.size, picture.nits());
    write_exr(path, picture.size, picture.nits(), has_layers ? picture.layers() : std::span<const glm::vec4>());
}

// A frame of a path has its number in its name, however few of them are asked for.
Path picture_path(const Path& output, const Inputs& inputs, std::size_t frame) {
    if (inputs.path_frames == 1) return output;
    return output.parent_path() / std::format("{}_{:05}{}", output.stem().string(), frame, output.extension().string());
}

void check_outputs(const Options& options) {
    const std::string extension = extension_of(options.output);
    if (options.has_layers && extension != ".exr") throw UsageError("--layers needs an output that ends in .exr");
    if (options.stats) {
        if (extension_of(*options.stats) != ".json") throw UsageError("--stats: the file's name must end in .json");
        check_writable(*options.stats);
        if (options.output.empty()) return;
    }
    if (options.output.empty()) throw UsageError("--output is required");
    if (extension != ".png" && extension != ".exr" && extension != ".npy")
        throw UsageError(options.output.string() + ": a picture's name must end in .png, .exr or .npy");
    check_writable(options.output);
}

// Only now is it known which files the scene names, and what the pictures are called.
void check_outputs_again(const Options& options, const Inputs& inputs) {
    if (options.stats) FilesRead::check_output(*options.stats);
    for (std::size_t frame = inputs.frames.first; !options.output.empty() && frame < inputs.frames.end; ++frame)
        FilesRead::check_output(picture_path(options.output, inputs, frame));
}

}  // namespace

int render(const Options& options) {
    check_outputs(options);
    const bool saves = !options.output.empty();
    const bool is_tone_mapped = !saves || extension_of(options.output) == ".png";
    auto environment = std::async(std::launch::async, read_environment, options.look);
    auto loading = std::async(std::launch::async, load_inputs, options.input, Purpose::picture, Progress());
    Hardware hardware;
    try {
        hardware = hardware_for_shading(options.binning, Machine::survey(options.binning));
    } catch (const Error&) {
        loading.get();  // Bad input is the more useful thing to be told of.
        environment.get();
        throw;
    }
    const Inputs inputs = loading.get();
    const std::shared_ptr<const Environment> surroundings = environment.get();
    check_outputs_again(options, inputs);
    const FeedOptions feed{.slots = slots_for(inputs, hardware.route), .cap = options.binning.cap};
    Renderer renderer(*hardware.device, inputs.scene,
                      make_feed(*hardware.device, hardware.route, options.binning.method, feed),
                      {.size = inputs.size,
                       .output = is_tone_mapped ? gpu::output_rgba : gpu::output_nits,
                       .for_host = saves,
                       .has_layers = options.has_layers});
    FrameSource source(options, inputs, surroundings, hardware, false);
    Look& look = source.look();
    std::size_t light_count = 0;
    const auto request_at = [&](std::size_t frame) {
        FrameRequest request = source.request_at(frame, double(frame) / frames_per_second);
        light_count = request.lights->size();
        if (options.stats) request.measure = Measure::times_and_lights;
        return request;
    };
    if (is_tone_mapped && !look.exposure && inputs.path_frames > 1) {
        look.exposure = meter_path(renderer, inputs.some_frames(metered_frames), request_at);
        if (inputs.held_frames().size() < inputs.path_frames)
            print_warning("a shard is metered by itself; give all shards one --exposure, or merge them first");
    }

    const std::size_t frames = inputs.frames.size();
    const auto path_of = [&](std::size_t i) { return picture_path(options.output, inputs, inputs.frames.first + i); };
    Stats stats(renderer.slot_count(), inputs.frames);
    bool is_replayed = true;
    renderer.stream(
        frames, [&](std::size_t i) { return request_at(inputs.frames.first + i); },
        [&](std::size_t i, const Picture& picture) {
            is_replayed &= picture.is_replayed;
            if (options.stats) stats.add(picture);
            if (saves) save(path_of(i), picture, options.has_layers);
            show_progress("frame", i + 1, frames);
        });
    if (options.stats) write_file(*options.stats, stats.json(hardware, look, inputs.size, light_count));
    inputs.print_warnings();
    const std::string pictures = path_of(0).string() + (frames == 1 ? "" : " to " + path_of(frames - 1).string());
    std::cout << std::format(
        "{}: {}x{}, {}; {}\n", saves ? pictures : options.stats.value().string(), inputs.size.x, inputs.size.y,
        counted(light_count, "light"),
        is_replayed ? "stored lists, on " + hardware.gpu.name() : hardware.description(options.binning.method));
    return 0;
}

}  // namespace froxel::cli
