#pragma once

#include "builder/accelerator.hpp"
#include "builder/binner.hpp"
#include "builder/scratch.hpp"

namespace froxel {

struct BinnerOptions {
    std::uint32_t cap = 0;                ///< See BinJob::cap.
    bool exact_buffers = false;           ///< See Capacity::exact.
    std::uint32_t most_shared_bytes = 0;  ///< If not 0, a limit on Target::shared_bytes.
};

/// Runs a method on an accelerator, and grows its buffers until the lists fit.
class DeviceBinner final : public Binner {
public:
    static constexpr std::size_t most_cameras = 64;

    /// Throws Error if the accelerator cannot run the method.
    DeviceBinner(std::shared_ptr<Accelerator> accelerator, const Method& method, const BinnerOptions& options = {});

    LightLists bin(const FroxelGrid& grid, const LightGeometry& lights) override;
    LightLists bin_visible(const FroxelGrid& grid, const LightGeometry& lights,
                           std::span<const gpu::DepthRange> depths) override;
    std::vector<LightLists> bin_cameras(std::span<const FroxelGrid> grids, const LightGeometry& lights) override;
    std::vector<gpu::Aabb> aabbs(const FroxelGrid& grid, AabbFrame frame) override;
    [[nodiscard]] std::string device_name() const override { return accelerator_->name(); }

    /// Does the first half of bin(), or with depths of bin_visible(), and leaves the result on the device.
    void bin_on_device(const FroxelGrid& grid, const LightGeometry& lights,
                       std::span<const gpu::DepthRange> depths = {});
    /// Does the same for up to most_cameras. The method must have MethodTraits::add_camera_steps.
    void bin_on_device(std::span<const FroxelGrid> grids, const LightGeometry& lights, bool is_repeatable);
    /// Does the second half: packs and, if need be, sorts the last result of each camera. For zbin, lists what a shader
    /// would visit.
    std::vector<LightLists> read_lists();
    /// Replays the last frame. It is valid until the next one.
    Stopwatch stopwatch();
    /// Replays the last frame for each of these grids in turn, as separate calls would. Each must have been binned.
    Stopwatch stopwatch(std::span<const FroxelGrid> grids);
    void set_tuning(std::uint32_t tuning) { job_.tuning = tuning; }
    /// What the lists and the scratch take on the device.
    [[nodiscard]] std::size_t memory_bytes() const;

private:
    using Buffer = std::unique_ptr<Accelerator::Memory>;

    [[nodiscard]] const MethodTraits& traits() const { return scratch_.method().traits; }
    void reserve(Buffer& buffer, std::size_t bytes);
    Address upload(Buffer& buffer, std::span<const std::byte> bytes);
    [[nodiscard]] std::size_t all_cells() const;
    Plan plan();
    void run(const FroxelGrid& grid, const LightGeometry& lights, std::span<const gpu::DepthRange> depths);

    std::shared_ptr<Accelerator> accelerator_;
    gpu::BinJob job_{};
    std::vector<gpu::Grid> grids_;  ///< It is empty unless the job is for many cameras.
    bool is_repeatable_ = false;
    Capacity capacity_;
    Scratch scratch_;
    Buffer spheres_, cones_, depths_, cells_, indices_, shortfall_, scratch_memory_;
};

}  // namespace froxel
