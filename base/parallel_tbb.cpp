#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "base/parallel.hpp"

namespace froxel {

std::size_t thread_count() { return tbb::this_task_arena::max_concurrency(); }

void run_in_parallel(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& run) {
    using Range = tbb::blocked_range<std::size_t>;
    tbb::parallel_for(Range(0, count, grain), [&](const Range& range) { run(range.begin(), range.end()); });
}

}  // namespace froxel
