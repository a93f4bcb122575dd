#pragma once

#include <gmock/gmock.h>

#include "base/files.hpp"

namespace froxel::test {

/// A folder that is removed with all it holds.
class Folder {
public:
    Folder();
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder();

    [[nodiscard]] const Path& path() const { return path_; }
    [[nodiscard]] Path operator/(const Path& name) const { return path_ / name; }
    Path write(const Path& name, std::string_view contents) const;
    /// Sorted, and with hidden files.
    [[nodiscard]] std::vector<std::string> names() const;

private:
    Path path_;
};

/// A file under the folder that FROXEL_CORPUS names; empty if it is unset.
Path corpus_file(const Path& name);
#define FROXEL_NEED_CORPUS() \
    if (froxel::test::corpus_file("").empty()) GTEST_SKIP() << "needs FROXEL_CORPUS"

/// Beside the test program.
Path program_path();
Path fixture_path(const Path& name);

std::string shell_word(const Path& path);

/// The message of the Error that `work` throws.
template <class Work>
std::string error_of(const Work& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "(no error)";
}

using testing::HasSubstr;

}  // namespace froxel::test
