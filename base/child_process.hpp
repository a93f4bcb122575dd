#pragma once

#include <cstddef>
#include <functional>
#include <span>

namespace froxel {

/// Runs `fill` in a copy of this process, and keeps only the bytes that it wrote. It is for a library that can crash on
/// a damaged file. Returns false if `fill` crashed or threw. `fill` must not start threads.
bool fill_in_child(std::span<std::byte> bytes, const std::function<void(std::span<std::byte>)>& fill);

}  // namespace froxel
