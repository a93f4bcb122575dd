// This follows PKWARE's APPNOTE.TXT, sections 4.3 and 4.5.3, and always uses its 64-bit sizes and offsets. Writing is
// the one serial step of a build, and minizip-ng's raw writes take 2.4 to 10 times as long over it. They compute each
// checksum again, and seek back to each header.
#include <libdeflate.h>

#include "base/zip.hpp"

namespace froxel {
namespace {

using std::uint16_t, std::uint32_t, std::uint64_t;

constexpr uint16_t version = 45;
constexpr uint16_t fixed_date = (2000 - 1980) << 9 | 1 << 5 | 1;
constexpr uint32_t see_extra = ~0U;

template <class... Numbers>
std::string packed(const Numbers&... numbers) {
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof(numbers)), ...);
    return bytes;
}

// Returns the fields that a member's two headers share.
std::string description(const ZipMember& member, uint16_t extra_bytes) {
    return packed(version, uint16_t{0}, uint16_t(member.is_deflated ? 8 : 0), uint16_t{0}, fixed_date, member.crc,
                  see_extra, see_extra, uint16_t(member.name.size()), extra_bytes);
}

[[noreturn]] void fail() { throw Error("cannot write: " + system_cause()); }

}  // namespace

ZipMember zip_member(std::string name, std::string bytes, bool deflates) {
    ZipMember member{.name = std::move(name),
                     .size = bytes.size(),
                     .crc = libdeflate_crc32(0, bytes.data(), bytes.size()),
                     .is_deflated = deflates};
    if (deflates) {
        const Handle<libdeflate_compressor*, libdeflate_free_compressor> compressor(libdeflate_alloc_compressor(1));
        if (!compressor) throw std::bad_alloc();
        member.stored.resize(libdeflate_deflate_compress_bound(compressor.get(), bytes.size()));
        member.stored.resize(libdeflate_deflate_compress(compressor.get(), bytes.data(), bytes.size(),
                                                         member.stored.data(), member.stored.size()));
    } else {
        member.stored = std::move(bytes);
    }
    return member;
}

// Truncating a file, even an empty one, makes ext4 write all of it out when it is closed.
ZipWriter::ZipWriter(const Path& path) : file_(std::fopen(path.c_str(), "abe")) {
    if (!file_) fail();
}

void ZipWriter::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
    size_ += bytes.size();
}

void ZipWriter::add(const ZipMember& member) {
    const std::string sizes = packed(member.size, uint64_t{member.stored.size()});
    directory_ += packed(uint32_t{0x02014b50}, version) + description(member, 28) +
                  packed(uint16_t{0}, uint16_t{0}, uint16_t{0}, uint32_t{0}, see_extra) + member.name +
                  packed(uint16_t{1}, uint16_t{24}) + sizes + packed(size_);
    ++count_;
    write(packed(uint32_t{0x04034b50}) + description(member, 20) + member.name + packed(uint16_t{1}, uint16_t{16}) +
          sizes);
    write(member.stored);
}

uint64_t ZipWriter::finish() {
    const uint64_t start = size_;
    write(directory_);
    const uint64_t end = size_;
    write(packed(uint32_t{0x06064b50}, uint64_t{44}, version, version, uint32_t{0}, uint32_t{0}, count_, count_,
                 end - start, start));
    write(packed(uint32_t{0x07064b50}, uint32_t{0}, end, uint32_t{1}));
    write(packed(uint32_t{0x06054b50}, uint16_t{0}, uint16_t{0}, uint16_t{0xffff}, uint16_t{0xffff}, see_extra,
                 see_extra, uint16_t{0}));
    if (std::fclose(file_.release()) != 0) fail();
    return size_;
}

}  // namespace froxel
