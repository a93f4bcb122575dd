// The start of a compute pass with a thread for each pixel. The including file defines run().
#include "shaders/frame.glsl"

layout(local_size_x = tile_threads, local_size_y = tile_threads) in;

void run(ivec2 pixel);

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_in_picture(pixel)) run(pixel);
}
