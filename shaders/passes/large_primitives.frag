// Stores a large primitive as software_raster.comp does, so that ids settle equal depths, and not the list's order.
#define PARAMETERS SoftwareRasterParameters
#include "shaders/software_raster.glsl"

layout(location = 0) flat in uint id;
layout(location = 1) flat in vec2 recess;
layout(location = 2) in vec2 place;
layout(location = 3) in vec2 z_and_w;

void main() { keep_within_disc(ivec2(gl_FragCoord.xy) - pass.viewport.corner, place, z_and_w, recess, id); }
