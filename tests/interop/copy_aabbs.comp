// Copies a frame's AABBs out the way that a shader reads them.
#include "shaders/shared/lists.h"

layout(local_size_x = 1) in;
layout(push_constant, scalar) uniform Arguments {
    Aabbs from;
    Aabbs to;
};

void main() { to.at[gl_GlobalInvocationID.x] = from.at[gl_GlobalInvocationID.x]; }
