#include "builder/cuda/runtime.hpp"

#include <algorithm>
#include <bit>
#include <format>

#include "base/error.hpp"

namespace froxel::cuda {
namespace {

constexpr int oldest_capability = 75;  // CUDA 13 builds for nothing older than Turing.

int megahertz(cudaDeviceAttr clock, int ordinal) {
    int kilohertz = 0;
    check(cudaDeviceGetAttribute(&kilohertz, clock, ordinal), "describing a card");
    return kilohertz / 1000;
}

// After these the process can make no further use of the card.
bool is_fault(cudaError_t result) {
    constexpr std::array faults{cudaErrorIllegalAddress,      cudaErrorLaunchTimeout,      cudaErrorAssert,
                                cudaErrorHardwareStackError,  cudaErrorIllegalInstruction, cudaErrorMisalignedAddress,
                                cudaErrorInvalidAddressSpace, cudaErrorInvalidPc,          cudaErrorLaunchFailure,
                                cudaErrorECCUncorrectable,    cudaErrorContained};
    return std::ranges::count(faults, result) != 0;
}

// Once the process has a Vulkan device, the driver counts what it reserves for itself against a block's limit.
std::uint32_t shared_bytes_of(const cudaDeviceProp& properties) {
    return static_cast<std::uint32_t>(properties.sharedMemPerBlockOptin - properties.reservedSharedMemPerBlock);
}

Cards find_cards() {
    Cards cards;
    int driver_version = 0;
    int count = 0;
    check(cudaDriverGetVersion(&driver_version), "asking for the driver's version");
    if (driver_version == 0) return {.why_none = "no NVIDIA driver is installed"};
    if (const cudaError_t result = cudaGetDeviceCount(&count); result != cudaSuccess) {
        return {.why_none = cudaGetErrorString(result)};
    }
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        cudaDeviceProp properties{};
        check(cudaGetDeviceProperties(&properties, ordinal), "describing a card");
        const int capability = 10 * properties.major + properties.minor;
        if (capability < oldest_capability) continue;
        cards.found.push_back({.ordinal = ordinal,
                               .name = properties.name,
                               .uuid = std::bit_cast<Uuid>(properties.uuid),
                               .processors = static_cast<std::uint32_t>(properties.multiProcessorCount),
                               .shared_bytes = shared_bytes_of(properties),
                               .memory_bytes = properties.totalGlobalMem,
                               .core_mhz = megahertz(cudaDevAttrClockRate, ordinal),
                               .memory_mhz = megahertz(cudaDevAttrMemoryClockRate, ordinal)});
    }
    if (cards.found.empty()) cards.why_none = "no NVIDIA card of the Turing generation or later was found";
    return cards;
}

}  // namespace

void check(cudaError_t result, const char* doing) {
    if (result == cudaSuccess) return;
    static_cast<void>(cudaGetLastError());  // Otherwise a later, sound call would report it again.
    const std::string message = std::format("CUDA failed while {}: {}", doing, cudaGetErrorString(result));
    if (is_fault(result)) throw DeviceLost(message);
    throw Error(message);
}

Stream make_stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    return Stream(stream);
}

Event make_event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event), "creating an event");
    return Event(event);
}

double microseconds_between(const Event& start, const Event& end) {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()), "reading a timer");
    return 1e3 * milliseconds;
}

DeviceMemory allocate(std::size_t bytes) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), std::format("allocating {} MiB", bytes >> 20).c_str());
    return DeviceMemory(memory);
}

PinnedMemory allocate_pinned(std::size_t bytes) {
    void* memory = nullptr;
    check(cudaMallocHost(&memory, bytes), "allocating host memory");
    return PinnedMemory(memory);
}

DeviceScope::DeviceScope(int ordinal) {
    int current = 0;
    check(cudaGetDevice(&current), "opening the card");
    if (current == ordinal) return;
    check(cudaSetDevice(ordinal), "opening the card");
    before_ = current;
}

DeviceScope::~DeviceScope() {
    if (before_ >= 0) static_cast<void>(cudaSetDevice(before_));
}

const Cards& cards() {
    static const Cards found = find_cards();
    return found;
}

}  // namespace froxel::cuda
