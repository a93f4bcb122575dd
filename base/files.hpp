// Reads whole files, writes them completely or not at all, and says where an error was.
#pragma once

#include <cstdio>
#include <cstring>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/handle.hpp"

namespace froxel {

using Path = std::filesystem::path;

inline void close_file(std::FILE* file) { static_cast<void>(std::fclose(file)); }
using File = Handle<std::FILE*, close_file>;

/// Wrong usage, which ends the program with status 2.
class UsageError : public Error {
public:
    using Error::Error;
};

/// Returns what went wrong, without the prefix that a library gives its exceptions.
std::string cause_of(const std::exception& error);
inline std::string system_cause() { return std::generic_category().message(errno); }

/// Runs `work`, and puts `place` before the message of anything that it throws.
template <class Work>
decltype(auto) within(std::string_view place, const Work& work) {
    try {
        return work();
    } catch (const std::exception& error) {
        throw Error(std::string(place) + ": " + cause_of(error));
    }
}

/// Reads a value from bytes at any alignment, in this machine's byte order.
template <class Value>
Value load(const char* bytes) {
    Value value{};
    std::memcpy(&value, bytes, sizeof(value));
    return value;
}

/// Both note the file in FilesRead, and throw Error with the cause, but not the path.
std::size_t checked_file_size(const Path& path);
std::string read_file(const Path& path);

/// Unlike those of std::filesystem, these two never throw.
bool file_exists(const Path& path);
bool is_same_file(const Path& a, const Path& b);

/// Returns the extension in lower case, with its dot.
std::string extension_of(const Path& path);

std::string lower_case(std::string_view text);

/// Makes text from a file fit for a one-line message, by quoting it, cutting it short and replacing control characters.
std::string in_quotes(std::string_view text);

/// A file that appears under its name only once it is whole. Until then an older one stays as it was, and
/// the new one takes over its mode.
class PendingFile {
public:
    /// Throws Error at once if the file could not be created, and UsageError if it is among the FilesRead.
    explicit PendingFile(Path path);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    /// Returns where to write. On most file systems the draft has no name, so that even a kill leaves nothing behind.
    [[nodiscard]] const Path& draft() const { return draft_; }
    void commit();

private:
    Path path_;
    Path named_draft_;
    Path draft_;
    int descriptor_ = -1;
};

/// Throws what a PendingFile would, so that a command can fail before its work and not after it.
inline void check_writable(const Path& path) { static_cast<void>(PendingFile(path)); }

/// Writes the parts one after another, through a PendingFile.
void write_file(const Path& path, std::initializer_list<std::span<const std::byte>> parts);
inline void write_file(const Path& path, std::string_view text) { write_file(path, {std::as_bytes(std::span(text))}); }

}  // namespace froxel
