#pragma once

#include <atomic>
#include <functional>
#include <string>

#include "base/text/text.hpp"

namespace froxel {

void print_warning(const std::string& warning);

/// Counts finished steps on one line of standard error, if that is a terminal.
void show_progress(std::string_view what, std::size_t done, std::size_t total);

/// Shows in the same way how much of some work is done, and clears the line when it is destroyed.
class PercentShown {
public:
    explicit PercentShown(std::string what) : what_(std::move(what)) {}
    ~PercentShown();

    /// Any thread may call the function that this returns.
    [[nodiscard]] std::function<void(double share)> progress() const;

private:
    std::string what_;
    mutable std::atomic<int> percent_ = 0;
};

}  // namespace froxel
