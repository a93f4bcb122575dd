#include "base/child_process.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>

#include "base/error.hpp"

namespace froxel {

bool fill_in_child(std::span<std::byte> bytes, const std::function<void(std::span<std::byte>)>& fill) {
    // The last byte tells of success, since a caller that ignores SIGCHLD gets no status.
    const std::size_t size = bytes.size() + 1;
    void* const mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    const std::span shared(static_cast<std::byte*>(mapping), size);
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0);
        for (const int fault : {SIGSEGV, SIGFPE, SIGBUS, SIGABRT}) static_cast<void>(std::signal(fault, SIG_DFL));
        close(STDERR_FILENO);
        try {
            fill(shared.first(bytes.size()));
            shared.back() = std::byte{1};
        } catch (...) {
            _exit(1);
        }
        _exit(0);
    }
    const int cause = errno;
    while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
    const bool is_filled = shared.back() == std::byte{1};
    if (is_filled) std::ranges::copy(shared.first(bytes.size()), bytes.begin());
    munmap(mapping, size);
    if (child < 0) throw Error("cannot start a process: " + std::generic_category().message(cause));
    return is_filled;
}

}  // namespace froxel
