#pragma once

#include "builder/cuda/plan_runner.hpp"
#include "builder/grid.hpp"
#include "builder/scratch.hpp"

namespace froxel::cuda {

/// Device memory of the caller's, laid out as in shaders/shared/lists.h.
struct StreamJob {
    Address spheres, cones;
    std::uint32_t light_count = 0;
    /// With this, the lights are checked and taken from world coordinates. Without it they must be sound, aligned, and
    /// measured from the grid's origin.
    bool checks_lights = false;
    Address cells, indices;
    std::uint32_t index_capacity = 0;
    Address depths;
};

/// Runs row spans on the caller's stream. Its jobs share scratch memory, so they must run one after another.
class StreamBinner {
public:
    /// Throws Error if CUDA has no such device. No call changes the thread's current one.
    explicit StreamBinner(int ordinal);

    /// Allocates and loads what the job needs, if that is new. It has a grid for each camera, all with one origin; see
    /// Cameras.
    void reserve(std::span<const FroxelGrid* const> grids, const StreamJob& job);
    /// Reserves, and then only launches kernels.
    void enqueue(std::span<const FroxelGrid* const> grids, const StreamJob& job, cudaStream_t stream);
    /// Finds the cells' depths from pictures, as plan_depths says.
    void find_depths(const FroxelGrid& grid, Address pictures, std::uint32_t count, Address depths,
                     cudaStream_t stream);
    /// Waits for the stream. Returns 0 if every job since the last wait was complete, and else the index capacity with
    /// which to do it again. Throws Error for a light that is not sound.
    std::uint32_t wait(cudaStream_t stream);
    /// Enqueues and waits until the lists are complete. `job_for` gives the job with room for so many indices.
    void bin(std::span<const FroxelGrid* const> grids, std::uint32_t light_count,
             const std::function<StreamJob(std::uint32_t)>& job_for, cudaStream_t stream);

private:
    struct Report {
        gpu::Shortfall shortfall;
        std::uint32_t bad_light;
    };

    struct Buffer {
        DeviceMemory memory;
        std::size_t bytes = 0;
    };

    std::vector<Plan> prepare(std::span<const FroxelGrid* const> grids, const StreamJob& job);
    Address at_least(Buffer& buffer, std::size_t bytes);
    gpu::Shortfall take_shortfall(cudaStream_t stream);

    int ordinal_;
    Scratch scratch_;
    PlanRunner runner_;
    Capacity capacity_;
    Buffer report_, scratch_memory_, checked_;
    PinnedMemory host_report_;
    std::vector<DeviceMemory> outgrown_;  ///< A graph may still refer to them.
};

}  // namespace froxel::cuda
