#include "window/exit_guard.hpp"

#include <semaphore.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <optional>

namespace froxel {
namespace {

using Clock = std::chrono::steady_clock;

// A closing terminal and `timeout` both send their signal twice in a row, which is no call for haste.
constexpr std::chrono::seconds patience{2};

// Handlers take no argument of ours, so they can reach nothing but this.
struct Shared {
    sem_t wake{};
    std::atomic<int> signal = 0;
    std::function<void()> save;
};
Shared shared;

// Little else is allowed in a signal's handler.
extern "C" void pass_on_signal(int signal) {
    shared.signal = signal;
    sem_post(&shared.wake);
}

// The destructors that would follow could wait for ever on the display or the device that is gone.
extern "C" void save_at_exit() {
    if (!shared.save) return;
    shared.save();
    static_cast<void>(std::fflush(nullptr));
    std::_Exit(1);
}

void listen(const std::stop_token& stop, const std::function<void()>& ask_to_close) {
    std::optional<Clock::time_point> first;
    while (true) {
        if (sem_wait(&shared.wake) != 0) continue;
        if (stop.stop_requested()) return;
        if (!first) first = Clock::now();
        if (Clock::now() - *first >= patience) {
            static_cast<void>(std::signal(shared.signal, SIG_DFL));
            static_cast<void>(std::raise(shared.signal));
        }
        ask_to_close();
    }
}

}  // namespace

ExitGuard::ExitGuard(std::function<void()> ask_to_close, std::function<void()> save) {
    sem_init(&shared.wake, 0, 0);
    shared.save = std::move(save);
    static_cast<void>(std::atexit(save_at_exit));
    static_cast<void>(std::at_quick_exit(save_at_exit));
    listener_ = std::jthread(listen, std::move(ask_to_close));
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) former_handlers_[signal] = std::signal(signal, pass_on_signal);
    if (former_handlers_[SIGHUP] == SIG_IGN) static_cast<void>(std::signal(SIGHUP, SIG_IGN));  // As under nohup.
    // Ctrl+C also ends a program that reads our output, and the next message would then end us.
    former_handlers_[SIGPIPE] = std::signal(SIGPIPE, SIG_IGN);
}

ExitGuard::~ExitGuard() {
    shared.save = nullptr;
    // A signal's double may still be on its way, and the process is about to end by itself.
    for (const auto& [signal, handler] : former_handlers_) {
        if (shared.signal == 0) static_cast<void>(std::signal(signal, handler));
    }
    listener_.request_stop();
    sem_post(&shared.wake);
}

}  // namespace froxel
