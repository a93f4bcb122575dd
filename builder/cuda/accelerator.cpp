#include "builder/cuda/accelerator.hpp"

#include <algorithm>
#include <cstring>
#include <format>

#include "builder/cuda/plan_runner.hpp"

namespace froxel::cuda {
namespace {

// Copies go through pinned memory of each accelerator's own, since the driver's serves one thread at a time.
constexpr std::size_t staging_bytes = std::size_t{1} << 20;

class CudaMemory final : public Accelerator::Memory {
public:
    CudaMemory(std::size_t bytes, cudaStream_t stream, void* staging)
        : memory_(allocate(bytes)), size_(bytes), stream_(stream), staging_(staging) {}

    [[nodiscard]] Address address() const override { return address_of(memory_.get()); }
    [[nodiscard]] std::size_t size() const override { return size_; }
    void write(std::span<const std::byte> bytes) override {
        for (std::size_t at = 0; at < bytes.size(); at += staging_bytes) {
            const auto part = bytes.subspan(at, std::min(staging_bytes, bytes.size() - at));
            std::memcpy(staging_, part.data(), part.size());
            copy((address() + at).pointer(), staging_, part.size());
        }
    }
    void read(std::span<std::byte> bytes) override {
        for (std::size_t at = 0; at < bytes.size(); at += staging_bytes) {
            const auto part = bytes.subspan(at, std::min(staging_bytes, bytes.size() - at));
            copy(staging_, (address() + at).pointer(), part.size());
            std::memcpy(part.data(), staging_, part.size());
        }
    }

private:
    void copy(void* to, const void* from, std::size_t bytes) {
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "copying memory");
        check(cudaStreamSynchronize(stream_), "copying memory");
    }

    DeviceMemory memory_;
    std::size_t size_;
    cudaStream_t stream_;
    void* staging_;
};

class CudaAccelerator final : public Accelerator {
public:
    explicit CudaAccelerator(Card card) : card_(std::move(card)) {}

    [[nodiscard]] std::string name() const override { return card_.name; }
    [[nodiscard]] std::string driver() const override {
        int version = 0;
        check(cudaDriverGetVersion(&version), "asking for the driver's version");
        return std::format("CUDA {}.{}, clocks up to {} MHz (cores) and {} MHz (memory)", version / 1000,
                           version % 1000 / 10, card_.core_mhz, card_.memory_mhz);
    }
    [[nodiscard]] Target target() const override { return target_of(card_); }
    [[nodiscard]] bool can_run(const Method& method) const override { return method.has_cuda; }

    std::unique_ptr<Memory> allocate(std::size_t bytes) override {
        make_current();
        return std::make_unique<CudaMemory>(bytes, stream_.get(), staging_.get());
    }

    void run(const Plan& plan, Memory* /*scratch*/) override {
        make_current();
        runner_.enqueue(plan, stream_.get());
        check(cudaStreamSynchronize(stream_.get()), "binning");
    }

    // The timestamps are nodes of a graph, so they span the device's work and none of the host's.
    Stopwatch stopwatch(std::vector<Plan> plans, Memory* /*scratch*/) override {
        struct Replay {
            Event start = make_event();
            Event end = make_event();
            Handle<cudaGraphExec_t, cudaGraphExecDestroy> graph;
        };
        const auto replay = std::make_shared<Replay>();
        cudaStream_t stream = stream_.get();
        for (const Plan& plan : plans) runner_.load(plan);
        check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), "capturing a graph");
        check(cudaEventRecordWithFlags(replay->start.get(), stream, cudaEventRecordExternal), "capturing a graph");
        for (const Plan& plan : plans) runner_.enqueue(plan, stream);
        check(cudaEventRecordWithFlags(replay->end.get(), stream, cudaEventRecordExternal), "capturing a graph");
        cudaGraph_t captured = nullptr;
        check(cudaStreamEndCapture(stream, &captured), "capturing a graph");
        const Handle<cudaGraph_t, cudaGraphDestroy> graph(captured);
        cudaGraphExec_t executable = nullptr;
        check(cudaGraphInstantiate(&executable, graph.get()), "instantiating a graph");
        replay->graph.reset(executable);
        return [replay, stream] {
            check(cudaGraphLaunch(replay->graph.get(), stream), "replaying a graph");
            check(cudaStreamSynchronize(stream), "replaying a graph");
            return microseconds_between(replay->start, replay->end);
        };
    }

private:
    // Threads may take turns with it.
    void make_current() const { check(cudaSetDevice(card_.ordinal), "opening the card"); }

    Card card_;
    Stream stream_ = make_stream();
    PinnedMemory staging_ = allocate_pinned(staging_bytes);
    PlanRunner runner_;
};

}  // namespace

std::shared_ptr<Accelerator> make_accelerator(const Card& card) {
    check(cudaSetDevice(card.ordinal), "opening the card");
    return std::make_shared<CudaAccelerator>(card);
}

}  // namespace froxel::cuda
