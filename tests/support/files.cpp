#include "tests/support/files.hpp"

#include <algorithm>
#include <cstdlib>

namespace froxel::test {

Folder::Folder() {
    std::string pattern = std::filesystem::temp_directory_path() / "froxel-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw Error("cannot make a temporary folder");
    path_ = pattern;
}

Folder::~Folder() {
    std::error_code ignored;
    remove_all(path_, ignored);
}

Path Folder::write(const Path& name, std::string_view contents) const {
    write_file(path_ / name, contents);
    return path_ / name;
}

std::vector<std::string> Folder::names() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(path_)) names.push_back(entry.path().filename());
    std::ranges::sort(names);
    return names;
}

Path corpus_file(const Path& name) {
    const char* folder = std::getenv("FROXEL_CORPUS");
    return folder == nullptr || *folder == '\0' ? Path() : std::filesystem::absolute(folder) / name;
}

Path program_path() { return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "froxel"; }

Path fixture_path(const Path& name) {
    return program_path().parent_path().parent_path() / "share/froxel/fixtures" / name;
}

std::string shell_word(const Path& path) {
    std::string word = "'";
    for (const char letter : path.string()) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return word + "'";
}

}  // namespace froxel::test
