#pragma once

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <cstddef>

namespace froxel {

inline std::size_t thread_count() { return tbb::this_task_arena::max_concurrency(); }

/// Calls `body(i)` for each i below `count` on all cores, about `grain` at a time. Rethrows what it throws.
template <class Body>
void parallel_for(std::size_t count, std::size_t grain, const Body& body) {
    using Range = tbb::blocked_range<std::size_t>;
    const auto run = [&](const Range& range) {
        for (std::size_t i = range.begin(); i != range.end(); ++i) body(i);
    };
    if (count <= grain) return run(Range(0, count));  // Small jobs never pay for starting the threads.
    tbb::parallel_for(Range(0, count, grain), run);
}

}  // namespace froxel
