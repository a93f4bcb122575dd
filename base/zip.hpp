// Reads and writes zip archives of any size. minizip-ng reads them, and zip_writer.cpp says why it does not write them.
#pragma once

#include <map>

#include "base/files.hpp"

namespace froxel {

struct ZipMember {
    std::string name;
    std::string stored;
    std::uint64_t size = 0;  ///< This is its size before it was deflated.
    std::uint32_t crc = 0;
    bool is_deflated = false;
};

/// Computes the checksum, and deflates the bytes if asked to. Any thread may call it.
ZipMember zip_member(std::string name, std::string bytes, bool deflates = false);

/// Writes each member as it is added. The same members give the same bytes.
class ZipWriter {
public:
    /// The file must be new or empty.
    explicit ZipWriter(const Path& path);

    void add(const ZipMember& member);
    /// Returns the file's size.
    std::uint64_t finish();

private:
    void write(std::string_view bytes);

    File file_;
    std::string directory_;
    std::uint64_t size_ = 0;
    std::uint64_t count_ = 0;
};

class ZipReader {
public:
    explicit ZipReader(const Path& path);

    [[nodiscard]] bool has(const std::string& name) const { return places_.contains(name); }
    /// Throws Error if the member is missing or damaged.
    std::string read(const std::string& name);

private:
    static void destroy_stream(void* stream);
    static void destroy_zip(void* zip);

    Handle<void*, destroy_stream> stream_;
    Handle<void*, destroy_zip> zip_;
    std::map<std::string, std::int64_t> places_;
};

}  // namespace froxel
