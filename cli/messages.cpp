#include "cli/messages.hpp"

#include <unistd.h>

#include <format>
#include <iostream>

namespace froxel::cli {

void show_progress(std::string_view what, std::size_t done, std::size_t total) {
    if (total < 2 || isatty(STDERR_FILENO) == 0) return;
    std::cerr << "\r\033[K" << (done < total ? std::format("{} {} of {}", what, done + 1, total) : "") << std::flush;
}

std::string counted(std::size_t count, std::string_view noun) {
    return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace froxel::cli
