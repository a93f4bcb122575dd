// Binning for arrays that stay on a CUDA device.
#pragma once

#include <memory>

#include "builder/cuda/stream_binner.hpp"

namespace froxel::python {

/// The memory goes back to a pool when the last copy of `owner` does, for later work on the same stream.
struct DeviceLists {
    std::shared_ptr<void> owner;
    void* cells;
    void* indices;
    std::size_t index_capacity;
};

/// Each camera has `layers` pictures of view depths, which may be none.
struct DevicePictures {
    Address first;
    std::uint32_t layers = 0;
};

/// Waits for the stream, so the lists are complete. Any thread may call it.
DeviceLists bin_on_device(int device, cudaStream_t stream, std::span<const FroxelGrid> grids, cuda::StreamJob lights,
                          const DevicePictures& pictures);

}  // namespace froxel::python
