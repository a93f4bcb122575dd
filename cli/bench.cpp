#include <algorithm>
#include <format>
#include <iostream>

#include "base/files_read.hpp"
#include "bench/sheet.hpp"
#include "bench/workloads.hpp"
#include "builder/rivals/registry.hpp"
#include "cli/options.hpp"
#include "setup/hardware.hpp"
#include "setup/loading.hpp"
#include "setup/relative_paths.hpp"
#include "setup/setup_file.hpp"

namespace froxel::cli {
namespace {

constexpr std::size_t most_own_frames = 8;  // So many frames of a path are timed, evenly spaced.
constexpr std::uint32_t handover_batch = 8;

BenchSetup with_files_renamed(BenchSetup setup, const std::function<std::string(const std::string&)>& rename) {
    for (std::string& input : setup.inputs) input = rename(input);
    if (!setup.camera.empty()) setup.camera = rename(setup.camera);
    return setup;
}

// Release 0.1.0 stored the names as they were typed, so the working folder is tried too.
BenchSetup stored_setup(const Path& path) {
    return with_files_renamed(
        within(path.string(), [&] { return parse_setup(read_file(path)); }),
        [names = RelativePaths(path)](const std::string& name) { return names.file_named(name, ""); });
}

BenchSetup setup_of(const Options& options) {
    if (options.rerun) return stored_setup(*options.rerun);
    BenchSetup setup = options.bench;
    const auto by_default = [](auto& list, std::remove_reference_t<decltype(list)> values) {
        if (list.empty()) list = std::move(values);
    };
    if (options.is_quick) {
        if (setup.inputs.empty()) by_default(setup.counts, {256, 4096});
        by_default(setup.grids, {"16x9x24"});
        setup.picture = {320, 180};
    }
    if (setup.inputs.empty()) {
        by_default(setup.families, {workload_families.begin(), workload_families.end()});
        by_default(setup.counts, {256, 4096, 65536, 1048576});
    }
    by_default(setup.orders, {std::string(light_orders.front())});
    by_default(setup.cells, {std::string(cell_choices.front())});
    by_default(setup.grids, {"16x9x24", "60x34x64"});
    if (options.input.size) setup.picture = {options.input.size->x, options.input.size->y};
    return setup;
}

class Bench {
public:
    Bench(const BenchSetup& setup, const BinningOptions& options)
        : results_{.setup = setup}, picture_(setup.picture[0], setup.picture[1]) {
        for (const std::string& name : setup.methods) methods_.push_back(&find_method(name));
        if (methods_.empty()) methods_.assign(all_methods().begin(), all_methods().end());
        const Machine machine = Machine::survey(options);
        if (const auto gpus = machine.named(options.device); !gpus.empty()) gpu_ = gpus.front();
        if (gpu_ && gpu_->obstacle(Route::cpu, true).empty()) {
            const vk::Adapter& adapter = gpu_->adapter.value();
            device_ = std::make_shared<vk::Device>(
                machine.instance, adapter, vk::DeviceOptions{.launches_cuda_kernels = adapter.launches_cuda_kernels});
        }
        for (const Route route : all_routes) {
            const bool is_named = std::ranges::count(setup.backends, name_of(route)) > 0;
            const std::string why_not = obstacle(route, false);
            if (is_named && !why_not.empty()) throw Error(std::format("cannot use {}: {}", name_of(route), why_not));
            if (is_named || (setup.backends.empty() && route != Route::cuda_in_queue && why_not.empty()))
                add_backend(route);
        }
        if (backends_.empty()) throw Error("none of these methods is written for a back end that can run here");
        if (setup.cameras > 0 &&
            std::ranges::none_of(backends_, [](const BenchBackend& each) { return each.accelerator != nullptr; }))
            throw Error("--cameras needs a back end other than cpu");
        if (setup.cameras > 0 && std::ranges::count(setup.cells, "all") == 0)
            throw Error("--cameras times whole grids, so it needs --cells all or all,visible");
        if (setup.cameras > 0 && std::ranges::count(methods_, &froxel_method()) == 0)
            throw Error("--cameras times the method froxel, so that must be among those of --method");
    }

    BenchResults run() {
        if (results_.setup.with_shading) measure_handovers();
        for (std::size_t i = 0; i < results_.setup.seeds; ++i) {
            if (results_.setup.inputs.empty()) {
                run_families(results_.setup.seed + i);
            } else {
                run_inputs(results_.setup.seed + i);
            }
        }
        return results_;
    }

private:
    [[nodiscard]] std::string obstacle(Route route, bool to_shade) const {
        if (gpu_) return gpu_->obstacle(route, to_shade);
        return route == Route::cpu && !to_shade ? "" : "no GPU was found";
    }

    [[nodiscard]] BenchBackend open(Route route) const {
        BenchBackend backend{.route = route, .accelerator = make_accelerator(route, gpu_.value_or(Gpu{}), device_)};
        backend.calibrate();
        return backend;
    }

    void add_backend(Route route) {
        if (std::ranges::none_of(methods_, [&](const Method* method) { return is_written_for(*method, route); }))
            return;
        const BenchBackend& backend = backends_.emplace_back(open(route));
        results_.backends.push_back(
            {.route = route,
             .device = backend.accelerator ? backend.accelerator->name() : make_cpu_binner()->device_name(),
             .driver = backend.accelerator ? backend.accelerator->driver() : "",
             .empty_launch_us = backend.empty_launch_us,
             .gigabytes_per_second = backend.bytes_per_us / 1e3});
    }

    void measure_handovers() {
        for (const Route route : {Route::cuda, Route::cuda_in_queue, Route::vulkan}) {
            if (!obstacle(route, true).empty()) continue;
            BenchBackend backend = open(route);
            results_.handovers.push_back(measure_handover(*device_, backend, 1));
            if (route == Route::cuda) results_.handovers.push_back(measure_handover(*device_, backend, handover_batch));
        }
    }

    void run_families(std::uint64_t seed) {
        const BenchSetup& setup = results_.setup;
        total_ = setup.families.size() * setup.sizes.size() * setup.grids.size() * setup.counts.size();
        for (const std::string& family : setup.families) {
            for (const double size : setup.sizes) {
                for (const std::string& grid : setup.grids) {
                    for (const std::size_t count : setup.counts) {
                        const auto lights = std::make_shared<const Lights>(make_workload({family, count, size, seed}));
                        run_orders({.family = family, .size = size, .seed = seed},
                                   {workload_camera(), lights, GridSpec::parse(grid)}, nullptr);
                    }
                }
            }
        }
    }

    void run_inputs(std::uint64_t seed) {
        const BenchSetup& setup = results_.setup;
        Settings settings{.input = {.paths = {setup.inputs.begin(), setup.inputs.end()}}};
        if (!setup.camera.empty()) settings.apply({{"camera", setup.camera}});
        expand_setups(settings);
        InputOptions& files = settings.input;
        files.seed = seed;
        files.size = picture_;
        for (std::size_t i = 0; i < std::max<std::size_t>(setup.counts.size(), 1); ++i) {
            if (!setup.counts.empty()) files.scatter_count = setup.counts[i];
            Inputs inputs = load_inputs(files, Purpose::picture);
            if (!inputs.scene_files.empty()) inputs.scene_bounds = inputs.scene.bounds();
            if (i == 0) inputs.print_warnings();
            const FrameRange held = inputs.held_frames();
            const std::size_t frames = std::min(held.size(), most_own_frames);
            total_ = std::max<std::size_t>(setup.counts.size(), 1) * setup.grids.size() * frames;
            for (const std::string& grid : setup.grids) {
                for (std::size_t step = 0; step < frames; ++step) {
                    const std::size_t frame = held.first + step * held.size() / frames;
                    const Shot shot = inputs.shot_at(frame);
                    run_orders({.family = Path(setup.inputs.front()).filename().string(), .frame = frame, .seed = seed},
                               {shot.camera, shot.lights, GridSpec::parse(grid)}, &inputs.scene,
                               inputs.scene_end(shot.camera, frame));
                }
            }
        }
    }

    void run_orders(BenchCase each, FrameRequest frame, const Scene* scene, std::optional<double> scene_end = {}) {
        const auto given = frame.lights;
        for (const std::string& order : results_.setup.orders) {
            each.order = order;
            frame.lights = std::make_shared<const Lights>(in_order(*given, order, frame.camera));
            for (const std::string& cells : results_.setup.cells) {
                each.cells = cells;
                run_case(each, frame, scene, scene_end);
            }
        }
    }

    ShadingTimer& shading(const Scene* scene) {
        if (!shading_) shading_.emplace(*device_, scene, picture_);
        return *shading_;
    }

    CellDepths depths_of(const FrameRequest& frame, const FroxelGrid& grid, const Scene* scene) {
        if (scene == nullptr) return sheet_depths(grid);
        if (const std::string why_not = obstacle(Route::vulkan, true); !why_not.empty())
            throw Error("cannot find the scene's visible cells: " + why_not);
        return shading(scene).find_depths(frame);
    }

    void run_case(BenchCase each, FrameRequest frame, const Scene* scene, std::optional<double> scene_end) {
        const BenchSetup& setup = results_.setup;
        const FroxelGrid grid = grid_for_lights(frame.camera, picture_, frame.grid, *frame.lights, scene_end);
        const GridSpec spec = frame.grid.resolved(picture_, frame.lights->size());
        each.lights = frame.lights->size();
        each.grid = grid.name();
        std::cerr << std::format("[{}/{}] {}, {} lights in {} order, {} cells of {}, seed {}\n",
                                 results_.cases.size() + 1,
                                 total_ * setup.orders.size() * setup.cells.size() * setup.seeds, each.family,
                                 each.lights, each.order, each.cells, each.grid, each.seed);
        if (each.cells == "visible") {
            // The picture must be shaded on the very grid that the depths are for.
            frame.camera = grid.camera();
            frame.grid = spec;
            frame.depths = std::make_shared<const CellDepths>(depths_of(frame, grid, scene));
        }
        each.measurements = measure(grid, *frame.lights, backends_, methods_, setup.timing,
                                    frame.depths ? std::span(*frame.depths) : std::span<const gpu::DepthRange>());
        for (const BenchBackend& backend : backends_) {
            if (setup.cameras > 0 && backend.accelerator && !frame.depths)
                each.camera_timings.push_back(
                    measure_cameras(grid, spec, *frame.lights, setup.cameras, backend, setup.timing));
        }
        // A method's lists are the same on every back end, so they are shaded once.
        std::vector<const Method*> shaded;
        for (Measurement& measurement : each.measurements) {
            if (!results_.setup.with_shading || !measurement.skipped.empty() ||
                !obstacle(measurement.route, true).empty() || std::ranges::count(shaded, measurement.method) > 0) {
                continue;
            }
            ShadingTimer& timer = shading(scene);
            try {
                measurement.shading_us = timer.measure(frame, measurement);
            } catch (const Error& error) {
                measurement.shading_skipped = error.what();
                shading_.reset();
            }
            shaded.push_back(measurement.method);
        }
        results_.cases.push_back(std::move(each));
    }

    BenchResults results_;
    glm::ivec2 picture_;
    std::vector<const Method*> methods_;
    std::optional<Gpu> gpu_;
    std::shared_ptr<vk::Device> device_;
    std::vector<BenchBackend> backends_;
    std::optional<ShadingTimer> shading_;
    std::size_t total_ = 0;  // Cases for each order, choice of cells and seed.
};

}  // namespace

int bench(const Options& options) {
    const BenchSetup setup = setup_of(options);
    const Path& folder = options.output;
    if (!folder.empty()) {
        std::error_code ignored;  // The next line reports it.
        create_directories(folder, ignored);
        for (const std::string& input : setup.inputs) FilesRead::note(input);
        for (const char* name : {"bench.json", "bench.csv", "bench.html"}) check_writable(folder / name);
    }
    BenchResults results = Bench(setup, options.binning).run();
    const BenchResults medians = results.over_seeds();
    std::cout << format_table(medians);
    if (!folder.empty()) {
        results.setup = with_files_renamed(results.setup, [names = RelativePaths(folder / "bench.json")](
                                                              const std::string& file) { return names.name_of(file); });
        write_file(folder / "bench.json", format_json(results));
        write_file(folder / "bench.csv", format_csv(results));
        write_file(folder / "bench.html", format_html(medians));
    }
    if (results.any_wrong()) throw Error("a method made wrong lists; see the table");
    return 0;
}

}  // namespace froxel::cli
