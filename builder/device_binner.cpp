#include "builder/device_binner.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "builder/aabb_plan.hpp"
#include "builder/pair_estimate.hpp"
#include "shaders/shared/zbin.h"

namespace froxel {
namespace {

constexpr std::array<std::byte, Plan::counter_bytes> zeros{};

template <class Element>
std::vector<Element> read_elements(Accelerator::Memory& memory, std::size_t count) {
    std::vector<Element> elements(count);
    memory.read(std::as_writable_bytes(std::span(elements)));
    return elements;
}

LightLists pack_lists(std::span<const gpu::Cell> cells, std::span<const std::uint32_t> indices, bool ascending) {
    LightLists lists;
    lists.offsets.reserve(cells.size() + 1);
    lists.offsets.push_back(0);
    for (const gpu::Cell& cell : cells) lists.offsets.push_back(lists.offsets.back() + cell.count);
    lists.indices.resize(lists.offsets.back());
    parallel_for(cells.size(), 1024, [&](std::size_t cell) {
        const auto first = lists.indices.begin() + lists.offsets[cell];
        const auto last = std::copy_n(indices.begin() + cells[cell].offset, cells[cell].count, first);
        if (!ascending) std::sort(first, last);
    });
    return lists;
}

Target limited(Target target, const BinnerOptions& options) {
    if (options.most_shared_bytes > 0) target.shared_bytes = std::min(target.shared_bytes, options.most_shared_bytes);
    return target;
}

// A cell gets all that a pixel at any depth of its slice might visit.
LightLists expand_zbins(const gpu::BinJob& job, Accelerator::Memory& device_indices) {
    const auto words = read_elements<std::uint32_t>(device_indices, gpu::zbin_words(job));
    const int tiles = job.grid.x.count * job.grid.y.count;
    std::vector<gpu::ZBin> stretches(job.grid.slices, {~0U, 0});
    for (std::uint32_t bin = 0; bin < gpu::zbin_count(job.grid); ++bin) {
        gpu::ZBin& stretch = stretches[bin / gpu::zbins_per_slice];
        const std::uint32_t* own = &words[gpu::zbin_start(job, bin)];
        if (own[0] < own[1]) stretch = {std::min(stretch.first, own[0]), std::max(stretch.end, own[1])};
    }
    std::vector<std::vector<std::uint32_t>> visited(cell_count(job.grid));
    parallel_for(visited.size(), 64, [&](std::size_t cell) {
        const gpu::ZBin stretch = stretches[cell / tiles];
        const std::uint32_t* mask = words.data() + gpu::zbin_mask_start(job, static_cast<int>(cell % tiles));
        for (std::uint32_t word = stretch.first / 32; word < gpu::divide_up(stretch.end, 32); ++word) {
            for (std::uint32_t bits = mask[word] & gpu::zbin_bits(stretch, word); bits != 0; bits &= bits - 1) {
                visited[cell].push_back(words[word * 32 + std::countr_zero(bits)]);
            }
        }
        std::ranges::sort(visited[cell]);
    });
    return concatenate(visited);
}

}  // namespace

DeviceBinner::DeviceBinner(std::shared_ptr<Accelerator> accelerator, const Method& method, const BinnerOptions& options)
    : accelerator_(std::move(accelerator)),
      job_{.cap = options.cap},
      capacity_{.exact = options.exact_buffers},
      scratch_(method, limited(accelerator_->target(), options), [this](std::size_t bytes) {
          reserve(scratch_memory_, bytes);
          scratch_memory_->write(zeros);
          return scratch_memory_->address();
      }) {
    if (!accelerator_->can_run(method))
        throw Error(std::format("the method {} is not written for this back end", method.name));
    reserve(shortfall_, sizeof(gpu::Shortfall));
    shortfall_->write(std::span(zeros).first(sizeof(gpu::Shortfall)));
    job_.shortfall = shortfall_->address();
}

void DeviceBinner::reserve(Buffer& buffer, std::size_t bytes) {
    if (buffer && buffer->size() >= bytes) return;
    buffer.reset();
    buffer = accelerator_->allocate(std::max<std::size_t>(bytes, 16));
}

Plan DeviceBinner::plan() {
    reserve(indices_, capacity_.indices * sizeof(std::uint32_t));
    job_.indices = indices_->address();
    job_.index_capacity = capacity_.indices;
    job_.entry_capacity = capacity_.entries;
    return scratch_.plan(job_, {grids_, is_repeatable_});
}

Address DeviceBinner::upload(Buffer& buffer, std::span<const std::byte> bytes) {
    if (bytes.empty()) return {};
    reserve(buffer, bytes.size());
    buffer->write(bytes);
    return buffer->address();
}

std::size_t DeviceBinner::all_cells() const { return std::max<std::size_t>(grids_.size(), 1) * cell_count(job_.grid); }

void DeviceBinner::bin_on_device(const FroxelGrid& grid, const LightGeometry& lights,
                                 std::span<const gpu::DepthRange> depths) {
    if (!traits().skips_cells) depths = {};
    if (traits().layout != ListLayout::zbin && job_.cap == 0 && depths.empty()) refuse_too_many_pairs(grid, lights);
    grids_.clear();
    run(grid, lights, depths);
}

void DeviceBinner::bin_on_device(std::span<const FroxelGrid> grids, const LightGeometry& lights, bool is_repeatable) {
    grids_.clear();
    for (const FroxelGrid& grid : grids) {
        refuse_too_many_pairs(grid, lights);
        grids_.push_back(grid.device());
    }
    is_repeatable_ = is_repeatable;
    run(grids.front(), lights, {});
}

void DeviceBinner::run(const FroxelGrid& grid, const LightGeometry& lights, std::span<const gpu::DepthRange> depths) {
    job_.spheres = upload(spheres_, std::as_bytes(std::span(lights.spheres)));
    job_.cones = upload(cones_, std::as_bytes(std::span(lights.cones)));
    job_.depths = upload(depths_, std::as_bytes(depths));
    job_.grid = grid.device();
    reserve(cells_, all_cells() * sizeof(gpu::Cell));
    job_.cells = cells_->address();
    job_.light_count = static_cast<std::uint32_t>(lights.spheres.size());
    capacity_.expect(grid.cell_count(), job_.light_count);
    capacity_.bin_until_complete([this] {
        const Plan steps = plan();
        accelerator_->run(steps, scratch_memory_.get());
        const gpu::Shortfall shortfall = read_elements<gpu::Shortfall>(*shortfall_, 1).front();
        if (fell_short(shortfall)) shortfall_->write(std::span(zeros).first(sizeof(gpu::Shortfall)));
        return shortfall;
    });
}

std::vector<LightLists> DeviceBinner::read_lists() {
    if (traits().layout == ListLayout::zbin) return {expand_zbins(job_, *indices_)};
    auto cells = read_elements<gpu::Cell>(*cells_, all_cells());
    std::size_t end = 0;
    for (gpu::Cell& cell : cells) {
        if (job_.cap > 0) cell.count = std::min(cell.count, job_.cap);
        end = std::max(end, std::size_t{cell.offset} + cell.count);
    }
    if (end * sizeof(std::uint32_t) > indices_->size()) throw Error("the method wrote a list past its buffer");
    const auto indices = read_elements<std::uint32_t>(*indices_, end);
    const std::size_t each = cell_count(job_.grid);
    std::vector<LightLists> lists(cells.size() / each);
    parallel_for(lists.size(), 1, [&](std::size_t camera) {
        lists[camera] = pack_lists(std::span(cells).subspan(camera * each, each), indices, traits().ascending);
    });
    return lists;
}

LightLists DeviceBinner::bin(const FroxelGrid& grid, const LightGeometry& lights) {
    return bin_visible(grid, lights, {});
}

LightLists DeviceBinner::bin_visible(const FroxelGrid& grid, const LightGeometry& lights,
                                     std::span<const gpu::DepthRange> depths) {
    bin_on_device(grid, lights, depths);
    return std::move(read_lists().front());
}

std::vector<LightLists> DeviceBinner::bin_cameras(std::span<const FroxelGrid> grids, const LightGeometry& lights) {
    if (traits().add_camera_steps == nullptr) return Binner::bin_cameras(grids, lights);
    std::vector<LightLists> lists;
    // The cameras of a call share the limit on pairs, which must not stop what would fit alone.
    const std::size_t most_pairs = (lights.spheres.size() + 1) * grids.front().cell_count();
    const std::size_t at_once = std::clamp<std::size_t>(max_pairs / most_pairs, 1, most_cameras);
    for (std::size_t first = 0; first < grids.size(); first += at_once) {
        bin_on_device(grids.subspan(first, std::min(at_once, grids.size() - first)), lights, true);
        std::ranges::move(read_lists(), std::back_inserter(lists));
    }
    return lists;
}

std::vector<gpu::Aabb> DeviceBinner::aabbs(const FroxelGrid& grid, AabbFrame frame) {
    const Buffer boxes = accelerator_->allocate(grid.cell_count() * sizeof(gpu::Aabb));
    accelerator_->run(plan_aabbs(grid, frame, boxes->address()), nullptr);
    return read_elements<gpu::Aabb>(*boxes, grid.cell_count());
}

Stopwatch DeviceBinner::stopwatch() { return accelerator_->stopwatch({plan()}, scratch_memory_.get()); }

Stopwatch DeviceBinner::stopwatch(std::span<const FroxelGrid> grids) {
    std::vector<Plan> plans;
    for (const FroxelGrid& grid : grids) {
        job_.grid = grid.device();
        plans.push_back(scratch_.plan(job_));
    }
    return accelerator_->stopwatch(std::move(plans), scratch_memory_.get());
}

std::size_t DeviceBinner::memory_bytes() const { return cells_->size() + indices_->size() + scratch_memory_->size(); }

}  // namespace froxel
