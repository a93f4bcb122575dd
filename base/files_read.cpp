#include "base/files_read.hpp"

#include <sys/stat.h>

#include <mutex>

namespace froxel {
namespace {

std::mutex mutex;
std::set<FilesRead*> records;

// Calls `visit(record, real_path, inode)` for each record, unless there is no such file.
void visit_records(const Path& path, const auto& visit) {
    std::error_code error;
    struct stat status{};
    const Path real_path = canonical(path, error);
    if (error || stat(real_path.c_str(), &status) != 0) return;
    const std::scoped_lock lock(mutex);
    for (FilesRead* const record : records) visit(*record, real_path, FilesRead::Inode(status.st_dev, status.st_ino));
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
    visit_records(input, [](FilesRead& record, const Path& real_path, Inode inode) {
        record.paths_.insert(real_path);
        record.by_inode_[inode] = real_path;
    });
}

void FilesRead::forget(const Path& input) {
    visit_records(input, [](FilesRead& record, const Path& real_path, Inode inode) {
        record.paths_.erase(real_path);
        record.by_inode_.erase(inode);
    });
}

void FilesRead::check_output(const Path& output) {
    visit_records(output, [&](const FilesRead& record, const Path& real_path, Inode inode) {
        // The inode of a deleted input may have gone to another file since, so a match is confirmed.
        const bool is_linked = record.by_inode_.contains(inode) && is_same_file(record.by_inode_.at(inode), output);
        if (is_linked || record.paths_.contains(real_path))
            throw UsageError(output.string() + " is an input too, and would be lost; give the output another name");
    });
}

}  // namespace froxel
