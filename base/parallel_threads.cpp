// This is for code that is loaded into other people's programs. It leaves no threads behind, and needs no shared
// library that could clash with theirs.
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "base/parallel.hpp"

namespace froxel {

std::size_t thread_count() {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void run_in_parallel(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& run) {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t first = 0; (first = next.fetch_add(grain)) < count;)
            run(first, std::min(first + grain, count));
    };
    std::vector<std::future<void>> helpers(std::min(thread_count(), (count + grain - 1) / grain) - 1);
    for (std::future<void>& helper : helpers) helper = std::async(std::launch::async, work);
    work();
    for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace froxel
