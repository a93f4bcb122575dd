#include "base/text/headings.hpp"

#include <algorithm>

#include "base/text/text.hpp"

namespace froxel {

Heading::Heading(std::string_view text) {
    const std::string lower = lower_case(trimmed(text));
    std::size_t name_end = lower.find_first_of("([");
    if (name_end != std::string::npos) {
        unit = trimmed(lower.substr(name_end + 1, lower.find_first_of(")]", name_end) - name_end - 1));
    } else if (const std::size_t mark = lower.find_last_of("_ /");
               mark != std::string::npos && metres_in(lower.substr(mark + 1))) {
        name_end = mark;
        unit = lower.substr(mark + 1);
    }
    name = trimmed(lower.substr(0, name_end));
    std::erase_if(name, [](char letter) { return std::string_view(" _-#/\r\n").find(letter) != std::string::npos; });
}

std::optional<double> metres_in(std::string_view unit) {
    const auto is = [unit](std::initializer_list<std::string_view> names) {
        return std::ranges::count(names, unit) > 0;
    };
    if (is({"m", "metre", "metres", "meter", "meters"})) return 1;
    if (is({"cm", "centimetres", "centimeters"})) return 0.01;
    if (is({"mm", "millimetres", "millimeters"})) return 0.001;
    if (is({"km", "kilometres", "kilometers"})) return 1000;
    if (is({"ft", "foot", "feet"})) return 0.3048;
    if (is({"ftus", "usft", "us ft", "us-ft", "us survey feet", "us survey foot"})) return 1200.0 / 3937;
    if (is({"in", "inch", "inches"})) return 0.0254;
    return std::nullopt;
}

std::optional<std::size_t> find_column(std::span<const std::string> headings,
                                       std::initializer_list<std::string_view> names) {
    std::vector<std::string> own;
    for (const std::string& heading : headings) own.push_back(Heading(heading).name);
    for (const std::string_view name : names) {
        if (const auto found = std::ranges::find(own, name); found != own.end()) return found - own.begin();
    }
    return std::nullopt;
}

PositionColumns::PositionColumns(std::span<const std::string> headings)
    : axes{find_column(headings, {"x", "posx", "positionx", "xcoord", "xcoordinate", "pointx", "points:0"}),
           find_column(headings, {"y", "posy", "positiony", "ycoord", "ycoordinate", "pointy", "points:1"}),
           find_column(headings, {"z", "posz", "positionz", "zcoord", "zcoordinate", "pointz", "points:2"})} {
    const auto east = find_column(headings, {"easting", "eastings", "east", "e"});
    const auto north = find_column(headings, {"northing", "northings", "north", "n"});
    are_on_a_map = !(axes[0] && axes[1]) && east && north;
    if (are_on_a_map) axes = {east, north, axes[2]};
    if (!axes[2]) axes[2] = find_column(headings, {"elevation", "elev", "altitude", "alt"});
    if (!axes[2] && are_on_a_map) axes[2] = find_column(headings, {"h", "height", "level", "rl"});
}

int PositionColumns::count() const {
    return static_cast<int>(std::ranges::count_if(axes, [](const auto& axis) { return axis.has_value(); }));
}

}  // namespace froxel
