#include "setup/capture_builder.hpp"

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
constexpr std::size_t usual_light_bytes = 64;   // A light in view adds about this much to a frame while it is built.
constexpr std::size_t packed_light_bytes = 32;  // Each batch holds this much for every light, in view or not.
constexpr std::size_t copies_of_a_frame = 3;  // While a frame is built, it takes this many times its size in the file.

// The frames of a batch follow each other and have the same lights.
struct Batch {
    std::size_t first = 0;
    std::vector<FrameToBin> frames;
};

struct BuiltFrame {
    PackedFrame packed;
    BuildSummary summary;
};

using BuiltFrames = std::vector<BuiltFrame>;

// These threads live as long as the build, since each one's first CUDA call and first allocations are slow.
class Workers {
public:
    ~Workers() {
        for (std::size_t i = 0; i < threads_.size(); ++i) tasks_.emplace();
    }

    // When there is a batch for about every core, each batch keeps to one core.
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

// Frames that share an origin are binned in one call. `turn` guards the binner.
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

// Takes up to `most` frames off the front of `left`. `next` holds the first of those that are left, once it has been
// asked for, so that each frame is asked for only once.
Batch take_batch(FrameRange& left, std::optional<FrameToBin>& next, std::size_t most,
                 const std::function<FrameToBin(std::size_t)>& frame_at) {
    Batch batch{.first = left.first};
    for (; left.size() > 0 && batch.frames.size() < most; ++left.first) {
        if (!next) next = frame_at(left.first);
        if (!batch.frames.empty() && next->lights != batch.frames.front().lights) break;
        batch.frames.push_back(*std::exchange(next, std::nullopt));
    }
    return batch;
}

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
    FrameRange left{0, frames};
    std::optional<FrameToBin> next;
    Workers workers;
    std::deque<std::future<BuiltFrames>> building;
    for (std::size_t done = 0, started = 0; done < frames;) {
        if (progress) progress(done);
        for (; building.size() < at_once && left.size() > 0; ++started) {
            const std::size_t turn = started % std::min(binners.size(), at_once);
            const std::size_t most = std::min(batch_frames, left.size() / at_once + 1);
            const auto task = [&, turn, batch = take_batch(left, next, most, frame_at)] {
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
            frame_bytes = std::max<std::size_t>(frame_bytes, copies_of_a_frame * summary.bytes);
        }
        done += built.size();
        // The next frames may show far more of the lights than these did.
        largest_bytes = std::max({largest_bytes, frame_bytes, usual_light_bytes * total.last_light_count});
        batch_frames = std::clamp<std::size_t>(most_batch_bytes / largest_bytes, 1, most_batch_frames);
        const std::size_t batch_bytes = batch_frames * frame_bytes + packed_light_bytes * total.last_light_count;
        at_once = std::clamp<std::size_t>(most_bytes_at_once / batch_bytes, 1,
                                          std::min(thread_count() + 1, most_frames_at_once));
    }
    total.bytes = capture.finish();
    if (progress) progress(frames);
    return total;
}

}  // namespace froxel
