// Zip archives of any size, through minizip-ng.
#pragma once

#include <map>

#include "builder/handle.hpp"
#include "scene/files.hpp"

namespace froxel {

class ZipArchive {
protected:
    ZipArchive(const Path& path, std::int32_t mode);

    static void destroy_stream(void* stream);
    static void destroy_zip(void* zip);

    Handle<void*, destroy_stream> stream_;
    Handle<void*, destroy_zip> zip_;
};

/// Writes each member as it is added, uncompressed. The same members give the same bytes.
class ZipWriter : ZipArchive {
public:
    explicit ZipWriter(const Path& path);

    void add(const std::string& name, std::initializer_list<std::span<const std::byte>> parts);
    void finish();
};

class ZipReader : ZipArchive {
public:
    explicit ZipReader(const Path& path);

    [[nodiscard]] bool has(const std::string& name) const { return places_.contains(name); }
    /// Throws Error if the member is missing or damaged.
    std::string read(const std::string& name);

private:
    std::map<std::string, std::int64_t> places_;
};

}  // namespace froxel
