#pragma once

#include <atomic>
#include <functional>
#include <string>

namespace froxel {

/// Counts finished steps on one line of standard error, if that is a terminal.
void show_progress(std::string_view what, std::size_t done, std::size_t total);

/// Likewise for a share of some work, while it lives.
class ShareShown {
public:
    explicit ShareShown(std::string what) : what_(std::move(what)) {}
    ShareShown(const ShareShown&) = delete;
    ShareShown& operator=(const ShareShown&) = delete;
    ~ShareShown();

    /// Any thread may call it.
    [[nodiscard]] std::function<void(double share)> progress() const;

private:
    std::string what_;
    mutable std::atomic<int> percent_ = 0;
};

/// "1 light" or "2 lights".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace froxel
