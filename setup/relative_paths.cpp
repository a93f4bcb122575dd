#include "setup/relative_paths.hpp"

#include <algorithm>
#include <cstdlib>

namespace froxel {
namespace {

Path real_path(const Path& path) {
    std::error_code error;
    const Path real = weakly_canonical(absolute(path), error);
    return error ? absolute(path).lexically_normal() : real;
}

std::ptrdiff_t steps_up(const Path& relative) { return std::ranges::count(relative, Path("..")); }

bool is_within(const Path& path, const Path& folder) { return steps_up(path.lexically_relative(folder)) == 0; }

// Returns an empty path if the user has no home folder.
Path home_folder() {
    const char* const home = std::getenv("HOME");
    return home == nullptr || *home != '/' ? Path() : real_path(home);
}

}  // namespace

RelativePaths::RelativePaths(const Path& holder) : folder_(real_path(holder).parent_path()) {}

std::string RelativePaths::name_of(const Path& file) const {
    // A linked folder may move along with the holder, so the way through it is kept where that is no farther out.
    const Path as_given = absolute(file).lexically_normal();
    const Path real = real_path(absolute(file).parent_path()) / file.filename();
    const bool keeps_links = is_same_file(as_given, file) && steps_up(as_given.lexically_relative(folder_)) <=
                                                                 steps_up(real.lexically_relative(folder_));
    const Path whole = keeps_links ? as_given : real;
    const Path home = home_folder();
    if (!home.empty() && is_within(whole, home) && !is_within(folder_, home))
        return "~" / whole.lexically_relative(home);
    const std::string name = whole.lexically_relative(folder_);
    return name.starts_with("~/") ? "./" + name : name;
}

Path RelativePaths::file_named(const std::string& name) const {
    Path whole = name.starts_with("~/") ? home_folder() / name.substr(2) : folder_ / name;
    // Messages are easier to read with the name that the user would type.
    const Path normal = whole.lexically_normal();
    if (file_exists(whole) && !is_same_file(whole, normal)) return whole;
    std::error_code ignored;
    const Path here = std::filesystem::current_path(ignored);
    return !here.empty() && is_within(normal, here) ? normal.lexically_relative(here) : normal;
}

Path RelativePaths::file_named(const std::string& name, const Path& other_folder) const {
    const Path own = file_named(name);
    return !file_exists(own) && file_exists(other_folder / name) ? other_folder / name : own;
}

}  // namespace froxel
