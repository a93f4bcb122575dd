// Stores each pixel's shaded normal and its depth, for compositing.
#include "shaders/material.glsl"
#include "shaders/picture_pass.glsl"
#include "shaders/visible_point.glsl"

void run(ivec2 pixel) {
    uint triangle = triangle_at(pixel);
    vec4 layers = vec4(0.0, 0.0, 0.0, no_depth);
    if (triangle != no_triangle) {
        Point point = visible_point(pixel, triangle);
        layers = vec4(inputs_at(point).geometry_normal, dot(frame.lit.job.grid.forward, point.attributes.from_eye));
    }
    frame.layers.at[pixel_index(pixel)] = layers;
}
