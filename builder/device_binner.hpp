#pragma once

#include "builder/accelerator.hpp"
#include "builder/binner.hpp"
#include "builder/capacity.hpp"

namespace froxel {

struct BinnerOptions {
    std::uint32_t cap = 0;                ///< See BinJob::cap.
    bool exact_buffers = false;           ///< See Capacity::exact.
    std::uint32_t most_shared_bytes = 0;  ///< If not 0, a limit on Target::shared_bytes.
};

/// Runs a method on an accelerator, and grows its buffers until the lists fit.
class DeviceBinner final : public Binner {
public:
    /// Throws Error if the accelerator cannot run the method.
    DeviceBinner(std::shared_ptr<Accelerator> accelerator, const Method& method, const BinnerOptions& options = {});

    LightLists bin(const FroxelGrid& grid, const LightGeometry& lights) override;
    std::vector<gpu::Aabb> aabbs(const FroxelGrid& grid, AabbFrame frame) override;
    [[nodiscard]] std::string device_name() const override { return accelerator_->name(); }

    /// The first half of bin(): leaves the result on the device.
    void bin_on_device(const FroxelGrid& grid, const LightGeometry& lights);
    /// The second half: packs and, if need be, sorts the last result. For zbin, lists what a shader would visit.
    LightLists read_lists();
    /// Replays the last frame. It is valid until the next one.
    std::unique_ptr<Accelerator::Stopwatch> stopwatch();
    void set_tuning(std::uint32_t tuning) { job_.tuning = tuning; }
    /// What the lists and the scratch take on the device.
    [[nodiscard]] std::size_t memory_bytes() const;

private:
    using Buffer = std::unique_ptr<Accelerator::Memory>;

    /// Returns whether the buffer is new.
    bool reserve(Buffer& buffer, std::size_t bytes);
    Plan plan();

    std::shared_ptr<Accelerator> accelerator_;
    const Method* method_;
    Target target_;
    gpu::BinJob job_{};
    Capacity capacity_;
    Buffer spheres_, cones_, cells_, indices_, shortfall_, scratch_;
};

}  // namespace froxel
