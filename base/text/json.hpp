// Include this in place of nlohmann/json, so that integers are read strictly. By itself that library casts any number,
// and 2.5, -1 or 1e60 would pass as a size.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <format>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.hpp"

template <std::integral Integer>
    requires(sizeof(Integer) > 1)
struct nlohmann::adl_serializer<Integer> {
    template <class Json>
    static void to_json(Json& value, Integer integer) {
        nlohmann::to_json(value, integer);
    }

    template <class Json>
    static void from_json(const Json& value, Integer& integer) {
        const auto take = [&](auto number) {
            integer = static_cast<Integer>(number);
            return std::in_range<Integer>(number);
        };
        if (const auto* number = value.template get_ptr<const std::uint64_t*>()) {
            if (take(*number)) return;
        } else if (const auto* negative = value.template get_ptr<const std::int64_t*>()) {
            if (take(*negative)) return;
        } else if (const auto* real = value.template get_ptr<const double*>()) {
            if (std::abs(*real) < 0x1p53 && *real == std::floor(*real) && take(static_cast<std::int64_t>(*real)))
                return;
        }
        throw froxel::Error(std::format("must be a whole number from {} to {}, not {}",
                                        std::numeric_limits<Integer>::min(), std::numeric_limits<Integer>::max(),
                                        value.is_number() ? value.dump() : std::string("this ") + value.type_name()));
    }
};

namespace froxel {

/// How many elements the outermost list may have, and what to call them.
struct JsonLimit {
    std::size_t most_elements = SIZE_MAX;
    std::string_view noun;
};

/// Parses JSON that may have comments and trailing commas. Throws if it is not UTF-8, is not JSON, or is past a limit.
nlohmann::json parse_json(std::string_view text, const JsonLimit& limit = {});

}  // namespace froxel
