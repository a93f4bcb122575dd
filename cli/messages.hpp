#pragma once

#include <string>

namespace froxel::cli {

/// Counts finished steps on one line of standard error, if that is a terminal.
void show_progress(std::string_view what, std::size_t done, std::size_t total);

/// "1 light" or "2 lights".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace froxel::cli
