// Stores each pixel's shaded normal and its depth, for compositing.
#define PARAMETERS LayersParameters
#include "shaders/material.glsl"
#include "shaders/picture_pass.glsl"
#include "shaders/visible_point.glsl"

void run(ivec2 pixel) {
    uint primitive = primitive_at(pixel);
    vec4 layers = vec4(0.0, 0.0, 0.0, no_depth);
    if (primitive != no_primitive) {
        Point point = visible_point(pixel, primitive);
        layers = vec4(inputs_at(point).geometry_normal, dot(frame.lights.job.grid.forward, point.attributes.from_eye));
    }
    pass.layers.at[pixel_index(pixel)] = layers;
}
