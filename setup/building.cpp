#include "setup/building.hpp"

#include <oneapi/tbb/concurrent_queue.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "builder/parallel.hpp"

namespace froxel {
namespace {

constexpr std::size_t most_bytes_at_once = std::size_t{512} << 20;

struct BuiltFrame {
    PackedFrame packed;
    BuildSummary summary;
};

// Threads that live as long as the build, since each one's first CUDA call and first allocations are slow.
class Workers {
public:
    Workers() = default;
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers() {
        for (std::size_t i = 0; i < threads_.size(); ++i) tasks_.emplace();
    }

    // With a frame for about every core, each stays on its own.
    std::future<BuiltFrame> start(std::function<BuiltFrame()> build, std::size_t at_once) {
        while (threads_.size() < at_once) threads_.emplace_back([this] { work(); });
        Task task([build = std::move(build), stays = 2 * at_once > thread_count()](tbb::task_arena& one_core) {
            return stays ? one_core.execute(build) : build();
        });
        std::future<BuiltFrame> built = task.get_future();
        tasks_.push(std::move(task));
        return built;
    }

private:
    using Task = std::packaged_task<BuiltFrame(tbb::task_arena&)>;

    void work() {
        tbb::task_arena one_core(1);
        for (Task task; tasks_.pop(task), task.valid(); task = {}) task(one_core);
    }

    tbb::concurrent_bounded_queue<Task> tasks_;
    std::vector<std::jthread> threads_;
};

}  // namespace

BuildSummary build_capture(const Path& path, const CaptureInfo& info, std::size_t frames,
                           const std::function<FrameToBin(std::size_t)>& frame_at,
                           std::span<const std::unique_ptr<Binner>> binners,
                           const std::function<void(std::size_t)>& progress) {
    CaptureWriter capture(path, info);
    std::vector<std::mutex> turns(binners.size());
    const auto build = [&](std::size_t number, std::size_t turn, const FrameToBin& frame) {
        const FroxelGrid grid = grid_for_lights(frame.camera, info.picture, frame.grid, *frame.lights, frame.scene_end);
        const LightGeometry geometry = pack_geometry(*frame.lights, grid.origin());
        std::unique_lock lock(turns[turn]);
        const LightLists lists = binners[turn]->bin(grid, geometry);
        const std::vector<gpu::Aabb> aabbs =
            info.aabbs ? binners[turn]->aabbs(grid, *info.aabbs) : std::vector<gpu::Aabb>();
        lock.unlock();
        BuiltFrame built{capture.pack(number, frame.camera, grid, *frame.lights, lists, aabbs),
                         {0, lists.indices.size(), frame.lights->size(), grid.name()}};
        for (const ZipMember& member : built.packed.members) built.summary.bytes += member.size;
        return built;
    };

    BuildSummary total;
    std::size_t at_once = 1;  // Until a frame's size is known.
    Workers workers;
    std::deque<std::future<BuiltFrame>> building;
    for (std::size_t done = 0; done < frames; ++done) {
        if (progress) progress(done);
        for (std::size_t next = done + building.size(); next < std::min(done + at_once, frames); ++next) {
            const std::size_t turn = next % std::min(binners.size(), at_once);
            const auto task = [&build, next, turn, frame = frame_at(next)] { return build(next, turn, frame); };
            building.push_back(at_once == 1 ? std::async(std::launch::deferred, task) : workers.start(task, at_once));
        }
        const BuiltFrame built = building.front().get();
        building.pop_front();
        capture.add(built.packed);
        total = {0, total.pairs + built.summary.pairs, built.summary.last_light_count, built.summary.last_grid};
        const std::size_t frame_bytes = 3 * built.summary.bytes + 32 * total.last_light_count;
        at_once = std::clamp<std::size_t>(most_bytes_at_once / frame_bytes, 1,
                                          std::min(thread_count() + 1, most_frames_at_once));
    }
    total.bytes = capture.finish();
    if (progress) progress(frames);
    return total;
}

}  // namespace froxel
