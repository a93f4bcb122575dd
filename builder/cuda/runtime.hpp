// The CUDA runtime with checked calls and owned handles.
#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "base/handle.hpp"
#include "shaders/shared/portable.h"

namespace froxel::cuda {

/// Throws Error unless `result` is success, and DeviceLost after a fault. `doing` completes "CUDA failed while ...".
void check(cudaError_t result, const char* doing);

using Stream = Handle<cudaStream_t, cudaStreamDestroy>;
using Event = Handle<cudaEvent_t, cudaEventDestroy>;
using DeviceMemory = Handle<void*, cudaFree>;
using PinnedMemory = Handle<void*, cudaFreeHost>;

Stream make_stream();
Event make_event();
/// Both events must have happened.
double microseconds_between(const Event& start, const Event& end);
DeviceMemory allocate(std::size_t bytes);
PinnedMemory allocate_pinned(std::size_t bytes);

inline gpu::Address address_of(const void* pointer) { return {std::bit_cast<std::uint64_t>(pointer)}; }

/// Makes a device the thread's current one, while it lives.
class DeviceScope {
public:
    explicit DeviceScope(int ordinal);
    DeviceScope(const DeviceScope&) = delete;
    DeviceScope& operator=(const DeviceScope&) = delete;
    ~DeviceScope();

private:
    int before_ = -1;  ///< This is the device to go back to, if it was another.
};

using Uuid = std::array<std::uint8_t, 16>;

struct Card {
    int ordinal = 0;
    std::string name;
    Uuid uuid{};
    std::uint32_t processors = 0;
    std::uint32_t shared_bytes = 0;  ///< The most that a block may ask for.
    std::size_t memory_bytes = 0;
    int core_mhz = 0;  ///< The highest clocks.
    int memory_mhz = 0;
};

struct Cards {
    std::vector<Card> found;
    std::string why_none;  ///< If no card was found, this tells users why.
};

/// Starts the driver on the first call. Never throws for want of a card or a driver.
const Cards& cards();

}  // namespace froxel::cuda
