#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "builder/lights.hpp"
#include "shaders/shared/aabb.h"

namespace froxel {

/// How to cut the view: a number of tiles or a tile size, and a number of slices. All 0 means automatic.
struct GridSpec {
    glm::ivec2 tiles{0};
    int tile_pixels = 0;
    int slices = 0;

    /// Reads `auto`, `16x9x24` or `64px,24`. Throws Error on anything else, or past the limits.
    static GridSpec parse(std::string_view text);

    [[nodiscard]] bool is_auto() const { return slices == 0; }
    /// Returns this spec or, if it is automatic, one that suits the picture and the number of lights.
    [[nodiscard]] GridSpec resolved(glm::ivec2 picture, std::size_t light_count) const;
};

enum class AabbFrame : std::uint8_t { view, world };

/// The borders of all cells, in doubles.
struct GridEdges {
    std::vector<double> x;       ///< X + 1 fractions of the picture, from its left.
    std::vector<double> y;       ///< Y + 1 fractions, from its top.
    std::vector<double> depths;  ///< Z + 1 view depths.

    [[nodiscard]] std::size_t cell_count() const { return (x.size() - 1) * (y.size() - 1) * (depths.size() - 1); }
};

/// Throws Error for a size with no pixels, or past the limit.
void check_picture(glm::ivec2 picture);

/// One camera's view cut into froxels.
class FroxelGrid {
public:
    /// The camera needs a `far`, and the spec must not be automatic. Throws Error past the limits.
    FroxelGrid(const Camera& camera, glm::ivec2 picture, const GridSpec& spec,
               const std::optional<glm::dvec3>& origin = {});

    [[nodiscard]] const Camera& camera() const { return camera_; }
    [[nodiscard]] glm::ivec2 picture() const { return picture_; }
    [[nodiscard]] glm::ivec3 size() const { return size_; }
    [[nodiscard]] int cell_count() const { return size_.x * size_.y * size_.z; }
    [[nodiscard]] std::string name() const;
    [[nodiscard]] GridEdges edges() const;

    /// The world point that light positions must be measured from. Unless it was given, it is near enough to the camera
    /// for floats to do, and stays put while the camera moves about nearby.
    [[nodiscard]] const glm::dvec3& origin() const { return origin_; }
    [[nodiscard]] const gpu::Grid& device() const { return device_; }
    [[nodiscard]] gpu::AabbSpace aabb_space(AabbFrame frame) const;

private:
    Camera camera_;
    glm::ivec2 picture_;
    glm::ivec3 size_{};
    glm::dvec2 extent_in_tiles_{};
    double far_ = 0;
    glm::dvec3 origin_{};
    gpu::Grid device_{};
};

/// Throws Error unless the grids can be binned in one call: there are some, not too many, and all of one size.
void check_cameras(std::span<const FroxelGrid* const> grids);

/// Cuts grids into the longest runs that have one size and one origin.
std::vector<std::span<const FroxelGrid>> runs_of_alike(std::span<const FroxelGrid> grids);

/// The grid that has these borders, if a GridSpec can give them.
std::optional<FroxelGrid> grid_with_edges(Camera camera, glm::ivec2 picture, const GridEdges& edges);

/// The grid for binning these lights with no picture to shade. The camera need not have a far plane;
/// see far_depth. An automatic grid covers only the depths that the lights reach.
FroxelGrid grid_for_lights(const Camera& camera, glm::ivec2 picture, const GridSpec& spec,
                           std::span<const Light> lights, std::optional<double> scene_end = {});
FroxelGrid grid_for_depths(const Camera& camera, glm::ivec2 picture, const GridSpec& spec, const LitDepths& lit,
                           std::optional<double> scene_end = {});

}  // namespace froxel
