#include "base/input_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <optional>

namespace froxel {
namespace {

constexpr std::size_t largest_copied = std::size_t{4} << 20;

// Finds the entry of a folder that has this name in any letter case. A folder is listed again only after it changes, so
// that finding all of a scene's textures takes linear time.
std::optional<Path> entry_in_any_case(const Path& folder, const Path& name) {
    using Clock = std::filesystem::file_time_type::clock;
    // A folder that changed less than this ago could change again without its time doing so.
    constexpr auto clock_tick = std::chrono::milliseconds(20);
    struct Listing {
        std::optional<Clock::time_point> changed;
        std::map<std::string, Path> by_lower_case;
    };
    static std::mutex mutex;
    static std::map<Path, Listing> listings;

    std::error_code error;
    const Path whole = absolute(folder / ".", error);
    const Clock::time_point changed = last_write_time(whole, error);
    if (error) return std::nullopt;
    const std::scoped_lock lock(mutex);
    Listing& listing = listings[whole];
    if (listing.changed != changed) {
        listing = {abs(Clock::now() - changed) > clock_tick ? std::optional(changed) : std::nullopt};
        for (const auto& entry : std::filesystem::directory_iterator(whole, error))
            listing.by_lower_case.emplace(lower_case(entry.path().filename().string()), entry.path().filename());
    }
    const auto found = listing.by_lower_case.find(lower_case(name.string()));
    return found == listing.by_lower_case.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Path> in_any_case(Path folder, const Path& relative) {
    for (const Path& part : relative) {
        const std::optional<Path> entry = file_exists(folder / part) ? part : entry_in_any_case(folder, part);
        if (!entry) return std::nullopt;
        folder /= *entry;
    }
    return folder;
}

}  // namespace

InputFile::InputFile(const Path& path, Progress progress) : path_(path), progress_(std::move(progress)) {
    const std::size_t size = checked_file_size(path);
    if (size <= largest_copied) {
        bytes_ = small_ = read_file(path);
        return;
    }
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    void* const mapping = descriptor < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    const std::string cause = system_cause();
    if (descriptor >= 0) close(descriptor);
    if (mapping == MAP_FAILED) throw Error("cannot read: " + cause);
    mapping_ = mapping;
    bytes_ = {static_cast<const char*>(mapping), size};
}

InputFile::~InputFile() {
    if (mapping_ != nullptr) munmap(mapping_, bytes_.size());
}

void InputFile::release(std::string_view part) const {
    if (mapping_ == nullptr || part.data() < bytes_.data() || part.data() >= bytes_.data() + bytes_.size()) return;
    const std::size_t start = part.data() - bytes_.data();
    const std::size_t before = start % static_cast<std::size_t>(getpagesize());
    madvise(static_cast<char*>(mapping_) + (start - before), part.size() + before, MADV_DONTNEED);
}

void InputFile::finish(std::string_view part) const {
    release(part);
    count_progress(part.size());
}

void InputFile::count_progress(std::size_t bytes) const {
    if (progress_ && mapping_ != nullptr) progress_(double(finished_ += bytes) / double(bytes_.size()));
}

Path find_beside(const Path& folder, std::string_view name) {
    constexpr std::string_view wrapping = " \t\r\"'";
    std::string plain(name.substr(std::min(name.find_first_not_of(wrapping), name.size())));
    plain.erase(plain.find_last_not_of(wrapping) + 1);
    std::ranges::replace(plain, '\\', '/');
    const Path written(plain);
    if (file_exists(folder / name)) return folder / name;
    for (const Path& relative : {written, written.filename(), written.parent_path().filename() / written.filename(),
                                 "textures" / written.filename(), "../textures" / written.filename()}) {
        if (const std::optional<Path> found = in_any_case(folder, relative)) return *found;
    }
    return folder / written;
}

}  // namespace froxel
