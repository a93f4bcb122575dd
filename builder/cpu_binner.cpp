// Row-span binning on all cores: a stable counting sort of lights into rows, then of runs into cells.
#include <algorithm>
#include <numeric>

#include "builder/binner.hpp"
#include "builder/parallel.hpp"
#include "shaders/shared/light_runs.h"

namespace froxel {
namespace {

// A light's run in one row.
struct Entry {
    std::uint32_t light;
    std::uint16_t first;
    std::uint16_t end;
};

constexpr std::size_t least_chunk_lights = 256;
constexpr std::size_t chunks_per_thread = 8;  // Slack for lights of uneven size.

class CpuBinner final : public Binner {
public:
    LightLists bin(const FroxelGrid& grid, const LightGeometry& lights) override {
        grid_ = grid.device();
        lights_ = &lights;
        rows_ = static_cast<std::size_t>(grid_.y.count) * grid_.slices;
        const std::size_t most_chunks = chunks_per_thread * thread_count();
        chunks_ = std::clamp<std::size_t>(lights.spheres.size() / least_chunk_lights, 1, most_chunks);

        count_rows();
        place_rows();
        find_runs();
        LightLists lists;
        count_cells(lists);
        fill_cells(lists);
        return lists;
    }

private:
    [[nodiscard]] gpu::Cone volume(std::size_t light) const {
        const gpu::LightCone cone = lights_->cones.empty() ? gpu::LightCone{{}, -1} : lights_->cones[light];
        return light_volume(grid_, lights_->spheres[light], cone);
    }

    [[nodiscard]] std::size_t chunk_start(std::size_t chunk) const { return lights_->spheres.size() * chunk / chunks_; }

    [[nodiscard]] std::span<const Entry> entries_of(std::size_t row) const {
        return {entries_.data() + row_starts_[row], entries_.data() + row_starts_[row + 1]};
    }

    // Leaves in cursors_ how many lights each chunk has in each row.
    void count_rows() {
        boxes_.resize(lights_->spheres.size());
        cursors_.assign(chunks_ * (rows_ + 1), 0);
        parallel_for(chunks_, 1, [&](std::size_t chunk) {
            const auto counts = std::span(cursors_).subspan(chunk * (rows_ + 1), rows_ + 1);
            for (std::size_t light = chunk_start(chunk), end = chunk_start(chunk + 1); light < end; ++light) {
                const gpu::RowBox box = boxes_[light] = light_rows(grid_, volume(light));
                for (int slice = box.slices.first; slice < box.slices.end; ++slice) {
                    ++counts[slice * grid_.y.count + box.y.first];
                    --counts[slice * grid_.y.count + box.y.end];
                }
            }
            std::partial_sum(counts.begin(), counts.end(), counts.begin());
        });
    }

    // Turns those counts into the place in entries_ where each chunk continues each row.
    void place_rows() {
        row_starts_.resize(rows_ + 1);
        std::uint64_t total = 0;
        for (std::size_t row = 0; row <= rows_; ++row) {
            row_starts_[row] = static_cast<std::uint32_t>(total);
            for (std::size_t chunk = 0; chunk < chunks_; ++chunk) {
                total += std::exchange(cursors_[chunk * (rows_ + 1) + row], static_cast<std::uint32_t>(total));
            }
        }
        check_pair_count(total);
        entries_.resize(total);
    }

    void find_runs() {
        std::vector<gpu::Row> rows;
        rows.reserve(rows_);
        for (int slice = 0; slice < grid_.slices; ++slice) {
            for (int y = 0; y < grid_.y.count; ++y) rows.push_back(row_at(grid_, y, slice));
        }
        parallel_for(chunks_, 1, [&](std::size_t chunk) {
            std::uint32_t* cursors = &cursors_[chunk * (rows_ + 1)];
            for (std::size_t light = chunk_start(chunk), end = chunk_start(chunk + 1); light < end; ++light) {
                const gpu::RowBox box = boxes_[light];
                if (box.y.end == 0) continue;
                const gpu::Cone shape = volume(light);
                for (int slice = box.slices.first; slice < box.slices.end; ++slice) {
                    for (int y = box.y.first; y < box.y.end; ++y) {
                        const int row = slice * grid_.y.count + y;
                        const gpu::Run run = light_run(grid_, shape, rows[row]);
                        entries_[cursors[row]++] = {.light = static_cast<std::uint32_t>(light),
                                                    .first = static_cast<std::uint16_t>(run.first),
                                                    .end = static_cast<std::uint16_t>(run.end)};
                    }
                }
            }
        });
    }

    [[nodiscard]] std::size_t rows_per_task() const { return entries_.size() < 16384 ? rows_ : 1; }

    void count_cells(LightLists& lists) const {
        const std::size_t columns = grid_.x.count;
        lists.offsets.resize(rows_ * columns + 1);
        parallel_for(rows_, rows_per_task(), [&](std::size_t row) {
            std::vector<std::uint32_t> steps(columns + 1);
            for (const Entry& entry : entries_of(row)) {
                ++steps[entry.first];
                --steps[entry.end];
            }
            std::partial_sum(steps.begin(), steps.end() - 1, &lists.offsets[row * columns]);
        });
        std::uint64_t total = 0;
        for (std::uint32_t& offset : lists.offsets) total += std::exchange(offset, static_cast<std::uint32_t>(total));
        check_pair_count(total);
        lists.indices.resize(total);
    }

    void fill_cells(LightLists& lists) const {
        const std::size_t columns = grid_.x.count;
        parallel_for(rows_, rows_per_task(), [&](std::size_t row) {
            std::vector<std::uint32_t> cursors(&lists.offsets[row * columns], &lists.offsets[(row + 1) * columns]);
            for (const Entry& entry : entries_of(row)) {
                for (int x = entry.first; x < entry.end; ++x) lists.indices[cursors[x]++] = entry.light;
            }
        });
    }

    gpu::Grid grid_{};
    const LightGeometry* lights_ = nullptr;
    std::size_t rows_ = 0;
    std::size_t chunks_ = 0;
    std::vector<gpu::RowBox> boxes_;
    std::vector<std::uint32_t> cursors_;  // [chunk][rows_ + 1]
    std::vector<std::uint32_t> row_starts_;
    std::vector<Entry> entries_;
};

}  // namespace

std::unique_ptr<Binner> make_cpu_binner() { return std::make_unique<CpuBinner>(); }

}  // namespace froxel
