// A virtual X display, with the real program in a window on it.
#pragma once

#include <sys/types.h>

#include "scene/scene.hpp"
#include "tests/support/files.hpp"

namespace froxel::test {

/// Runs a shell command in the background, and ends it when this object is destroyed.
class Process {
public:
    explicit Process(const std::string& command);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    [[nodiscard]] pid_t id() const { return id_; }
    /// Returns its exit status, once it has ended.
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

    /// Returns the variables that put a shell command on this display.
    [[nodiscard]] std::string variables() const { return "env -u WAYLAND_DISPLAY DISPLAY=" + display_ + " "; }
    /// Runs xdotool, and returns what it prints.
    std::string act(const std::string& arguments) const;
    /// Ends the display, as when the user logs out.
    void end() const;
    /// Returns all that the display shows.
    [[nodiscard]] Image grab() const;

private:
    Folder folder_;
    Process server_;
    std::string display_;
};

}  // namespace froxel::test
