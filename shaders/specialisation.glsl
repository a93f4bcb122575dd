// A shader that reads materials or lights is compiled for these constants. viewer/pipelines.hpp sets them.
layout(constant_id = 0) const uint lobes = 0u;
layout(constant_id = 1) const uint first_textured_inputs = 0u;  // These two words have a bit for each input.
layout(constant_id = 2) const uint last_textured_inputs = 0u;
layout(constant_id = 3) const uint shading_variant = 0u;
layout(constant_id = 4) const bool is_transparent = false;
layout(constant_id = 5) const uint lookup = lookup_lists;
layout(constant_id = 6) const bool has_cones = false;
layout(constant_id = 7) const bool has_rectangles = false;
layout(constant_id = 8) const bool has_casters = false;
layout(constant_id = 9) const bool has_holes = false;
layout(constant_id = 10) const uint geometry_kinds = 0u;  // Each kind in the scene has a bit.

bool has(uint lobe) { return (lobes & lobe) != 0u; }
