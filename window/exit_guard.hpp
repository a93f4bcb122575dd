#pragma once

#include <csignal>
#include <functional>
#include <map>
#include <thread>

namespace froxel {

/// While it lives, what would end the process from outside lets the window save its work first. There may be one at a
/// time.
class ExitGuard {
public:
    /// SIGINT, SIGTERM and SIGHUP call `ask_to_close` on another thread. One that comes two seconds or more after the
    /// first ends the process at once. `save` is called on exit and quick_exit. Xlib exits when its display is gone.
    ExitGuard(std::function<void()> ask_to_close, std::function<void()> save);
    ExitGuard(const ExitGuard&) = delete;
    ExitGuard& operator=(const ExitGuard&) = delete;
    ~ExitGuard();

private:
    std::map<int, void (*)(int)> former_handlers_;
    std::jthread listener_;
};

}  // namespace froxel
