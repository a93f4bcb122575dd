#pragma once

#include <cstddef>
#include <functional>

namespace froxel {

/// The programs take these two from parallel_tbb.cpp, and the libraries from parallel_threads.cpp.
std::size_t thread_count();
void run_in_parallel(std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t first, std::size_t end)>& run);

/// Calls `body(i)` for each i below `count` on all cores, about `grain` at a time. Rethrows what it throws.
template <class Body>
// NOLINTNEXTLINE(misc-no-recursion): if `body` does.
void parallel_for(std::size_t count, std::size_t grain, const Body& body) {
    const auto run = [&](std::size_t first, std::size_t end) {  // NOLINT(misc-no-recursion)
        for (std::size_t i = first; i != end; ++i) body(i);
    };
    if (count <= grain) return run(0, count);  // Small jobs never pay for starting the threads.
    run_in_parallel(count, grain, run);
}

}  // namespace froxel
