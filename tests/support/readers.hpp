#pragma once

#include "base/files.hpp"

namespace froxel::test {

/// Reads all of a file with the reader for its extension, and frames a scene. Throws Error.
void read_any(const Path& path);

}  // namespace froxel::test
