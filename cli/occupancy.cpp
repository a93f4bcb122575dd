#include "cli/occupancy.hpp"

#include <bit>
#include <format>
#include <numeric>
#include "base/text/json.hpp"

namespace froxel::cli {

using Json = nlohmann::ordered_json;

void Occupancy::add(const LightLists& lists) {
    for (std::size_t cell = 0; cell + 1 < lists.offsets.size(); ++cell) {
        const std::size_t length = lists.of(cell).size();
        if (length >= cells_by_length_.size()) cells_by_length_.resize(length + 1);
        ++cells_by_length_[length];
    }
}

Json Occupancy::facts(std::uint32_t cap) const {
    const std::size_t longest = cells_by_length_.size() - 1;
    const auto cells_between = [&](std::size_t least, std::size_t most) {
        const auto lengths =
            std::span(cells_by_length_).first(std::min(most, longest) + 1).subspan(std::min(least, longest + 1));
        return std::reduce(lengths.begin(), lengths.end());
    };
    const auto pairs_past = [&](std::size_t kept) {
        std::uint64_t pairs = 0;
        for (std::size_t length = kept; length <= longest; ++length)
            pairs += (length - kept) * cells_by_length_[length];
        return pairs;
    };
    const std::uint64_t occupied = cells_between(1, longest);
    const auto percentile = [&](double share) {
        std::size_t length = 0;
        for (double below = 0; below < share * double(occupied);) below += double(cells_by_length_[++length]);
        return length;
    };
    Json facts{{"pairs", pairs_past(0)},
               {"cells", cells_between(0, longest)},
               {"occupied_cells", occupied},
               {"mean_occupied_list", std::round(100 * double(pairs_past(0)) / std::max(double(occupied), 1.0)) / 100},
               {"median_occupied_list", percentile(0.5)},
               {"p99_occupied_list", percentile(0.99)},
               {"longest_list", longest}};
    for (std::size_t least = 0; least <= longest; least = std::max<std::size_t>(2 * least, 1)) {
        const std::size_t most = least == 0 ? 0 : 2 * least - 1;
        facts["histogram"].push_back({{"from", least}, {"to", most}, {"cells", cells_between(least, most)}});
    }
    for (const std::size_t each : cap != 0 ? std::vector<std::size_t>{cap} : std::vector<std::size_t>{32, 64, 128, 256})
        facts["caps"].push_back(
            {{"cap", each}, {"cells_over", cells_between(each + 1, longest)}, {"pairs_lost", pairs_past(each)}});
    return facts;
}

std::string Occupancy::tables(const Json& facts) {
    constexpr double bar_width = 40;
    std::string text = "\nlights in a cell        cells\n";
    double most = 1;
    for (const Json& row : facts["histogram"])
        most = row["from"] == 0 ? most : std::max(most, row["cells"].get<double>());
    for (const Json& row : facts["histogram"]) {
        const std::string lengths = row["from"].dump() + (row["from"] == row["to"] ? "" : " to " + row["to"].dump());
        const auto bar =
            static_cast<std::size_t>(row["from"] == 0 ? 0 : std::ceil(bar_width * row["cells"].get<double>() / most));
        text += std::format("{:>16} {:>12} {}\n", lengths, row["cells"].dump(), std::string(bar, '#'));
    }
    text += "\n             cap   cells over   pairs lost\n";
    for (const Json& row : facts["caps"]) {
        text += std::format("{:>16} {:>12} {:>12} ({:.2f}%)\n", row["cap"].dump(), row["cells_over"].dump(),
                            row["pairs_lost"].dump(),
                            100 * row["pairs_lost"].get<double>() / std::max(facts["pairs"].get<double>(), 1.0));
    }
    return text;
}

}  // namespace froxel::cli
