// Copies what is drawn so far to the pyramid's first level.
#include "shaders/picture_pass.glsl"

void run(ivec2 pixel) { frame.pyramid.at[pixel_index(pixel)] = imageLoad(color_target, pixel); }
