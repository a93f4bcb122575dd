#include "setup/building.hpp"

#include <oneapi/tbb/concurrent_queue.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "base/parallel.hpp"

namespace froxel {
namespace {

constexpr std::size_t most_bytes_at_once = std::size_t{512} << 20;

constexpr std::size_t most_batch_bytes = std::size_t{16} << 20;
constexpr std::size_t most_batch_frames = 64;
constexpr std::size_t usual_light_bytes = 64;  // What a light in view adds to a frame while it is built.

// Frames that follow each other and have the same lights.
struct Batch {
    std::size_t first = 0;
    std::vector<FrameToBin> frames;
};

struct BuiltFrame {
    PackedFrame packed;
    BuildSummary summary;
};

using BuiltFrames = std::vector<BuiltFrame>;

// Threads that live as long as the build, since each one's first CUDA call and first allocations are slow.
class Workers {
public:
    Workers() = default;
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers() {
        for (std::size_t i = 0; i < threads_.size(); ++i) tasks_.emplace();
    }

    // With a batch for about every core, each stays on its own.
    std::future<BuiltFrames> start(std::function<BuiltFrames()> build, std::size_t at_once) {
        while (threads_.size() < at_once) threads_.emplace_back([this] { work(); });
        Task task([build = std::move(build), stays = 2 * at_once > thread_count()](tbb::task_arena& one_core) {
            return stays ? one_core.execute(build) : build();
        });
        std::future<BuiltFrames> built = task.get_future();
        tasks_.push(std::move(task));
        return built;
    }

private:
    using Task = std::packaged_task<BuiltFrames(tbb::task_arena&)>;

    void work() {
        tbb::task_arena one_core(1);
        for (Task task; tasks_.pop(task), task.valid(); task = {}) task(one_core);
    }

    tbb::concurrent_bounded_queue<Task> tasks_;
    std::vector<std::jthread> threads_;
};

// Those of the frames that share an origin are binned in one call. `turn` guards the binner.
BuiltFrames build_batch(const Batch& batch, const CaptureInfo& info, CaptureWriter& capture, Binner& binner,
                        std::mutex& turn) {
    const Lights& lights = *batch.frames.front().lights;
    std::vector<FroxelGrid> grids;
    grids.reserve(batch.frames.size());
    for (const FrameToBin& frame : batch.frames)
        grids.push_back(grid_for_lights(frame.camera, info.picture, frame.grid, lights, frame.scene_end));
    BuiltFrames built;
    for (const std::span<const FroxelGrid> alike : runs_of_alike(grids)) {
        const LightGeometry geometry = pack_geometry(lights, alike.front().origin());
        std::unique_lock lock(turn);
        const std::vector<LightLists> lists = binner.bin_cameras(alike, geometry);
        std::vector<std::vector<gpu::Aabb>> aabbs(alike.size());
        for (std::size_t i = 0; i < alike.size() && info.aabbs; ++i) aabbs[i] = binner.aabbs(alike[i], *info.aabbs);
        lock.unlock();
        for (std::size_t i = 0; i < alike.size(); ++i) {
            const std::size_t number = built.size();
            BuiltFrame& frame = built.emplace_back(
                capture.pack(batch.first + number, batch.frames[number].camera, alike[i], lights, lists[i], aabbs[i]),
                BuildSummary{0, lists[i].indices.size(), lights.size(), alike[i].name()});
            for (const ZipMember& member : frame.packed.members) frame.summary.bytes += member.size;
        }
    }
    return built;
}

// Asks for each frame once, in order.
class Batches {
public:
    Batches(std::size_t frames, const std::function<FrameToBin(std::size_t)>& frame_at)
        : frames_(frames), frame_at_(&frame_at) {}

    [[nodiscard]] std::size_t frames_left() const { return frames_ - next_; }

    Batch take(std::size_t most_frames) {
        Batch batch{.first = next_};
        for (; next_ < frames_ && batch.frames.size() < most_frames; ++next_) {
            if (asked_ == next_) latest_ = (*frame_at_)(asked_++);
            if (!batch.frames.empty() && latest_.lights != batch.frames.front().lights) break;
            batch.frames.push_back(std::move(latest_));
        }
        return batch;
    }

private:
    std::size_t frames_;
    const std::function<FrameToBin(std::size_t)>* frame_at_;
    std::size_t next_ = 0;
    std::size_t asked_ = 0;
    FrameToBin latest_;
};

}  // namespace

BuildSummary build_capture(const Path& path, const CaptureInfo& info, std::size_t frames,
                           const std::function<FrameToBin(std::size_t)>& frame_at,
                           std::span<const std::unique_ptr<Binner>> binners,
                           const std::function<void(std::size_t)>& progress) {
    CaptureWriter capture(path, info);
    std::vector<std::mutex> turns(binners.size());
    BuildSummary total;
    // Until a frame's size is known, one is built at a time.
    std::size_t at_once = 1;
    std::size_t batch_frames = 1;
    std::size_t largest_bytes = 0;
    Batches batches(frames, frame_at);
    Workers workers;
    std::deque<std::future<BuiltFrames>> building;
    for (std::size_t done = 0, started = 0; done < frames;) {
        if (progress) progress(done);
        for (; building.size() < at_once && batches.frames_left() > 0; ++started) {
            const std::size_t turn = started % std::min(binners.size(), at_once);
            const auto task = [&, turn,
                               batch = batches.take(std::min(batch_frames, batches.frames_left() / at_once + 1))] {
                return build_batch(batch, info, capture, *binners[turn], turns[turn]);
            };
            building.push_back(at_once == 1 ? std::async(std::launch::deferred, task) : workers.start(task, at_once));
        }
        const BuiltFrames built = building.front().get();
        building.pop_front();
        std::size_t frame_bytes = 0;
        for (const auto& [packed, summary] : built) {
            capture.add(packed);
            total = {0, total.pairs + summary.pairs, summary.last_light_count, summary.last_grid};
            frame_bytes = std::max<std::size_t>(frame_bytes, 3 * summary.bytes);
        }
        done += built.size();
        // The next frames may show far more of the lights than these did.
        largest_bytes = std::max({largest_bytes, frame_bytes, usual_light_bytes * total.last_light_count});
        batch_frames = std::clamp<std::size_t>(most_batch_bytes / largest_bytes, 1, most_batch_frames);
        at_once =
            std::clamp<std::size_t>(most_bytes_at_once / (batch_frames * frame_bytes + 32 * total.last_light_count), 1,
                                    std::min(thread_count() + 1, most_frames_at_once));
    }
    total.bytes = capture.finish();
    if (progress) progress(frames);
    return total;
}

}  // namespace froxel
