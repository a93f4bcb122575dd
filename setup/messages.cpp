#include "setup/messages.hpp"

#include <unistd.h>

#include <format>
#include <iostream>

namespace froxel {

namespace {

void show_line(const std::string& line) {
    if (isatty(STDERR_FILENO) != 0) std::cerr << "\r\033[K" + line << std::flush;
}

}  // namespace

void print_warning(const std::string& warning) { std::cerr << "froxel: warning: " + warning + '\n'; }

void show_progress(std::string_view what, std::size_t done, std::size_t total) {
    constexpr std::size_t width = 30;
    if (total < 2 || (done < total && done % (1 + total / 1000) != 0)) return;
    const std::string bar(width * done / total, '#');
    show_line(done < total ? std::format("[{:{}}] {} {} of {}", bar, width, what, done + 1, total) : "");
}

PercentShown::~PercentShown() {
    if (percent_ > 0) show_line("");
}

std::function<void(double)> PercentShown::progress() const {
    return [this](double share) {
        const int percent = std::min(static_cast<int>(100 * share), 99);
        if (percent_.exchange(percent) != percent) show_line(std::format("{}: {}%", what_, percent));
    };
}

}  // namespace froxel
