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

/// Waits for the stream, so the lists are complete. Any thread may call it.
DeviceLists bin_on_device(int device, cudaStream_t stream, const FroxelGrid& grid, cuda::StreamJob lights);

}  // namespace froxel::python
