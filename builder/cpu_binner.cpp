// Row-span binning on all cores: a stable counting sort of lights into rows, then of runs into cells.
#include <algorithm>
#include <numeric>
#include <utility>

#include "base/parallel.hpp"
#include "builder/binner.hpp"
#include "builder/light_batch.hpp"
#include "builder/pair_estimate.hpp"

namespace froxel {
namespace {

constexpr std::size_t least_chunk_lights = 512;
constexpr std::size_t chunks_per_thread = 8;  // Several chunks even out lights of different sizes.
constexpr std::size_t least_parallel_entries = 16384;
constexpr std::size_t cone_cost = 16;  // A cone's entry costs so many times a point light's.

class CpuBinner final : public Binner {
public:
    LightLists bin(const FroxelGrid& grid, const LightGeometry& lights) override {
        refuse_too_many_pairs(grid, lights);
        grid_ = grid.device();
        lights_ = &lights;
        rows_ = static_cast<std::size_t>(grid_.y.count) * grid_.slices;
        chunks_.resize(
            std::clamp<std::size_t>(lights.spheres.size() / least_chunk_lights, 1, chunks_per_thread * thread_count()));
        parallel_for(chunks_.size(), 1, [this](std::size_t chunk) { count_rows(chunk); });
        place_rows();
        parallel_for(chunks_.size(), 1, [this](std::size_t chunk) { scatter_rows(chunks_[chunk]); });

        const std::size_t rows_per_task =
            members_.size() * (lights.cones.empty() ? 1 : cone_cost) < least_parallel_entries ? rows_ : 1;
        LightLists lists;
        lists.offsets.resize(rows_ * grid_.x.count + 1);
        parallel_for(rows_, rows_per_task, [&](std::size_t row) { count_cells(row, lists); });
        std::uint64_t total = 0;
        for (std::uint32_t& offset : lists.offsets) total += std::exchange(offset, static_cast<std::uint32_t>(total));
        check_pair_count(total);
        lists.indices.resize(total);
        parallel_for(rows_, rows_per_task, [&](std::size_t row) { fill_cells(row, lists); });
        return lists;
    }

private:
    struct Chunk {
        std::size_t first_light = 0;
        std::vector<gpu::LightBox> boxes;
        std::vector<std::uint32_t> cursors;  // For each row: first a count, and then where the chunk continues it.
    };

    void count_rows(std::size_t number) {
        Chunk& chunk = chunks_[number];
        const std::size_t count = lights_->spheres.size();
        chunk.first_light = count * number / chunks_.size();
        chunk.boxes.resize(count * (number + 1) / chunks_.size() - chunk.first_light);
        LightBatch batch(grid_, *lights_);
        for (std::size_t first = 0; first < chunk.boxes.size(); first += batch.size()) {
            batch.clear();
            for (std::size_t i = first; i < chunk.boxes.size() && !batch.is_full(); ++i)
                batch.add(chunk.first_light + i);
            batch.find_boxes(&chunk.boxes[first]);
        }
        chunk.cursors.assign(rows_ + 1, 0);
        const int lines = grid_.y.count;
        for (const gpu::LightBox box : chunk.boxes) {
            if (is_empty(box)) continue;
            for (int slice = box.slices.first; slice < box.slices.end; ++slice) {
                ++chunk.cursors[slice * lines + box.y.first];
                --chunk.cursors[slice * lines + box.y.end];
            }
        }
        std::partial_sum(chunk.cursors.begin(), chunk.cursors.end(), chunk.cursors.begin());
    }

    void place_rows() {
        row_starts_.resize(rows_ + 1);
        std::uint64_t total = 0;
        for (std::size_t row = 0; row <= rows_; ++row) {
            row_starts_[row] = static_cast<std::uint32_t>(total);
            for (Chunk& chunk : chunks_) total += std::exchange(chunk.cursors[row], static_cast<std::uint32_t>(total));
        }
        check_pair_count(total);
        members_.resize(total);
        runs_.resize(total);
    }

    void scatter_rows(Chunk& chunk) {
        const int lines = grid_.y.count;
        auto light = static_cast<std::uint32_t>(chunk.first_light);
        for (const gpu::LightBox box : chunk.boxes) {
            for (int slice = box.slices.first; slice < box.slices.end && !is_empty(box); ++slice) {
                for (int y = box.y.first; y < box.y.end; ++y) {
                    const std::uint32_t place = chunk.cursors[slice * lines + y]++;
                    members_[place] = light;
                    runs_[place] = {static_cast<std::uint16_t>(box.x.first), static_cast<std::uint16_t>(box.x.end)};
                }
            }
            ++light;
        }
    }

    void count_cells(std::size_t row, LightLists& lists) {
        const std::size_t columns = grid_.x.count;
        if (row_starts_[row] == row_starts_[row + 1]) return;
        std::vector<std::uint32_t> steps(columns + 1);
        LightBatch batch(grid_, *lights_);
        const gpu::Row bounds =
            row_at(grid_, static_cast<int>(row % grid_.y.count), static_cast<int>(row / grid_.y.count));
        for (std::size_t first = row_starts_[row], end = row_starts_[row + 1]; first < end; first += batch.size()) {
            batch.clear();
            for (std::size_t i = first; i < end && !batch.is_full(); ++i) batch.add(members_[i]);
            std::array<gpu::Run, LightBatch::capacity> found;
            for (std::size_t i = 0; i < batch.size(); ++i) found[i] = {runs_[first + i][0], runs_[first + i][1]};
            batch.find_runs(bounds, found.data());
            for (std::size_t i = 0; i < batch.size(); ++i) {
                const gpu::Run run = found[i];
                runs_[first + i] = {static_cast<std::uint16_t>(run.first), static_cast<std::uint16_t>(run.end)};
                ++steps[run.first];
                --steps[run.end];
            }
        }
        std::partial_sum(steps.begin(), steps.end() - 1, &lists.offsets[row * columns]);
    }

    void fill_cells(std::size_t row, LightLists& lists) const {
        const std::size_t columns = grid_.x.count;
        if (row_starts_[row] == row_starts_[row + 1]) return;
        std::vector<std::uint32_t> cursors(&lists.offsets[row * columns], &lists.offsets[(row + 1) * columns]);
        for (std::size_t i = row_starts_[row], end = row_starts_[row + 1]; i < end; ++i) {
            const std::uint32_t light = members_[i];
            const auto [first_column, end_column] = runs_[i];
            for (std::size_t x = first_column; x < end_column; ++x) lists.indices[cursors[x]++] = light;
        }
    }

    gpu::Grid grid_{};
    const LightGeometry* lights_ = nullptr;
    std::size_t rows_ = 0;
    std::vector<Chunk> chunks_;
    std::vector<std::uint32_t> row_starts_;
    std::vector<std::uint32_t> members_;  // The lights of each row, ascending, and their runs.
    std::vector<std::array<std::uint16_t, 2>> runs_;
};

}  // namespace

std::unique_ptr<Binner> make_cpu_binner() { return std::make_unique<CpuBinner>(); }

}  // namespace froxel
