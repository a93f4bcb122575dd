// How a file that gets shared, such as a capture, a setup or a benchmark's results, names other files.
#pragma once

#include <functional>

#include "base/files.hpp"

namespace froxel {

/// The names in one such file. They go from the folder that it really lies in, whatever link it was reached through.
class StoredNames {
public:
    /// The holder need not exist yet.
    explicit StoredNames(const Path& holder);

    /// Never an absolute path. Where the way leads in through the user's home folder, the name starts with `~/`.
    [[nodiscard]] std::string name_of(const Path& file) const;
    [[nodiscard]] Path file_named(const std::string& name) const;
    /// For older formats, whose names may go from another folder: the file from there, if there is none from here.
    [[nodiscard]] Path file_named(const std::string& name, const Path& other_folder) const;

private:
    Path folder_;
};

/// An option's text, with the name of the file that it gives changed, if it gives one.
std::string with_file_renamed(std::string_view option, const std::string& text,
                              const std::function<std::string(const std::string&)>& rename);

/// Whether both exist and are one file.
bool is_same_file(const Path& a, const Path& b);

}  // namespace froxel
