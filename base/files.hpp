// Reading whole files, writing them all or not at all, and saying where an error was.
#pragma once

#include <cstring>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace froxel {

using Path = std::filesystem::path;

/// Wrong usage, which ends the program with status 2.
class UsageError : public Error {
public:
    using Error::Error;
};

/// What went wrong, without the prefix that a library gives its exceptions.
std::string cause_of(const std::exception& error);

/// Runs `work`, and puts `place` before the message of anything that it throws.
template <class Work>
decltype(auto) within(std::string_view place, const Work& work) {
    try {
        return work();
    } catch (const std::exception& error) {
        throw Error(std::string(place) + ": " + cause_of(error));
    }
}

/// From bytes at any alignment, in this machine's order.
template <class Value>
Value load(const char* bytes) {
    Value value{};
    std::memcpy(&value, bytes, sizeof(value));
    return value;
}

/// Both note the file in FilesRead, and throw Error with the cause, but not the path.
std::size_t checked_file_size(const Path& path);
std::string read_file(const Path& path);

/// In lower case, with its dot.
std::string extension_of(const Path& path);

std::string lower_case(std::string_view text);

/// Text from a file, made fit for a one-line message: in quotes, cut short, and with no control characters.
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

    /// Where to write. On most file systems it has no name, so that even a kill leaves nothing behind.
    [[nodiscard]] const Path& draft() const { return draft_; }
    void commit();

private:
    Path path_;
    Path named_draft_;
    Path draft_;
    int descriptor_ = -1;
};

/// Writes the parts one after another, through a PendingFile.
void write_file(const Path& path, std::initializer_list<std::span<const std::byte>> parts);
inline void write_file(const Path& path, std::string_view text) { write_file(path, {std::as_bytes(std::span(text))}); }

}  // namespace froxel
