// A file that gets shared, such as a capture, a setup or a benchmark's results, names other files by relative paths.
#pragma once

#include "base/files.hpp"

namespace froxel {

/// Converts between files and their names in one such file, the holder. The names start from the folder that the holder
/// really lies in, whatever link it was reached through.
class RelativePaths {
public:
    /// The holder need not exist yet.
    explicit RelativePaths(const Path& holder);

    /// The name is never an absolute path. If it would lead in through the user's home folder, it starts with `~/`.
    [[nodiscard]] std::string name_of(const Path& file) const;
    [[nodiscard]] Path file_named(const std::string& name) const;
    /// The names in older formats may start from another folder, which is tried if the file is not found from here.
    [[nodiscard]] Path file_named(const std::string& name, const Path& other_folder) const;

private:
    Path folder_;
};

}  // namespace froxel
