#include "base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <format>
#include <system_error>
#include <tuple>

#include "base/files_read.hpp"

namespace froxel {
namespace {

constexpr std::uintmax_t most_file_bytes = std::uintmax_t{64} << 30;

[[noreturn]] void fail_to_write(const Path& path) {
    throw Error(std::format("{}: cannot write: {}", path.string(), system_cause()));
}

}  // namespace

std::string cause_of(const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return "out of memory";
    const std::string_view message = error.what();
    return std::string(message.starts_with("[json.exception") ? message.substr(message.find("] ") + 2, 200) : message);
}

std::size_t checked_file_size(const Path& path) {
    std::error_code error;
    const std::uintmax_t size = file_size(path, error);
    if (error)
        throw Error("cannot read: " + (error == std::errc::not_supported ? "not a regular file" : error.message()));
    if (size > most_file_bytes) throw Error(std::format("the file is past the limit of {} GiB", most_file_bytes >> 30));
    FilesRead::note(path);
    return size;
}

std::string read_file(const Path& path) {
    const std::size_t size = checked_file_size(path);
    const File file(std::fopen(path.c_str(), "rb"));
    std::string bytes(file ? size : 0, '\0');
    if (!file || std::fread(bytes.data(), 1, size, file.get()) != size) throw Error("cannot read: " + system_cause());
    return bytes;
}

bool file_exists(const Path& path) { return access(path.c_str(), F_OK) == 0; }

bool is_same_file(const Path& a, const Path& b) {
    std::error_code ignored;
    return equivalent(a, b, ignored);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return lower;
}

std::string extension_of(const Path& path) { return lower_case(path.extension().string()); }

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 120;
    std::string shown(text.substr(0, longest));
    std::ranges::replace_if(shown, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, '?');
    return "'" + shown + (text.size() > longest ? "...'" : "'");
}

PendingFile::PendingFile(Path path) : path_(std::move(path)) {
    FilesRead::check_output(path_);
    std::error_code ignored;
    if (is_symlink(path_, ignored)) path_ = weakly_canonical(path_);
    if (exists(path_, ignored) && !is_regular_file(path_, ignored))
        throw Error(path_.string() + ": cannot write: not a regular file");
    const Path folder = absolute(path_).parent_path();
    named_draft_ = folder / std::format(".{}.{}.part", path_.filename().string(), getpid());
    descriptor_ = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    draft_ = std::format("/proc/self/fd/{}", descriptor_);
    if (descriptor_ >= 0) return;
    draft_ = named_draft_;  // Network file systems have no nameless files.
    descriptor_ = open(draft_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor_ < 0) fail_to_write(path_);
}

PendingFile::~PendingFile() {
    close(descriptor_);
    unlink(named_draft_.c_str());
}

void PendingFile::commit() {
    FilesRead::check_output(path_);
    if (struct stat older{}; stat(path_.c_str(), &older) == 0) {
        // The older file's group may be one that this user is not in, and some file systems have no modes.
        std::ignore = fchown(descriptor_, static_cast<uid_t>(-1), older.st_gid);
        std::ignore = fchmod(descriptor_, older.st_mode & ACCESSPERMS);
    }
    const bool is_named = draft_ == named_draft_ ||
                          linkat(AT_FDCWD, draft_.c_str(), AT_FDCWD, named_draft_.c_str(), AT_SYMLINK_FOLLOW) == 0;
    if (!is_named || std::rename(named_draft_.c_str(), path_.c_str()) != 0) fail_to_write(path_);
}

void write_file(const Path& path, std::initializer_list<std::span<const std::byte>> parts) {
    PendingFile pending(path);
    File file(std::fopen(pending.draft().c_str(), "wb"));
    if (!file) fail_to_write(path);
    for (const auto part : parts) {
        if (!part.empty() && std::fwrite(part.data(), part.size(), 1, file.get()) != 1) fail_to_write(path);
    }
    if (std::fclose(file.release()) != 0) fail_to_write(path);
    pending.commit();
}

}  // namespace froxel
