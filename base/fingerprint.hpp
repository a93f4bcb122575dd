// A fingerprint is a short text that tells whether two inputs are the same. It guards against mistakes, not forgery.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/files.hpp"

namespace froxel {

/// Its text is the CRC-32 of the bytes in hexadecimal, a hyphen, and their number.
class Fingerprint {
public:
    void add_bytes(std::string_view bytes);
    /// The values must have no padding, as numbers and vectors of them do not.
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

/// A sorted list that pairs each file's name, without its folders, with the fingerprint of its bytes.
using FileFingerprints = std::vector<std::pair<std::string, std::string>>;

/// Leaves out files that can no longer be read, so that saving never fails for it.
FileFingerprints fingerprints_of(std::span<const Path> files);

/// Returns the name of the first file in `before` whose bytes are not in `now` under any name, or else nothing.
std::string first_changed(const FileFingerprints& before, const FileFingerprints& now);

}  // namespace froxel
