// Folds a MaterialX node graph into what a material's input can hold: a constant, or an affine function of one texel.
#pragma once

#include <map>
#include <pugixml.hpp>
#include <set>

#include "base/files.hpp"
#include "scene/formats/images/color_space.hpp"
#include "scene/formats/omissions.hpp"

namespace froxel::materialx {

/// Its value is from_texel * texel + constant. A scalar is the same in all four components.
struct Signal {
    glm::vec4 constant{0};
    glm::mat4 from_texel{0};
    int texture = -1;
    std::uint32_t uv_set = 0;
    glm::mat3 from_uv{1};  ///< It works in MaterialX's coordinates, where v runs up the image.
};

/// Thrown after a warning, so that the input which needed the image keeps its default.
struct MissingImage : std::exception {};

class Graph {
public:
    /// Textures and images go to `scene`. Their names are taken from `folder`.
    Graph(Path folder, Scene& scene) : folder_(std::move(folder)), scene_(&scene) {}

    /// Returns a port's value, or nothing if it has none and is not connected. Errors name the node.
    std::optional<Signal> value_of(pugi::xml_node port);
    /// Returns a node's <input>, which then counts as read. It is empty if there is none.
    pugi::xml_node port_of(pugi::xml_node node, const char* name);
    /// Adds warnings to the scene for all inputs of those nodes that have a value or a connection and were not read.
    void report_omissions();

private:
    [[nodiscard]] glm::vec4 parse_value(pugi::xml_node port) const;
    std::string_view word(pugi::xml_node node, const char* name);
    Wrap wrap_of(pugi::xml_node node, const char* name);
    Signal evaluate(pugi::xml_node node);
    Signal input(pugi::xml_node node, const char* name, float absent);
    glm::vec4 constant(pugi::xml_node node, const char* name, float absent);
    Signal arithmetic(pugi::xml_node node);
    Signal normal_map(pugi::xml_node node);
    Signal image(pugi::xml_node node);
    Signal coordinates(pugi::xml_node node, const char* name);
    int add_texture(const Path& path, const ColorSpace& space, Texture texture);

    Path folder_;
    Scene* scene_;
    std::map<std::pair<Path, double>, std::uint32_t> images_;  ///< The key is a path and a gamma.
    std::set<pugi::xml_node> read_nodes_, read_ports_;
    Omissions omissions_;
    int visits_ = 0;
    double metres_per_unit_ = 1;  ///< This is the unit of the surface's input that is being worked out.
};

/// Returns the node that a port is connected to, through any graph's outputs and interfaces; or else the port that
/// holds its value. Throws Error if a name leads nowhere.
pugi::xml_node source_of(pugi::xml_node port);

/// Describes a node for a message, as in "<image> 'wood'".
std::string describe(pugi::xml_node node);

}  // namespace froxel::materialx
