#pragma once

#include <csignal>
#include <functional>
#include <map>
#include <thread>

namespace froxel {

/// While it lives, the window gets to save its work before anything ends the process. Only one may exist at a time.
class ExitGuard {
public:
    /// SIGINT, SIGTERM and SIGHUP call `ask_to_close` on another thread. One that comes two seconds or more after the
    /// first ends the process at once. `save` is called on exit and quick_exit. Xlib calls exit if its display is lost.
    ExitGuard(std::function<void()> ask_to_close, std::function<void()> save);
    ~ExitGuard();

private:
    std::map<int, void (*)(int)> former_handlers_;
    std::jthread listener_;
};

}  // namespace froxel
