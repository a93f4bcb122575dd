#pragma once

#include <atomic>
#include <functional>

#include "base/files.hpp"

namespace froxel {

/// It is told what share of a file has been read, perhaps from several threads at once.
using Progress = std::function<void(double share)>;

/// Holds a whole file's bytes. A large file is mapped, and takes memory only for the parts that are being read.
class InputFile {
public:
    /// Throws Error with the cause, but not the path.
    explicit InputFile(const Path& path, Progress progress = {});
    ~InputFile();

    [[nodiscard]] const Path& path() const { return path_; }
    [[nodiscard]] std::string_view bytes() const { return bytes_; }
    /// Gives back the memory under a part, which stays readable.
    void release(std::string_view part) const;
    /// Releases a part that is done with, and counts it as progress. Any thread may call these functions.
    void finish(std::string_view part) const;
    void count_progress(std::size_t bytes) const;

private:
    Path path_;
    Progress progress_;
    std::string small_;
    void* mapping_ = nullptr;
    std::string_view bytes_;
    mutable std::atomic<std::size_t> finished_ = 0;
};

/// Finds the file that a scene in `folder` means by `name`. The name may have quotes, backslashes, another letter case
/// or the folders of its author's machine. If there is no such file, it returns the plainest reading of the name.
Path find_beside(const Path& folder, std::string_view name);

}  // namespace froxel
