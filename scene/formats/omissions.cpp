#include "scene/formats/omissions.hpp"

#include <format>
#include <ranges>

namespace froxel {

void Omissions::report(std::vector<std::string>& warnings) const {
    constexpr std::size_t most_names_listed = 8;
    for (const auto& [kind, names] : names_) {
        std::string list;
        for (const std::string& name : names | std::views::take(most_names_listed))
            list += (list.empty() ? "" : ", ") + name;
        if (names.size() > most_names_listed) list += std::format(" and {} more", names.size() - most_names_listed);
        warnings.push_back(std::format("{}: {}", kind, list));
    }
}

}  // namespace froxel
