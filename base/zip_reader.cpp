#include "base/zip.hpp"

#include <mz.h>
#include <mz_strm.h>
#include <mz_strm_os.h>
#include <mz_zip.h>

#include <algorithm>

#include "base/files_read.hpp"

namespace froxel {
namespace {

constexpr std::size_t piece_bytes = std::size_t{16} << 20;  // The lengths that minizip-ng takes have 32 bits.

}  // namespace

ZipReader::ZipReader(const Path& path) : stream_(mz_stream_os_create()), zip_(mz_zip_create()) {
    if (mz_stream_open(stream_.get(), path.c_str(), MZ_OPEN_MODE_READ) != MZ_OK)
        throw Error("cannot open: " + system_cause());
    FilesRead::note(path);
    if (mz_zip_open(zip_.get(), stream_.get(), MZ_OPEN_MODE_READ) != MZ_OK)
        throw Error("not a zip archive, or one that is cut short");
    for (auto result = mz_zip_goto_first_entry(zip_.get()); result == MZ_OK;
         result = mz_zip_goto_next_entry(zip_.get())) {
        mz_zip_file* member = nullptr;
        if (mz_zip_entry_get_info(zip_.get(), &member) == MZ_OK)
            places_[member->filename] = mz_zip_get_entry(zip_.get());
    }
}

void ZipReader::destroy_stream(void* stream) {
    mz_stream_close(stream);
    mz_stream_os_delete(&stream);
}

void ZipReader::destroy_zip(void* zip) {
    mz_zip_close(zip);
    mz_zip_delete(&zip);
}

std::string ZipReader::read(const std::string& name) {
    const auto place = places_.find(name);
    if (place == places_.end()) throw Error("it is missing");
    mz_zip_file* member = nullptr;
    if (mz_zip_goto_entry(zip_.get(), place->second) != MZ_OK || mz_zip_entry_get_info(zip_.get(), &member) != MZ_OK ||
        mz_zip_entry_read_open(zip_.get(), 0, nullptr) != MZ_OK) {
        throw Error("it is damaged");
    }
    // NumPy writes only these two methods. LZMA would allocate whatever dictionary its header asks for.
    if (member->compression_method != MZ_COMPRESS_METHOD_STORE &&
        member->compression_method != MZ_COMPRESS_METHOD_DEFLATE)
        throw Error("it is neither stored nor deflated; save it with numpy.savez or numpy.savez_compressed");
    // The buffer grows as data arrives, so that a false size allocates nothing.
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
