#pragma once

#include <atomic>
#include <functional>
#include <string>

#include "base/text/text.hpp"

namespace froxel {

void print_warning(const std::string& warning);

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

}  // namespace froxel
