#include "python/device_arrays.hpp"

#include <algorithm>
#include <map>
#include <mutex>

namespace froxel::python {
namespace {

constexpr std::size_t most_spare_blocks = 4;

struct Block {
    cuda::DeviceMemory memory;
    std::size_t bytes = 0;
    cudaStream_t stream = nullptr;
};

class Device {
public:
    explicit Device(int ordinal) : ordinal_(ordinal), for_one_(ordinal), for_many_(ordinal) {}

    DeviceLists bin(cudaStream_t stream, std::span<const FroxelGrid> grids, cuda::StreamJob job,
                    const DevicePictures& pictures) {
        std::vector<const FroxelGrid*> cameras;
        for (const FroxelGrid& grid : grids) cameras.push_back(&grid);
        check_cameras(cameras);
        const std::scoped_lock lock(binning_);
        const std::size_t cells = grids.front().cell_count();
        const std::size_t cell_bytes = (grids.size() * cells * sizeof(gpu::Cell) + 255) / 256 * 256;
        const std::size_t depth_bytes = pictures.layers > 0 ? cell_bytes : 0;
        cuda::StreamBinner& binner = grids.size() == 1 ? for_one_ : for_many_;
        std::shared_ptr<Block> block;
        const auto job_for = [&](std::uint32_t index_capacity) {
            block.reset();
            block = take(cell_bytes + depth_bytes + index_capacity * sizeof(std::uint32_t), stream);
            job.cells = cuda::address_of(block->memory.get());
            job.depths = pictures.layers > 0 ? job.cells + cell_bytes : Address{};
            job.indices = job.cells + cell_bytes + depth_bytes;
            job.index_capacity = index_capacity;
            for (std::size_t i = 0; i < grids.size() && pictures.layers > 0; ++i) {
                const std::size_t pixels = std::size_t{pictures.layers} * grids[i].picture().x * grids[i].picture().y;
                binner.find_depths(grids[i], pictures.first + i * pixels * sizeof(float), pictures.layers,
                                   job.depths + i * cells * sizeof(gpu::DepthRange), stream);
            }
            return job;
        };
        binner.bin(cameras, job.light_count, job_for, stream);
        return {block, job.cells.pointer(), job.indices.pointer(), job.index_capacity};
    }

private:
    std::shared_ptr<Block> take(std::size_t bytes, cudaStream_t stream) {
        const std::scoped_lock lock(pooling_);
        const auto fitting = std::ranges::find_if(
            spare_, [&](const Block& block) { return block.stream == stream && block.bytes >= bytes; });
        Block block;
        if (fitting == spare_.end()) {
            const cuda::DeviceScope scope(ordinal_);
            block = {cuda::allocate(bytes), bytes, stream};
        } else {
            block = std::move(*fitting);
            spare_.erase(fitting);
        }
        return {new Block(std::move(block)), [this](Block* used) { give_back(std::unique_ptr<Block>(used)); }};
    }

    void give_back(std::unique_ptr<Block> block) {
        const std::scoped_lock lock(pooling_);
        if (spare_.size() == most_spare_blocks) spare_.erase(spare_.begin());
        spare_.push_back(std::move(*block));
    }

    int ordinal_;
    cuda::StreamBinner for_one_, for_many_;  // With one, a result for one camera would be as large as that for many.
    std::mutex binning_, pooling_;
    std::vector<Block> spare_;
};

Device& device_at(int ordinal) {
    static std::mutex mutex;
    static auto& devices = *new std::map<int, Device>;  // Arrays may outlive any static object.
    const std::scoped_lock lock(mutex);
    return devices.try_emplace(ordinal, ordinal).first->second;
}

}  // namespace

DeviceLists bin_on_device(int device, cudaStream_t stream, std::span<const FroxelGrid> grids, cuda::StreamJob lights,
                          const DevicePictures& pictures) {
    return device_at(device).bin(stream, grids, lights, pictures);
}

}  // namespace froxel::python
