#include "scene/zip.hpp"

#include <mz.h>
#include <mz_strm.h>
#include <mz_strm_os.h>
#include <mz_zip.h>

#include <algorithm>
#include <system_error>

namespace froxel {
namespace {

constexpr std::size_t piece_bytes = std::size_t{16} << 20;  // Its lengths are 32-bit.
constexpr std::time_t fixed_date = 946'728'000;             // 1 January 2000

void check_written(bool written) {
    if (!written) throw Error("cannot write: " + std::generic_category().message(errno));
}

}  // namespace

ZipArchive::ZipArchive(const Path& path, std::int32_t mode) : stream_(mz_stream_os_create()), zip_(mz_zip_create()) {
    if (mz_stream_open(stream_.get(), path.c_str(), mode) != MZ_OK)
        throw Error("cannot open: " + std::generic_category().message(errno));
    if (mz_zip_open(zip_.get(), stream_.get(), mode) != MZ_OK)
        throw Error("not a zip archive, or one that is cut short");
}

void ZipArchive::destroy_stream(void* stream) {
    mz_stream_close(stream);
    mz_stream_os_delete(&stream);
}

void ZipArchive::destroy_zip(void* zip) {
    mz_zip_close(zip);
    mz_zip_delete(&zip);
}

ZipWriter::ZipWriter(const Path& path) : ZipArchive(path, MZ_OPEN_MODE_WRITE | MZ_OPEN_MODE_CREATE) {}

void ZipWriter::add(const std::string& name, std::initializer_list<std::span<const std::byte>> parts) {
    mz_zip_file member{.compression_method = MZ_COMPRESS_METHOD_STORE, .modified_date = fixed_date};
    member.filename = name.c_str();
    for (const auto part : parts) member.uncompressed_size += static_cast<std::int64_t>(part.size());
    check_written(mz_zip_entry_write_open(zip_.get(), &member, 0, 0, nullptr) == MZ_OK);
    for (const auto part : parts) {
        for (std::size_t done = 0; done < part.size(); done += piece_bytes) {
            const auto size = static_cast<std::int32_t>(std::min(piece_bytes, part.size() - done));
            check_written(mz_zip_entry_write(zip_.get(), &part[done], size) == size);
        }
    }
    check_written(mz_zip_entry_close(zip_.get()) == MZ_OK);
}

void ZipWriter::finish() {
    check_written(mz_zip_close(zip_.get()) == MZ_OK);
    check_written(mz_stream_close(stream_.get()) == MZ_OK);
}

ZipReader::ZipReader(const Path& path) : ZipArchive(path, MZ_OPEN_MODE_READ) {
    for (auto result = mz_zip_goto_first_entry(zip_.get()); result == MZ_OK;
         result = mz_zip_goto_next_entry(zip_.get())) {
        mz_zip_file* member = nullptr;
        if (mz_zip_entry_get_info(zip_.get(), &member) == MZ_OK)
            places_[member->filename] = mz_zip_get_entry(zip_.get());
    }
}

std::string ZipReader::read(const std::string& name) {
    const auto place = places_.find(name);
    if (place == places_.end()) throw Error("it is missing");
    mz_zip_file* member = nullptr;
    if (mz_zip_goto_entry(zip_.get(), place->second) != MZ_OK || mz_zip_entry_get_info(zip_.get(), &member) != MZ_OK ||
        mz_zip_entry_read_open(zip_.get(), 0, nullptr) != MZ_OK) {
        throw Error("it is damaged");
    }
    // Grown as data arrives, so that a false size allocates nothing.
    const auto claimed = static_cast<std::size_t>(member->uncompressed_size);
    std::string bytes;
    for (std::int32_t got = 1; got > 0 && bytes.size() < claimed;) {
        const std::size_t done = bytes.size();
        const std::size_t wanted = std::min(piece_bytes, claimed - done);
        bytes.resize(done + wanted);
        got = mz_zip_entry_read(zip_.get(), &bytes[done], static_cast<std::int32_t>(wanted));
        bytes.resize(done + std::max(got, 0));
    }
    if (mz_zip_entry_close(zip_.get()) != MZ_OK || bytes.size() != claimed)
        throw Error("it is damaged: its checksum is wrong");
    return bytes;
}

}  // namespace froxel
