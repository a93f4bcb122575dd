// Short texts that tell whether two inputs are the same. They guard against mistakes, and not against forgery.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/files.hpp"

namespace froxel {

/// The CRC-32 of some bytes in hexadecimal, a hyphen, and their number.
class Fingerprint {
public:
    void add_bytes(std::string_view bytes);
    /// For numbers and for vectors of them, which have no padding.
    template <class... Values>
    void add(const Values&... values) {
        std::array<char, (sizeof(values) + ...)> bytes{};
        std::size_t at = 0;
        ((std::memcpy(&bytes[at], &values, sizeof(values)), at += sizeof(values)), ...);
        add_bytes({bytes.data(), bytes.size()});
    }
    [[nodiscard]] std::string text() const;

private:
    std::uint32_t crc_ = 0;
    std::uint64_t size_ = 0;
};

/// Each file's name, without its folders, and the fingerprint of its bytes. They are sorted.
using FileFingerprints = std::vector<std::pair<std::string, std::string>>;

/// Leaves out files that can no longer be read, so that saving never fails for it.
FileFingerprints fingerprints_of(std::span<const Path> files);

/// The name of the first file in `before` whose bytes none in `now` has, under whatever name. It is empty if there is
/// none.
std::string first_changed(const FileFingerprints& before, const FileFingerprints& now);

}  // namespace froxel
