// Records what a command has read, so that every output can be checked against it.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "base/files.hpp"

namespace froxel {

/// While it lives, it notes each file that any thread opens as an input, and no PendingFile may replace one of them.
/// Every reader opens its files through files.hpp, input_file.hpp or zip.hpp, so none has to remember to say so.
class FilesRead {
public:
    using Inode = std::pair<std::uint64_t, std::uint64_t>;

    FilesRead();
    FilesRead(const FilesRead&) = delete;
    FilesRead& operator=(const FilesRead&) = delete;
    ~FilesRead();

    /// Returns the real path of each file, in sorted order.
    [[nodiscard]] std::vector<Path> paths() const;

    /// Does nothing if there is no such file.
    static void note(const Path& input);
    /// Lets the file be replaced, for when saving over it is what the user asks for.
    static void forget(const Path& input);
    /// Throws UsageError if `output` is a noted file under any name: another spelling, or a link of either kind.
    static void check_output(const Path& output);

private:
    std::set<Path> paths_;
    std::map<Inode, Path> by_inode_;
};

}  // namespace froxel
