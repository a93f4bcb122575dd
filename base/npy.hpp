// Reads and writes NumPy's .npy format, which is a Python literal as a header and then the raw elements.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace froxel {

/// `descr` is the type as NumPy writes it, such as `'<f4'` or `[('x', '<f8')]`.
std::string npy_header(std::string_view descr, std::span<const std::size_t> shape);

std::string format_npy(std::string_view descr, std::span<const std::size_t> shape, std::span<const std::byte> elements);

struct NpyField {
    std::string name;  ///< It is empty in an array that is not structured.
    char kind = 'f';
    bool is_big_endian = false;
    std::size_t offset = 0;
    std::size_t bytes = 0;
    bool is_scalar = true;

    [[nodiscard]] bool is_text() const { return kind == 'S' || kind == 'U'; }
};

class NpyArray {
public:
    /// Views `file`, which must outlive it. Throws Error unless all that the header claims is there.
    explicit NpyArray(std::string_view file);

    [[nodiscard]] const std::vector<std::size_t>& shape() const { return shape_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const std::vector<NpyField>& fields() const { return fields_; }
    [[nodiscard]] bool is_column_major() const { return is_column_major_; }

    /// Throws Error if the field is not a number.
    [[nodiscard]] double number(std::size_t element, const NpyField& field) const;
    [[nodiscard]] std::string text(std::size_t element, const NpyField& field) const;

    /// These return all elements of an array that is not structured. The second throws Error if one is not a uint32.
    [[nodiscard]] std::vector<double> doubles() const;
    [[nodiscard]] std::vector<std::uint32_t> uints() const;

private:
    std::string_view data_;
    std::vector<std::size_t> shape_;
    std::vector<NpyField> fields_;
    std::size_t size_ = 1;
    std::size_t element_bytes_ = 0;
    bool is_column_major_ = false;
};

}  // namespace froxel
