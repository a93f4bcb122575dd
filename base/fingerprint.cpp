#include "base/fingerprint.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <format>
#include <set>

#include "base/input_file.hpp"
#include "base/parallel.hpp"

namespace froxel {
namespace {

std::string fingerprint_of(const Path& path) {
    constexpr std::size_t piece_bytes = std::size_t{16} << 20;
    const InputFile file(path);
    Fingerprint fingerprint;
    for (std::size_t at = 0; at < file.bytes().size(); at += piece_bytes) {
        const std::string_view piece = file.bytes().substr(at, piece_bytes);
        fingerprint.add_bytes(piece);
        file.release(piece);
    }
    return fingerprint.text();
}

}  // namespace

void Fingerprint::add_bytes(std::string_view bytes) {
    if (!bytes.empty()) crc_ = libdeflate_crc32(crc_, bytes.data(), bytes.size());
    size_ += bytes.size();
}

std::string Fingerprint::text() const { return std::format("{:08x}-{}", crc_, size_); }

FileFingerprints fingerprints_of(std::span<const Path> files) {
    FileFingerprints fingerprints(files.size());
    parallel_for(files.size(), 1, [&](std::size_t i) {
        try {
            fingerprints[i] = {files[i].filename().string(), fingerprint_of(files[i])};
        } catch (const Error&) {
            fingerprints[i] = {};
        }
    });
    std::erase(fingerprints, FileFingerprints::value_type());
    std::ranges::sort(fingerprints);
    return fingerprints;
}

std::string first_changed(const FileFingerprints& before, const FileFingerprints& now) {
    std::set<std::string_view> present;
    for (const auto& [name, fingerprint] : now) present.insert(fingerprint);
    for (const auto& [name, fingerprint] : before) {
        if (!present.contains(fingerprint)) return name;
    }
    return "";
}

}  // namespace froxel
