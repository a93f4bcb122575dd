// A virtual X display, with the real program in a window on it.
#pragma once

#include <sys/types.h>

#include "scene/scene.hpp"
#include "tests/support/files.hpp"

namespace froxel::test {

/// A shell command in the background, which is ended with this.
class Process {
public:
    explicit Process(const std::string& command);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    [[nodiscard]] pid_t id() const { return id_; }
    /// Its exit status, once it has ended.
    std::optional<int> status();

private:
    pid_t id_ = 0;
    std::optional<int> status_;
};

/// Asks again and again, and gives up after a minute.
bool eventually(const std::function<bool()>& holds);

class Desktop {
public:
    [[nodiscard]] static bool is_installed();
    Desktop();

    /// For the start of a shell command.
    [[nodiscard]] std::string variables() const { return "env -u WAYLAND_DISPLAY DISPLAY=" + display_ + " "; }
    /// Runs xdotool, and returns what it prints.
    std::string act(const std::string& arguments) const;
    /// As when the user logs out.
    void end() const;
    /// All that the display shows.
    [[nodiscard]] Image grab() const;

private:
    Folder folder_;
    Process server_;
    std::string display_;
};

}  // namespace froxel::test
