#include "base/files_read.hpp"

#include <sys/stat.h>

#include <mutex>
#include <optional>

namespace froxel {
namespace {

std::mutex mutex;
std::set<FilesRead*> records;

struct Identity {
    Path real_path;
    std::pair<std::uint64_t, std::uint64_t> inode;
};

std::optional<Identity> identity_of(const Path& path) {
    std::error_code error;
    struct stat status{};
    Path real_path = canonical(path, error);
    if (error || stat(real_path.c_str(), &status) != 0) return std::nullopt;
    return Identity{std::move(real_path), {status.st_dev, status.st_ino}};
}

}  // namespace

FilesRead::FilesRead() {
    const std::scoped_lock lock(mutex);
    records.insert(this);
}

FilesRead::~FilesRead() {
    const std::scoped_lock lock(mutex);
    records.erase(this);
}

std::vector<Path> FilesRead::paths() const {
    const std::scoped_lock lock(mutex);
    return {paths_.begin(), paths_.end()};
}

void FilesRead::note(const Path& input) {
    const std::optional<Identity> file = identity_of(input);
    if (!file) return;
    const std::scoped_lock lock(mutex);
    for (FilesRead* const record : records) {
        record->paths_.insert(file->real_path);
        record->by_inode_[file->inode] = file->real_path;
    }
}

void FilesRead::forget(const Path& input) {
    const std::optional<Identity> file = identity_of(input);
    if (!file) return;
    const std::scoped_lock lock(mutex);
    for (FilesRead* const record : records) {
        record->paths_.erase(file->real_path);
        record->by_inode_.erase(file->inode);
    }
}

void FilesRead::check_output(const Path& output) {
    const std::optional<Identity> file = identity_of(output);
    if (!file) return;
    const std::scoped_lock lock(mutex);
    for (const FilesRead* const record : records) {
        // The inode of a deleted input may have gone to another file since, so a match is confirmed.
        const auto linked = record->by_inode_.find(file->inode);
        if (std::error_code ignored; record->paths_.contains(file->real_path) ||
                                     (linked != record->by_inode_.end() && equivalent(linked->second, output, ignored)))
            throw UsageError(output.string() + " is an input too, and would be lost; give the output another name");
    }
}

}  // namespace froxel
