// Colour spaces, and the way from each to linear Rec. 709, which the viewer works in.
#pragma once

#include "scene/scene.hpp"

namespace froxel {

/// CIE 1931 chromaticities.
struct Primaries {
    glm::dvec2 red, green, blue, white;

    bool operator==(const Primaries&) const = default;
};

inline constexpr Primaries rec709_primaries{{0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}, {0.3127, 0.329}};

/// White stays white, by Bradford's adaptation. Throws Error if the primaries span no space.
glm::dmat3 rec709_from(const Primaries& primaries);

struct ColorSpace {
    static constexpr double srgb_curve = 0;

    Primaries primaries = rec709_primaries;
    double gamma = 1;  ///< It may also be srgb_curve.

    /// Finds a space by MaterialX's name or the Color Interop Forum's. Throws Error for one that is not known.
    static ColorSpace named(std::string_view name);

    /// Undoes the curve alone.
    [[nodiscard]] float linear(float encoded) const;
    [[nodiscard]] glm::vec3 to_rec709(const glm::vec3& encoded) const;
};

/// Returns the image as floats, with the curve undone and the primaries as they were.
Image linearised(Image image, const ColorSpace& space);

}  // namespace froxel
