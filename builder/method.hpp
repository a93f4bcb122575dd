// The one interface of a GPU binning method. docs/adding-a-method.md walks through it.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "shaders/shared/kernel.h"

struct CUstream_st;

namespace froxel {

using gpu::Address;

/// One kernel, compiled for each API that its file is written for.
struct Kernel {
    std::string_view name;
    const char* cuda_entry;
    std::span<const std::byte> fatbin;
    std::span<const std::byte> spirv;
};

/// Where a plan will run.
struct Target {
    std::uint32_t processors = 1;        ///< Multiprocessors, or the nearest thing to them.
    std::uint32_t shared_bytes = 32768;  ///< Shared memory that a block may use.
    std::uint32_t warp_size = 32;
    Address scratch;  ///< Its first Plan::counter_bytes are 0 between frames.
};

/// A frame's binning as a fixed list of steps, with no allocation, read-back or host wait among them.
/// The same list is replayed on a CUDA stream or recorded into a Vulkan command buffer.
class Plan {
public:
    struct Launch {
        const Kernel* kernel;
        std::uint32_t blocks;
        std::uint32_t threads;
        std::uint32_t pool_bytes;
        std::vector<std::byte> args;
    };
    struct Clear {
        std::size_t scratch_offset;
        std::size_t bytes;
    };
    using CudaCall = std::function<void(CUstream_st*)>;
    using Step = std::variant<Launch, Clear, CudaCall>;

    static constexpr std::size_t counter_bytes = 4096;

    Plan(std::span<const Kernel> kernels, const Target& target) : kernels_(kernels), target_(target) {}

    /// Reserves room for `count` elements until the frame ends. It may hold anything at first.
    template <class Element>
    gpu::Array<Element> scratch(std::size_t count) {
        return reserve(count * sizeof(Element));
    }
    /// Reserves room for 32-bit words, and adds a step that sets them to 0.
    Address zeroed_scratch(std::size_t words);
    /// Lets later steps have the room that earlier ones had.
    void reuse_scratch() { used_bytes_ = counter_bytes; }
    /// The counters take counter_bytes, and are 0 when the frame starts. Kernels must leave them so.
    [[nodiscard]] gpu::Counters counters() const { return target_.scratch; }

    /// Each step sees what all the steps before it wrote. `pool_bytes` sizes the array of shaders/shared/pool.h.
    template <class Args>
    void launch(std::string_view kernel, std::uint32_t blocks, std::uint32_t threads, const Args& args,
                std::uint32_t pool_bytes = 0) {
        add_launch(kernel, blocks, threads, pool_bytes, std::as_bytes(std::span(&args, 1)));
    }
    /// Adds a step for CUB, Thrust or <<<>>> launches. A plan with such a step runs only on a CUDA stream.
    void call(CudaCall step) { steps_.emplace_back(std::move(step)); }

    [[nodiscard]] const Target& target() const { return target_; }
    [[nodiscard]] std::span<const Step> steps() const { return steps_; }
    [[nodiscard]] std::size_t scratch_bytes() const { return scratch_bytes_; }

private:
    Address reserve(std::size_t bytes);
    void add_launch(std::string_view name, std::uint32_t blocks, std::uint32_t threads, std::uint32_t pool_bytes,
                    std::span<const std::byte> args);

    std::span<const Kernel> kernels_;
    Target target_;
    std::vector<Step> steps_;
    std::size_t used_bytes_ = counter_bytes;
    std::size_t scratch_bytes_ = counter_bytes;
};

enum class ListLayout : std::uint8_t {
    packed,   ///< Each list takes the room it needs.
    strided,  ///< Cell c starts at c * stride; honours BinJob::cap.
    zbin,     ///< No lists; see shaders/shared/zbin.h.
};

/// Many views of the same lights, with grids of one size. Each camera's cells, and its depths, follow those of the one
/// before it. All share the indices.
struct Cameras {
    std::span<const gpu::Grid> grids;
    /// Whether a camera's lists must be the same bit for bit in any company. Few cameras then take longer.
    bool is_repeatable = false;
};

/// What a method's file says of itself.
struct MethodTraits {
    std::string_view summary;
    ListLayout layout = ListLayout::packed;
    bool ascending = true;
    bool tests_every_pair = false;  ///< Its time grows with cells times lights, so huge jobs are refused.
    bool skips_cells = false;  ///< It honours BinJob::depths. Any other method bins all cells, which is never wrong.
    std::array<std::uint32_t, 5> tunings{};  ///< Values of BinJob::tuning, of which the benchmark takes the fastest.
    /// This is null unless the method can bin for many cameras at once.
    void (*add_camera_steps)(Plan& plan, const gpu::BinJob& job, const Cameras& cameras) = nullptr;
};

struct Method {
    std::string_view name;
    MethodTraits traits;
    bool has_cuda;
    bool has_vulkan;
    std::span<const Kernel> kernels;
    void (*add_steps)(Plan& plan, const gpu::BinJob& job);

    /// Lists the job's steps, and touches no memory. With any `cameras`, the job's own grid gives only their size.
    /// Throws Error if the job would hold the GPU for seconds.
    [[nodiscard]] Plan plan(const gpu::BinJob& job, const Target& target, const Cameras& cameras = {}) const;
    /// Whether its CUDA kernels can be recorded into a Vulkan command buffer.
    [[nodiscard]] bool runs_in_queue() const { return has_cuda && !kernels.empty(); }
};

/// The project's own method: row spans.
const Method& froxel_method();

}  // namespace froxel
