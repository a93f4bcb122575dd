#pragma once

#include <atomic>
#include <functional>

#include "base/files.hpp"

namespace froxel {

/// Told the share of a file that has been read. It may be called from several threads at once.
using Progress = std::function<void(double share)>;

/// A whole file's bytes. A large one is mapped, and takes memory only for the parts that are being read.
class InputFile {
public:
    /// Throws Error with the cause, but not the path.
    explicit InputFile(const Path& path, Progress progress = {});
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile();

    [[nodiscard]] const Path& path() const { return path_; }
    [[nodiscard]] std::string_view bytes() const { return bytes_; }
    /// Gives back the memory under a part, which stays readable.
    void release(std::string_view part) const;
    /// The same for a part that is done with, which counts as progress. Any thread may call either.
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

/// The file that a scene in `folder` means by `name`, as programs on any system write it: in quotes, with backslashes,
/// in another letter case, or with the folders of its author's machine. If there is none, the plainest reading of the
/// name.
Path find_beside(const Path& folder, std::string_view name);

}  // namespace froxel
