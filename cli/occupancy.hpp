#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>

#include "builder/binner.hpp"

namespace froxel::cli {

/// How long a capture's lists are, over all its frames.
class Occupancy {
public:
    void add(const LightLists& lists);

    /// With what `cap` would lose, or else each of the usual caps.
    [[nodiscard]] nlohmann::ordered_json facts(std::uint32_t cap) const;
    /// The histogram and the caps of those facts, for a terminal.
    static std::string tables(const nlohmann::ordered_json& facts);

private:
    std::vector<std::uint64_t> cells_by_length_{0};
};

}  // namespace froxel::cli
