// Copies what is drawn so far to the pyramid's first level.
#define PARAMETERS PyramidParameters
#include "shaders/picture_pass.glsl"

void run(ivec2 pixel) { pass.pyramid.at[pixel_index(pixel)] = imageLoad(color_target, pixel); }
